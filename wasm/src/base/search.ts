// Binary search, in items of which the first few pass a test and the rest do not.

export function countWhere<T>(items: ArrayLike<T>, passes: (item: T) => boolean): number {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (passes(items[middle]!)) low = middle + 1;
    else high = middle;
  }
  return low;
}

export const lastWhere = <T>(items: ArrayLike<T>, passes: (item: T) => boolean): T | undefined =>
  items[countWhere(items, passes) - 1];

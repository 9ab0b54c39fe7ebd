/**
 * The items of batches, one at a time. An async generator would do the same, but it takes several
 * promises for each item, which is most of the cost of reading a small record.
 */
export function flatten<B, T>(
  batches: AsyncGenerator<B>,
  itemsOf: (batch: B) => T[],
  signal: AbortSignal | undefined,
): AsyncIterableIterator<T> {
  let items: T[] = [];
  let index = 0;
  let refilling: Promise<boolean> | undefined;

  async function refill(): Promise<boolean> {
    try {
      const batch = await batches.next();
      [items, index] = [batch.done ? [] : itemsOf(batch.value), 0];
      return !batch.done;
    } finally {
      refilling = undefined;
    }
  }

  const iterator: AsyncIterableIterator<T> = {
    next() {
      if (index < items.length && !signal?.aborted)
        return Promise.resolve({ done: false, value: items[index++]! });
      items = [];
      return (refilling ??= refill()).then((more) => {
        signal?.throwIfAborted();
        return more ? iterator.next() : { done: true, value: undefined };
      });
    },
    async return() {
      items = [];
      await batches.return(undefined);
      return { done: true, value: undefined };
    },
    [Symbol.asyncIterator]: () => iterator,
  };
  return iterator;
}

/** An iterable that starts afresh for each loop over it. */
export function repeatable<T>(start: () => AsyncIterator<T>): AsyncIterable<T> {
  return { [Symbol.asyncIterator]: start };
}

export function mapped<B, T>(
  start: () => AsyncIterable<B>,
  convert: (batch: B) => T,
): AsyncIterable<T> {
  return repeatable(async function* () {
    for await (const batch of start()) yield convert(batch);
  });
}

// Where the labels of boxes go, so that each is inside the picture and none covers another.

export interface Rectangle {
  left: number;
  top: number;
  width: number;
  height: number;
}

const LABEL_HEIGHT = 16;

const overlap = (a: Rectangle, b: Rectangle): boolean =>
  a.left < b.left + b.width &&
  b.left < a.left + a.width &&
  a.top < b.top + b.height &&
  b.top < a.top + a.height;

/** All is in pixels. A label is left out if there is no free place on or beside its box. */
export function placeLabels(
  boxes: Rectangle[],
  widths: number[],
  picture: { width: number; height: number },
): (Rectangle | undefined)[] {
  const placed: (Rectangle | undefined)[] = [];
  for (const [i, box] of boxes.entries()) {
    const width = Math.min(widths[i]!, picture.width);
    const lines = Math.floor(box.height / LABEL_HEIGHT) || 0;
    const tops = [-1, ...Array(lines).keys(), box.height / LABEL_HEIGHT, -2].map(
      (line) => box.top + line * LABEL_HEIGHT,
    );
    const lefts = [box.left, box.left + box.width - width].map((left) =>
      Math.max(Math.min(left, picture.width - width), 0),
    );
    const places = tops
      .filter((top) => top >= 0 && top + LABEL_HEIGHT <= picture.height)
      .flatMap((top) => lefts.map((left) => ({ left, top, width, height: LABEL_HEIGHT })));
    placed.push(
      width > 0
        ? places.find((place) => !placed.some((other) => other && overlap(place, other)))
        : undefined,
    );
  }
  return placed;
}

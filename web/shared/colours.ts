const OBJECT_COLOURS = [
  [56, 189, 248],
  [250, 204, 21],
  [74, 222, 128],
  [192, 132, 252],
  [251, 146, 60],
  [45, 212, 191],
  [163, 230, 53],
] as const;

/** For an object's box and its mask. All are light enough for black text, and none is red. */
export const objectColour = (number: number): readonly number[] =>
  OBJECT_COLOURS[number % OBJECT_COLOURS.length]!;

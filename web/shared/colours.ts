const OBJECT_COLOURS = [
  [56, 189, 248],
  [250, 204, 21],
  [74, 222, 128],
  [192, 132, 252],
  [251, 146, 60],
  [45, 212, 191],
  [163, 230, 53],
  [165, 180, 252],
  [240, 171, 252],
  [214, 211, 209],
] as const;

/** For the boxes and masks of a class. All are light enough for black text, and none is red. */
export const objectColour = (number: number): readonly number[] =>
  OBJECT_COLOURS[number % OBJECT_COLOURS.length]!;

/** A class keeps its colour from one image to the next. */
export const colourOfName = (name: string): number =>
  [...name].reduce((hash, letter) => (hash * 31 + letter.codePointAt(0)!) >>> 0, 0);

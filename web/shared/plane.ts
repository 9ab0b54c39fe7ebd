// Two dimensions of a tensor as pixels. Drawing takes time in the entries and the pixels, and none
// in the size of the tensor.

import type { TensorModel } from "./model.js";

/** The dimensions that go down and across; -1 where the tensor has too few. */
export type Axes = [down: number, across: number];

export interface Plane {
  tensor: TensorModel;
  axes: Axes;
  rows: bigint;
  columns: bigint;
  /** Those that are in this slice and in range. */
  entries: Uint32Array;
}

/** Places are counted in so many parts of a cell, as integers, so that they stay exact past 2^53. */
export const FINE = 256n;

/** The place at the top left corner, and the pixels that a cell takes. */
export interface View {
  x: bigint;
  y: bigint;
  cellWidth: number;
  cellHeight: number;
}

export const LARGEST_CELL = 44;
const OUT_OF_RANGE = 1;

export const fine = (cells: number): bigint => BigInt(Math.round(cells * Number(FINE)));

/** How many cells an entry is from a place, along one dimension. It is exact wherever that is few. */
export function distanceFrom(
  { indices, shape }: TensorModel,
  axis: number,
  place: bigint,
): (entry: number) => number {
  const words = new Int32Array(indices.buffer, indices.byteOffset, 2 * indices.length);
  const cell = place / FINE;
  const [high, low] = [Number(cell >> 32n), Number(cell & 0xffffffffn)];
  const part = Number(place % FINE) / Number(FINE);
  const stride = 2 * shape.length;
  if (axis < 0) return () => -part;
  return (entry) => {
    const at = entry * stride + 2 * axis;
    return (words[at + 1]! - high) * 2 ** 32 + ((words[at]! >>> 0) - low) - part;
  };
}

/** The slice at `position` in the dimensions outside the axes; without one, all slices at once. */
export function planeOf(tensor: TensorModel, axes: Axes, position?: bigint[]): Plane {
  const { shape, faults } = tensor;
  const fixed = (position ?? []).flatMap((at, d) =>
    axes.includes(d) ? [] : distanceFrom(tensor, d, at * FINE),
  );
  const entries = new Uint32Array(faults.length);
  let found = 0;
  for (let entry = 0; entry < faults.length; entry++) {
    let inside = faults[entry] !== OUT_OF_RANGE;
    for (const distance of fixed) inside &&= distance(entry) === 0;
    if (inside) entries[found++] = entry;
  }
  const [rows = 1n, columns = 1n] = axes.map((axis) => shape[axis]);
  return { tensor, axes, rows, columns, entries: entries.subarray(0, found) };
}

/** The last two dimensions, unless the last looks like the channels of a picture. */
export function usualAxes({ shape, sparse }: TensorModel): Axes {
  const across =
    shape.length - (!sparse && shape.length === 3 && shape[2]! <= 4 && shape[0]! > 4 ? 2 : 1);
  return [Math.max(across - 1, -1), across];
}

export function cellOf({ tensor, axes }: Plane, entry: number): [row: bigint, column: bigint] {
  const at = (axis: number): bigint =>
    axis < 0 ? 0n : tensor.indices[entry * tensor.shape.length + axis]!;
  return [at(axes[0]), at(axes[1])];
}

/** Cells are square, unless that would leave a sliver. */
export function wholeView({ rows, columns }: Plane, width: number, height: number): View {
  const cellWidth = Math.min(width / Math.max(Number(columns), 1), LARGEST_CELL);
  const cellHeight = Math.min(height / Math.max(Number(rows), 1), LARGEST_CELL);
  const side = Math.min(cellWidth, cellHeight);
  return Math.max(cellWidth, cellHeight) > 4 * side
    ? { x: 0n, y: 0n, cellWidth, cellHeight }
    : { x: 0n, y: 0n, cellWidth: side, cellHeight: side };
}

/** The pixels that the whole plane takes. */
export const sizeOf = ({ rows, columns }: Plane, whole: View): [width: number, height: number] => [
  Math.max(Math.round(Number(columns) * whole.cellWidth), 1),
  Math.max(Math.round(Number(rows) * whole.cellHeight), 1),
];

type Colour = [red: number, green: number, blue: number];

// All of these stand out from both themes' backgrounds.
const RISING: Colour[] = [
  [84, 92, 214],
  [32, 150, 190],
  [60, 184, 120],
  [236, 178, 32],
];
const SIGNED: Colour[] = [
  [36, 104, 226],
  [160, 166, 178],
  [232, 112, 20],
];
const FAULT_PIXEL = 0xff8c1eff;
/** NaN is black and white by turns, which no value's colour is, on any background. */
const NAN_PIXELS = [0xff000000, 0xffffffff];
const SHADES = 255;

/** The colours of the scale, and the values at its ends. */
export function scaleOf({ range: [min, max] }: TensorModel): [Colour[], number, number] {
  const extent = Math.max(-min, max);
  return min < 0 && max > 0 ? [SIGNED, -extent, extent] : [RISING, min, max];
}

function palette(stops: Colour[]): Uint32Array {
  const pixels = new Uint8Array(4 * (SHADES + 1)).fill(255);
  for (let shade = 0; shade <= SHADES; shade++) {
    const at = (shade / SHADES) * (stops.length - 1);
    const [from, to] = [stops[Math.floor(at)]!, stops[Math.ceil(at)]!];
    for (const c of from.keys()) pixels[4 * shade + c] = from[c]! + (to[c]! - from[c]!) * (at % 1);
  }
  return new Uint32Array(pixels.buffer);
}

/** For each pixel, one more than the entry that it shows, or 0. */
function ownersOf(
  { tensor, entries, axes }: Plane,
  { x, y, cellWidth, cellHeight }: View,
  width: number,
  height: number,
): Uint32Array {
  const { faults, numbers } = tensor;
  const [below, beside] = [distanceFrom(tensor, axes[0], y), distanceFrom(tensor, axes[1], x)];
  const smallest = entries.length * 100 < width * height ? 3 : 1; // Few dots must not get lost.
  const gap = Math.min(cellWidth, cellHeight) >= 6 ? 1 : 0;
  const dotWidth = Math.max(Math.ceil(cellWidth) - gap, smallest);
  const dotHeight = Math.max(Math.ceil(cellHeight) - gap, smallest);

  const owners = new Uint32Array(width * height);
  for (let i = 0; i < entries.length; i++) {
    const entry = entries[i]!;
    const exactTop = below(entry) * cellHeight;
    if (exactTop >= height || exactTop <= -dotHeight) continue;
    const exactLeft = beside(entry) * cellWidth;
    if (exactLeft >= width || exactLeft <= -dotWidth) continue;
    const top = Math.floor(exactTop) | 0;
    const left = Math.floor(exactLeft) | 0;
    const bottom = Math.min(top + dotHeight, height) | 0;
    const right = Math.min(left + dotWidth, width) | 0;
    // Where entries crowd a pixel it stays with the first, unless a later one has a fault or is NaN.
    const isFaulty = faults[entry] !== 0 || Number.isNaN(numbers[entry]);
    for (let row = Math.max(top, 0); row < bottom; row++) {
      const end = row * width + right;
      for (let at = row * width + Math.max(left, 0); at < end; at++)
        if (isFaulty || owners[at] === 0) owners[at] = entry + 1;
    }
  }
  return owners;
}

export function draw(
  plane: Plane,
  view: View,
  width: number,
  height: number,
): { image: ImageData; owners: Uint32Array } {
  const { tensor } = plane;
  const { numbers, faults } = tensor;
  const owners = ownersOf(plane, view, width, height);
  const [stops, low, high] = scaleOf(tensor);
  const colours = palette(stops);
  const image = new ImageData(width, height);
  const pixels = new Uint32Array(image.data.buffer);
  for (let at = 0; at < owners.length; at++) {
    const entry = owners[at]! - 1;
    if (entry < 0) continue;
    const shade = Math.min(Math.max((numbers[entry]! - low) / (high - low), 0), 1) * SHADES;
    const stripe = (((at % width) + Math.floor(at / width)) >> 1) & 1;
    pixels[at] = faults[entry]
      ? FAULT_PIXEL
      : Number.isNaN(numbers[entry])
        ? NAN_PIXELS[stripe]!
        : colours[shade | 0]!;
  }
  return { image, owners };
}

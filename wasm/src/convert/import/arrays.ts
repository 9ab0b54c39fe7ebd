// NumPy's .npy and .npz files: dense arrays, a block of rows at a time, or one of SciPy's sparse matrices.

import { call, type NpyHead, type NpyLayout, type RecordSource } from "#internal";
import { badInput, bytesAt, type Context, type File, type Importer } from "./common.js";
import { askingAbout, isUsed, matrixSource, sameTypeCheck, sparseSource } from "./matrices.js";
import type { Member } from "./zip.js";

/** kMostNpyHeaderBytes in core/matrix/npy.h. */
const HEAD_BYTES = 2 ** 16;
const BLOCK_BYTES = 2 ** 20;
/** In Fortran order a block is gathered from all over the file, so there are to be few. */
const FORTRAN_BLOCK_BYTES = 2 ** 24;
const MOST_BLOCK_ROWS = 2 ** 16;

/** A .npy file that begins at `offset` of a file. */
interface StoredArray extends NpyHead {
  file: Pick<File, "input" | "retry">;
  offset: number;
}

async function arrayAt(
  file: StoredArray["file"],
  place: Pick<StoredArray, "name" | "prefix" | "offset" | "size">,
  rules: Context["rules"],
): Promise<StoredArray> {
  const { offset, size } = place;
  const cast = rules.cast.find(({ name }) => name === place.name)?.kind;
  return {
    ...place,
    file,
    cast,
    head: await bytesAt(file, offset, offset + Math.min(size, HEAD_BYTES)),
  };
}

/** The elements of `count` rows, as an array of only those rows would store them. */
async function rowsOf(
  { file, offset }: StoredArray,
  { begin, itemSize, rowItems, isFortran }: NpyLayout,
  [first, count, total]: [first: number, count: number, total: number],
): Promise<Uint8Array> {
  const read = (item: number, items: number): Promise<Uint8Array> =>
    bytesAt(file, offset + begin + item * itemSize, offset + begin + (item + items) * itemSize);
  if (!isFortran || count === total) return read(first * rowItems, count * rowItems);
  const rows = new Uint8Array(count * rowItems * itemSize);
  const columnsARead = Math.ceil(BLOCK_BYTES / (total * itemSize));
  for (let column = 0; column < rowItems; column += columnsARead) {
    const columns = Math.min(columnsARead, rowItems - column);
    const span = await read(column * total + first, (columns - 1) * total + count);
    for (let i = 0; i < columns; i++) {
      const run = span.subarray(i * total * itemSize, (i * total + count) * itemSize);
      rows.set(run, (column + i) * count * itemSize);
    }
  }
  return rows;
}

function denseSource(files: File[], arrays: StoredArray[][], context: Context): RecordSource {
  const { limits } = context.rules;
  if (context.options.sparseAs !== undefined)
    throw badInput(
      files[0]!.name,
      undefined,
      "--sparse-as is for sparse matrices, and this is dense",
    );
  const checkType = sameTypeCheck();
  const described = files.map((file, i) => {
    const found = askingAbout(file)((core) => core.describeArrays(arrays[i]!, limits));
    const types = found.layouts.map(({ dtype }, at) => `${arrays[i]![at]!.name} of ${dtype}`);
    checkType(file, types.sort().join(" and "));
    return found;
  });
  const names = [...new Set(described.flatMap((one) => one.names))];
  return matrixSource(names, files, context, async function* (file, number) {
    const [own, { rows, layouts }] = [arrays[number]!, described[number]!];
    const rowBytes = layouts.reduce((sum, one) => sum + one.itemSize * one.rowItems, 0);
    const bytes = layouts.some(({ isFortran }) => isFortran) ? FORTRAN_BLOCK_BYTES : BLOCK_BYTES;
    const step = Math.min(Math.ceil(bytes / rowBytes), MOST_BLOCK_ROWS);
    for (let first = 0; first < rows; first += step) {
      const count = Math.min(step, rows - first);
      const pieces: Uint8Array[] = [];
      for (const [i, array] of own.entries())
        pieces.push(await rowsOf(array, layouts[i]!, [first, count, rows]));
      yield askingAbout(file)((core) => core.encodeArrays(own, limits, count, pieces));
    }
  });
}

export const importNpy: Importer = async (files, context) => {
  const arrays = [];
  for (const file of files)
    arrays.push([
      await arrayAt(
        file,
        { name: "x", prefix: "", offset: 0, size: file.input.size! },
        context.rules,
      ),
    ]);
  return denseSource(files, arrays, context);
};

/** Rows run across the arrays, so those that are wanted are first unpacked into a temporary file. */
async function unpacked(members: Member[][], { job, rules }: Context): Promise<StoredArray[][]> {
  const isWanted = ({ name }: Member): boolean => isUsed(name, rules);
  const scratch = job.scratchFile();
  const all: StoredArray[][] = [];
  for (const own of members) {
    const arrays: StoredArray[] = [];
    // If none is, the check of names will say what there is.
    for (const member of own.some(isWanted) ? own.filter(isWanted) : own) {
      const offset = scratch.size;
      await member.read((chunk) => scratch.append(chunk));
      const { name } = member;
      const place = { name, prefix: `${name}.npy: `, offset, size: scratch.size - offset };
      arrays.push(await arrayAt({ input: scratch.asInput(name), retry: job }, place, rules));
    }
    all.push(arrays);
  }
  return all;
}

export const importNpz: Importer = async (files, context) => {
  const { membersOf } = await import("./zip.js");
  const members = new Map<File, Member[]>();
  const checkType = sameTypeCheck();
  let isSparse = false;
  for (const file of files) {
    const own = await membersOf(file);
    members.set(file, own);
    isSparse = call((core) => core.isSparseNpz(own.map(({ name }) => name)));
    checkType(file, isSparse ? "a sparse matrix" : "dense arrays");
  }
  if (!isSparse) {
    const source = denseSource(files, await unpacked([...members.values()], context), context);
    const unread = [...members.values()].flat().map(({ name }) => name);
    return { ...source, names: [...new Set([...source.names, ...unread])] };
  }
  return sparseSource(files, context, async (matrix, file, ask) => {
    const arrays = new Map<string, Uint8Array>();
    for (const member of members.get(file)!) {
      const chunks: Uint8Array[] = [];
      await member.read((chunk) => chunks.push(chunk));
      arrays.set(member.name, Buffer.concat(chunks));
    }
    ask(() => matrix.readNpz(arrays));
  });
};

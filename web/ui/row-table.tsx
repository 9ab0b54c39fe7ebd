// Records or steps, with a column for each feature. Rows are fetched as they come into view.

import type { JSX } from "preact";
import { useEffect, useMemo, useState } from "preact/hooks";
import { count, nameOf } from "../shared/format.js";
import type { Cell, Columns, Row } from "../shared/model.js";
import { Line } from "./charts.js";
import { Failure, Flag, Pixels } from "./controls.js";
import { clamp, useActions } from "./hooks.js";
import { PagedStore } from "./paged-store.js";
import { type Selection, VirtualGrid } from "./virtual-grid.js";

export const MOST_COLUMNS = 80;
const SIZES = { page: 8, kept: 256 };
const NARROWEST = 40;

export const isFound = (key: string, search: string): boolean =>
  nameOf(key).toLowerCase().includes(search.toLowerCase());

interface Column {
  /** In the widths of a digit. */
  width: number;
  /** In pixels, once the user has set it. */
  chosenWidth?: number;
  numeric: boolean;
  isPicture: boolean;
  isMedia: boolean;
}

function learn(columns: Map<string, Column>, { cells }: Row): void {
  for (const [
    key,
    { text, numeric = false, blank = false, thumbnail, trend, isMedia = false },
  ] of cells) {
    const column = columns.get(key) ?? {
      width: Math.min(key.length * 0.95, 30),
      numeric: true,
      isPicture: false,
      isMedia,
    };
    const width = Math.min(text.length, trend ? 20 : 36) + (thumbnail || trend ? 9 : 0);
    column.width = Math.max(column.width, width);
    column.numeric &&= numeric || blank;
    column.isPicture ||= thumbnail !== undefined;
    column.isMedia ||= isMedia;
    columns.set(key, column);
  }
}

function CellView({ cell, numeric }: { cell: Cell | undefined; numeric: boolean }): JSX.Element {
  const { narrow } = useActions();
  const side = numeric ? "numeric" : "";
  if (!cell) return <div role="gridcell" class={`absent ${side}`} aria-label="absent" />;
  const { condition } = cell;
  return (
    <div role="gridcell" class={cell.described ? `muted ${side}` : side} title={cell.text}>
      {cell.thumbnail && <Pixels class="thumbnail" image={cell.thumbnail} />}
      {cell.trend && <Line values={cell.trend} />}
      <bdi>{cell.text}</bdi>
      {condition && (
        <button
          class="narrow"
          tabIndex={-1}
          aria-label={`Filter by ${condition}`}
          title={`Filter by ${condition}`}
          onClick={() => narrow(condition)}
        />
      )}
    </div>
  );
}

/** Dragging sets the width of the column that it is in, and a double click fits that to the rows in view. */
function Grip({ onWidth }: { onWidth: (pixels: number) => void }): JSX.Element {
  const fit = (head: HTMLElement): void => {
    const number = [...head.parentElement!.children].indexOf(head) + 1;
    const cells = [...head.closest(".window")!.querySelectorAll(`.row > :nth-child(${number})`)];
    const needed = (cell: Element): number =>
      [...cell.children].reduce((sum, part) => sum + part.scrollWidth + 8, 16);
    onWidth(Math.max(...cells.map(needed)));
  };
  return (
    <i
      class="grip"
      title="Drag to resize, or double-click to fit"
      onPointerDown={({ currentTarget, pointerId }) => currentTarget.setPointerCapture(pointerId)}
      onPointerMove={({ currentTarget, pointerId, clientX }) =>
        currentTarget.hasPointerCapture(pointerId) &&
        onWidth(clientX + 3 - currentTarget.parentElement!.getBoundingClientRect().left)
      }
      onDblClick={({ currentTarget }) => fit(currentTarget.parentElement!)}
    />
  );
}

interface Props {
  label: string;
  count: number;
  /** The largest number that a row may have. */
  highest: number;
  load: (begin: number, end: number) => Promise<Row[]>;
  /** The rows are fetched again when this changes. */
  version?: unknown;
  selection: Selection;
  onSelect: (selection: Selection) => void;
  /** Only columns with this in their names are shown. */
  search?: string;
  onColumns?: (columns: Columns) => void;
  mostRows?: number;
}

export function RowTable({
  load,
  version,
  highest,
  search = "",
  onColumns,
  ...grid
}: Props): JSX.Element {
  const [, redraw] = useState({});
  const known = useMemo(() => new Map<string, Column>(), []);
  const onRows = (rows: Row[]): void => {
    for (const row of rows) learn(known, row);
    redraw({});
  };
  const store = useMemo(() => new PagedStore(load, SIZES, onRows), []);
  store.load = load;
  useEffect(() => store.refresh(), [version]);
  const pictures = [...known]
    .filter(([, { isPicture }]) => isPicture)
    .map(([key]) => key)
    .sort();
  const hasMedia = [...known.values()].some(({ isMedia }) => isMedia);
  const keys = useMemo(
    () => [...pictures, ...[...known.keys()].filter((key) => !known.get(key)!.isPicture).sort()],
    [known.size, pictures.length],
  );
  useEffect(() => onColumns?.({ keys, pictures, hasMedia }), [keys, hasMedia]);

  const shown = keys.filter((key) => isFound(key, search)).slice(0, MOST_COLUMNS);
  const columns = shown.map((key) => {
    const column = known.get(key)!;
    const usual =
      shown.length === 1 ? "minmax(0, 1fr)" : `calc(${clamp(column.width, 4, 46)}ch + 24px)`;
    const onWidth = (pixels: number): void => {
      column.chosenWidth = Math.max(pixels, NARROWEST);
      redraw({});
    };
    return {
      title: (
        <>
          <bdi title={nameOf(key)}>{nameOf(key)}</bdi>
          <Grip onWidth={onWidth} />
        </>
      ),
      width: column.chosenWidth ? `${column.chosenWidth}px` : usual,
      class: column.numeric ? "numeric" : "",
    };
  });
  const row = (position: number): { cells: JSX.Element; class?: string } => {
    const found = store.items.get(position);
    if (!found)
      return {
        cells: (
          <div role="gridcell" class="number">
            …
          </div>
        ),
      };
    const { number, problems, fault, cells } = found;
    return {
      class: fault ? "faulty" : "",
      cells: (
        <>
          <div role="rowheader" class="number">
            <Flag problems={problems} />
            {count(number)}
          </div>
          {fault ? (
            <div role="gridcell" class="across">
              <bdi>{fault}</bdi>
            </div>
          ) : (
            shown.map((key) => (
              <CellView key={key} cell={cells.get(key)} numeric={known.get(key)!.numeric} />
            ))
          )}
        </>
      ),
    };
  };
  return (
    <>
      <Failure error={store.error} />
      <VirtualGrid
        {...grid}
        rowHeight={pictures.length > 0 ? 52 : 30}
        columns={[
          { title: "#", width: `calc(${count(highest).length}ch + 42px)`, class: "number" },
          ...columns,
        ]}
        row={row}
        // Even a hidden table looks at some rows, to learn its columns.
        onVisible={(begin, end) =>
          store.show(begin, Math.max(end, Math.min(SIZES.page, grid.count)))
        }
      />
    </>
  );
}

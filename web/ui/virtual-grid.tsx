// A grid that draws only the rows in view.

import type { ComponentChildren, JSX } from "preact";
import { useEffect, useId, useLayoutEffect, useRef } from "preact/hooks";
import { clamp, useSize } from "./hooks.js";

import { useVirtualRows } from "./virtual-rows.js";

const HEADER_HEIGHT = 30;

export interface Selection {
  /** Where it began, and the row that is current. */
  anchor: number;
  cursor: number;
}

export const only = (row: number): Selection => ({ anchor: row, cursor: row });
export const rangeOf = ({ anchor, cursor }: Selection): [begin: number, end: number] => [
  Math.min(anchor, cursor),
  Math.max(anchor, cursor) + 1,
];

interface Props {
  label: string;
  count: number;
  rowHeight: number;
  /** Each with a track size of CSS grid. */
  columns: { title: ComponentChildren; width: string; class?: string }[];
  /** Gives cells with the role gridcell. */
  row: (index: number) => { cells: ComponentChildren; class?: string | undefined };
  selection: Selection;
  onSelect: (selection: Selection) => void;
  onVisible?: (begin: number, end: number) => void;
  /** Without this it fills its parent. */
  mostRows?: number;
}

export function VirtualGrid(props: Props): JSX.Element {
  const { count, rowHeight, columns, selection, mostRows } = props;
  const id = useId();
  const scroller = useRef<HTMLDivElement>(null);
  const { height } = useSize(scroller);
  const room = Math.max(height - HEADER_HEIGHT, rowHeight);
  const { begin, end, hidden, spacer, reveal, handlers } = useVirtualRows(
    scroller,
    count,
    rowHeight,
    room,
  );
  useLayoutEffect(
    () => void (selection.cursor >= 0 && reveal(selection.cursor)),
    [selection, height > 0, rowHeight],
  );
  useEffect(() => props.onVisible?.(begin, end), [begin, end, count > end]);

  const select = (row: number, extend: boolean): void => {
    const cursor = clamp(row, 0, count - 1);
    props.onSelect({ anchor: extend ? selection.anchor : cursor, cursor });
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    const page = Math.floor(room / rowHeight);
    const moves: Record<string, number> = {
      ArrowUp: -1,
      ArrowDown: 1,
      PageUp: -page,
      PageDown: page,
      Home: -count,
      End: count,
    };
    if (!(event.key in moves)) return;
    event.preventDefault();
    select(selection.cursor + moves[event.key]!, event.shiftKey);
  };

  const [first, last] = rangeOf(selection);
  const gridTemplateColumns = columns.map(({ width }) => width).join(" ");
  const isCursorShown = selection.cursor >= begin && selection.cursor < end;
  return (
    <div
      ref={scroller}
      class={mostRows ? "grid inset" : "grid"}
      role="grid"
      tabIndex={0}
      aria-label={props.label}
      aria-rowcount={count + 1}
      aria-multiselectable={!mostRows}
      aria-activedescendant={isCursorShown ? `${id}-${selection.cursor}` : undefined}
      style={
        mostRows ? { height: `${HEADER_HEIGHT + Math.min(count, mostRows) * rowHeight}px` } : {}
      }
      {...handlers}
      onKeyDown={onKeyDown}
    >
      <div class="window" role="rowgroup" style={{ height: `${height}px` }}>
        <div
          class="row head"
          role="row"
          aria-rowindex={1}
          style={{ gridTemplateColumns, height: `${HEADER_HEIGHT}px` }}
        >
          {columns.map((column, i) => (
            <div key={i} role="columnheader" class={column.class}>
              {column.title}
            </div>
          ))}
        </div>
        {Array.from({ length: end - begin }, (_, i) => {
          const index = begin + i;
          const row = props.row(index);
          const marginTop = i === 0 ? `${-hidden}px` : "0";
          return (
            <div
              key={index}
              id={`${id}-${index}`}
              class={`row ${row.class ?? ""}`}
              role="row"
              aria-rowindex={index + 2}
              aria-selected={index >= first && index < last}
              style={{ gridTemplateColumns, height: `${rowHeight}px`, marginTop }}
              onClick={(event) => select(index, event.shiftKey)}
            >
              {row.cells}
            </div>
          );
        })}
      </div>
      <div role="presentation" style={{ height: `${spacer}px` }} />
    </div>
  );
}

// A grid that draws only the rows in view. Browsers cap an element's height at some millions of
// pixels, so past that the scroll bar is scaled, while the wheel and the keys still move by rows.

import type { ComponentChildren, JSX } from "preact";
import { useEffect, useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import { clamp, useSize } from "./hooks.js";

const TALLEST = 8_000_000;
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
  const lastSet = useRef(0);
  const { height } = useSize(scroller);
  const [wanted, setOffset] = useState(0);

  const room = Math.max(height - HEADER_HEIGHT, rowHeight);
  const travel = Math.max(count * rowHeight - room, 0);
  const scale = Math.max(travel / TALLEST, 1);
  const offset = Math.min(wanted, travel);
  const begin = Math.floor(offset / rowHeight);
  const end = Math.min(Math.ceil((offset + room) / rowHeight), count);

  const moveTo = (next: number): void => {
    setOffset(clamp(next, 0, travel));
    scroller.current!.scrollTop = next / scale;
    lastSet.current = scroller.current!.scrollTop;
  };
  useLayoutEffect(() => moveTo(offset), [scale]);
  useLayoutEffect(() => {
    const top = selection.cursor * rowHeight;
    if (top >= 0) moveTo(clamp(offset, top + rowHeight - room, top));
  }, [selection, height > 0]);
  useEffect(() => props.onVisible?.(begin, end), [begin, end]);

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
  const onScroll = (): void => {
    const { scrollTop, scrollHeight, clientHeight } = scroller.current!;
    if (Math.abs(scrollTop - lastSet.current) < 1) return;
    lastSet.current = scrollTop;
    setOffset(scrollTop + clientHeight >= scrollHeight - 1 ? travel : scrollTop * scale);
  };
  const onWheel = (event: WheelEvent): void => {
    if (
      scale === 1 ||
      event.shiftKey ||
      event.ctrlKey ||
      Math.abs(event.deltaX) > Math.abs(event.deltaY)
    )
      return;
    event.preventDefault();
    moveTo(offset + event.deltaY * (event.deltaMode === 0 ? 1 : rowHeight));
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
      {...{ onKeyDown, onScroll, onWheel }}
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
          const marginTop = i === 0 ? `${begin * rowHeight - offset}px` : "0";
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
      <div role="presentation" style={{ height: `${travel / scale}px` }} />
    </div>
  );
}

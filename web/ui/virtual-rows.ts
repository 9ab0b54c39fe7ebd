// Scrolling through rows of which only those in view are drawn. Browsers cap an element's height at some
// millions of pixels, so past that the scroll bar is scaled, while the wheel and the keys still move by rows.

import type { RefObject } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { clamp } from "./hooks.js";

const TALLEST = 8_000_000;

export interface VirtualRows {
  /** The rows in view, and how far the first is above the top. */
  begin: number;
  end: number;
  hidden: number;
  /** The height of an element that gives the scroll bar its length. */
  spacer: number;
  reveal: (row: number) => void;
  handlers: { onScroll: () => void; onWheel: (event: WheelEvent) => void };
}

/** `room` is the height in which rows are seen. */
export function useVirtualRows(
  scroller: RefObject<HTMLElement | null>,
  count: number,
  rowHeight: number,
  room: number,
): VirtualRows {
  const lastSet = useRef(0);
  // In rows, so that the place stays when their height changes.
  const [wanted, setWanted] = useState(0);
  const travel = Math.max(count * rowHeight - room, 0);
  const scale = Math.max(travel / TALLEST, 1);
  const offset = Math.min(Math.round(wanted * rowHeight), travel);
  const begin = Math.floor(offset / rowHeight);

  const moveTo = (next: number): void => {
    setWanted(clamp(next, 0, travel) / rowHeight);
    scroller.current!.scrollTop = next / scale;
    lastSet.current = scroller.current!.scrollTop;
  };
  useLayoutEffect(() => moveTo(offset), [scale, rowHeight]);
  return {
    begin,
    end: Math.min(Math.ceil((offset + room) / rowHeight), count),
    hidden: offset - begin * rowHeight,
    spacer: travel / scale,
    reveal: (row) => moveTo(clamp(offset, (row + 1) * rowHeight - room, row * rowHeight)),
    handlers: {
      onScroll() {
        const { scrollTop, scrollHeight, clientHeight } = scroller.current!;
        if (Math.abs(scrollTop - lastSet.current) < 1) return;
        lastSet.current = scrollTop;
        setWanted(
          (scrollTop + clientHeight >= scrollHeight - 1 ? travel : scrollTop * scale) / rowHeight,
        );
      },
      onWheel(event) {
        if (
          scale === 1 ||
          event.shiftKey ||
          event.ctrlKey ||
          Math.abs(event.deltaX) > Math.abs(event.deltaY)
        )
          return;
        event.preventDefault();
        moveTo(offset + event.deltaY * (event.deltaMode === 0 ? 1 : rowHeight));
      },
    },
  };
}

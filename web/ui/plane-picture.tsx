// The non-zeros of a plane, to zoom, pan and point at.

import type { JSX } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { indexText, valueText } from "../shared/entries.js";
import { count, rounded } from "../shared/format.js";
import { FAULTS } from "../shared/model.js";
import {
  cellOf,
  draw,
  FINE,
  fine,
  LARGEST_CELL,
  type Plane,
  scaleOf,
  sizeOf,
  type View,
  wholeView,
} from "../shared/plane.js";
import { Pixels } from "./controls.js";
import { clamp, useSize } from "./hooks.js";

const TALLEST = 380;
const REACH = 4;

interface Props {
  plane: Plane;
  /** An entry to bring into view. */
  focus: number | undefined;
  onPick: (entry: number) => void;
  /** Takes the rows and the columns that were dragged over, each as a start and an end. */
  onRange: ((spans: [bigint, bigint][]) => void) | undefined;
}

/** The entry that is drawn at a pixel, or failing that near it. */
function entryNear(owners: Uint32Array, width: number, x: number, y: number): number | undefined {
  for (let reach = 0; reach <= REACH; reach++) {
    for (let row = y - reach; row <= y + reach; row++) {
      for (let column = Math.max(x - reach, 0); column <= Math.min(x + reach, width - 1); column++)
        if (owners[row * width + column]) return owners[row * width + column]! - 1;
    }
  }
  return undefined;
}

export function PlanePicture({ plane, focus, onPick, onRange }: Props): JSX.Element {
  const { tensor, rows, columns } = plane;
  const frame = useRef<HTMLDivElement>(null);
  const room = Math.max(useSize(frame).width - 2, 1);
  const whole = wholeView(plane, room, TALLEST);
  const [width, height] = sizeOf(plane, whole);

  const pressed = useRef({ x: 0, y: 0 });
  const [zoomed, setZoomed] = useState<View>();
  const [pointer, setPointer] = useState<{ x: number; y: number }>();
  const [isMarking, setMarking] = useState(false);
  const view = zoomed ?? whole;
  useLayoutEffect(() => setZoomed(undefined), [rows, columns, plane.axes.join(), room]);
  const { image, owners } = useMemo(() => draw(plane, view, width, height), [plane, zoomed, room]);

  const show = ({ x, y, cellWidth, cellHeight }: View): void =>
    setZoomed({
      x: clamp(x, 0n, columns * FINE - fine(width / cellWidth)),
      y: clamp(y, 0n, rows * FINE - fine(height / cellHeight)),
      cellWidth,
      cellHeight,
    });
  const zoom = (factor: number, left = width / 2, top = height / 2): void => {
    const cellWidth = clamp(view.cellWidth * factor, whole.cellWidth, LARGEST_CELL);
    const cellHeight = clamp(view.cellHeight * factor, whole.cellHeight, LARGEST_CELL);
    if (cellWidth === whole.cellWidth && cellHeight === whole.cellHeight)
      return setZoomed(undefined);
    const x = view.x + fine(left / view.cellWidth - left / cellWidth);
    show({ x, y: view.y + fine(top / view.cellHeight - top / cellHeight), cellWidth, cellHeight });
  };
  const pan = (right: number, down: number): void =>
    zoomed &&
    show({
      ...view,
      x: view.x + fine(right / view.cellWidth),
      y: view.y + fine(down / view.cellHeight),
    });

  const focused =
    focus !== undefined && plane.entries.includes(focus) ? cellOf(plane, focus) : undefined;
  useLayoutEffect(() => {
    if (!focused) return;
    const [cellWidth, cellHeight] = [Math.max(view.cellWidth, 8), Math.max(view.cellHeight, 8)];
    if (cellWidth === whole.cellWidth && cellHeight === whole.cellHeight) return;
    show({
      x: focused[1] * FINE + fine(0.5 - width / 2 / cellWidth),
      y: focused[0] * FINE + fine(0.5 - height / 2 / cellHeight),
      cellWidth,
      cellHeight,
    });
  }, [focus, plane]);

  const keys: Record<string, () => void> = {
    "+": () => zoom(2),
    "=": () => zoom(2),
    "-": () => zoom(0.5),
    "0": () => setZoomed(undefined),
    ArrowLeft: () => pan(-width / 4, 0),
    ArrowRight: () => pan(width / 4, 0),
    ArrowUp: () => pan(0, -height / 4),
    ArrowDown: () => pan(0, height / 4),
  };
  const hovered = pointer && entryNear(owners, width, Math.floor(pointer.x), Math.floor(pointer.y));
  const span = (from: bigint, cells: number, total: bigint): string =>
    `${count(from / FINE)}–${count(clamp(zoomed ? (from + fine(cells) - 1n) / FINE : total, 0n, total - 1n))}`;
  const pixels = (cell: bigint, from: bigint, side: number): string =>
    `${(Number(cell * FINE - from) / Number(FINE)) * side}px`;
  const spansTo = ({ x, y }: { x: number; y: number }): [bigint, bigint][] => {
    const span = (ends: number[], from: bigint, side: number, total: bigint): [bigint, bigint] => {
      const cellAt = (pixel: number): bigint =>
        clamp((from + fine(pixel / side)) / FINE, 0n, total - 1n);
      return [cellAt(Math.min(...ends)), cellAt(Math.max(...ends)) + 1n];
    };
    return [
      span([y, pressed.current.y], view.y, view.cellHeight, rows),
      span([x, pressed.current.x], view.x, view.cellWidth, columns),
    ];
  };
  const isStill = ({ x, y }: { x: number; y: number }): boolean =>
    Math.hypot(x - pressed.current.x, y - pressed.current.y) < REACH;
  const [down, across] = isMarking && pointer && !isStill(pointer) ? spansTo(pointer) : [];
  const [stops, low, high] = scaleOf(tensor);
  const gradient = `linear-gradient(90deg, ${stops.map((stop) => `rgb(${stop.join()})`).join()})`;

  return (
    <div ref={frame} class="plane">
      <div
        class={zoomed ? "stage zoomed" : "stage"}
        role="application"
        tabIndex={0}
        aria-label="Picture of the entries. Plus and minus zoom, the arrows pan, and 0 shows all."
        onKeyDown={(event) => {
          if (!(event.key in keys) || event.ctrlKey || event.metaKey) return;
          event.preventDefault();
          keys[event.key]!();
        }}
        onWheel={(event) => {
          if (!zoomed && event.deltaY > 0) return; // So that the pane still scrolls past it.
          event.preventDefault();
          zoom(2 ** (-clamp(event.deltaY, -300, 300) / 120), event.offsetX, event.offsetY);
        }}
        onDblClick={({ offsetX, offsetY }) => zoom(8, offsetX, offsetY)}
        onPointerDown={({ currentTarget, pointerId, shiftKey, button, offsetX: x, offsetY: y }) => {
          currentTarget.setPointerCapture(pointerId);
          pressed.current = { x, y };
          setMarking(onRange !== undefined && button === 0 && (shiftKey || !zoomed));
        }}
        onPointerUp={({ offsetX: x, offsetY: y }) => {
          if (isMarking && !isStill({ x, y })) onRange!(spansTo({ x, y }));
          setMarking(false);
        }}
        onPointerCancel={() => setMarking(false)}
        onClick={({ offsetX: x, offsetY: y }) =>
          isStill({ x, y }) && hovered !== undefined && onPick(hovered)
        }
        onPointerMove={({ buttons, offsetX: x, offsetY: y }) => {
          if (buttons && pointer && !isMarking) pan(pointer.x - x, pointer.y - y);
          setPointer({ x, y });
        }}
        onPointerLeave={() => setPointer(undefined)}
      >
        <Pixels class="dots" image={image} />
        {down && across && (
          <i
            class="range"
            style={{
              left: pixels(across[0], view.x, view.cellWidth),
              top: pixels(down[0], view.y, view.cellHeight),
              width: pixels(across[1], across[0] * FINE, view.cellWidth),
              height: pixels(down[1], down[0] * FINE, view.cellHeight),
            }}
          />
        )}
        {focused && (
          <i
            class="focus"
            style={{
              left: pixels(focused[1], view.x, view.cellWidth),
              top: pixels(focused[0], view.y, view.cellHeight),
              width: `${view.cellWidth}px`,
              height: `${view.cellHeight}px`,
            }}
          />
        )}
      </div>
      {pointer && hovered !== undefined && (
        <div
          class="tip"
          role="tooltip"
          style={{ left: `${clamp(pointer.x + 12, 0, room - 190)}px`, top: `${pointer.y + 16}px` }}
        >
          {indexText(tensor, hovered)} = <b>{valueText(tensor, hovered)}</b>{" "}
          {FAULTS[tensor.faults[hovered]!]}
        </div>
      )}
      <div class="bar muted">
        <span class="scale">
          {rounded(low)}
          {low < high && (
            <>
              <i style={{ background: gradient }} />
              {rounded(high)}
            </>
          )}
        </span>
        <span class="extent">
          {plane.axes[0] >= 0 && `rows ${span(view.y, height / view.cellHeight, rows)} · `}
          columns {span(view.x, width / view.cellWidth, columns)}
        </span>
        <span class="tabs">
          <button aria-label="Zoom out" disabled={!zoomed} onClick={() => zoom(0.25)}>
            −
          </button>
          <button aria-label="Zoom in" onClick={() => zoom(4)}>
            +
          </button>
          <button disabled={!zoomed} onClick={keys["0"]}>
            Fit
          </button>
        </span>
      </div>
    </div>
  );
}

// The non-zeros of a plane, to zoom, pan and point at.

import type { JSX } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { count, rounded } from "../shared/format.js";
import { FAULTS } from "../shared/model.js";
import {
  cellOf,
  draw,
  indexText,
  LARGEST_CELL,
  type Plane,
  scaleOf,
  valueText,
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

export function PlanePicture({ plane, focus }: Props): JSX.Element {
  const { tensor, rows, columns } = plane;
  const frame = useRef<HTMLDivElement>(null);
  const room = Math.max(useSize(frame).width - 2, 1);
  const whole = wholeView(plane, room, TALLEST);
  const width = Math.max(Math.round(columns * whole.cellWidth), 1);
  const height = Math.max(Math.round(rows * whole.cellHeight), 1);

  const [zoomed, setZoomed] = useState<View>();
  const [pointer, setPointer] = useState<{ x: number; y: number }>();
  const view = zoomed ?? whole;
  useLayoutEffect(() => setZoomed(undefined), [rows, columns, room]);
  const { image, owners } = useMemo(() => draw(plane, view, width, height), [plane, zoomed, room]);

  const show = ({ x, y, cellWidth, cellHeight }: View): void =>
    setZoomed({
      x: clamp(x, 0, columns - width / cellWidth),
      y: clamp(y, 0, rows - height / cellHeight),
      cellWidth,
      cellHeight,
    });
  const zoom = (factor: number, left = width / 2, top = height / 2): void => {
    const cellWidth = clamp(view.cellWidth * factor, whole.cellWidth, LARGEST_CELL);
    const cellHeight = clamp(view.cellHeight * factor, whole.cellHeight, LARGEST_CELL);
    if (cellWidth === whole.cellWidth && cellHeight === whole.cellHeight)
      return setZoomed(undefined);
    const x = view.x + left / view.cellWidth - left / cellWidth;
    show({ x, y: view.y + top / view.cellHeight - top / cellHeight, cellWidth, cellHeight });
  };
  const pan = (right: number, down: number): void =>
    zoomed &&
    show({ ...view, x: view.x + right / view.cellWidth, y: view.y + down / view.cellHeight });

  const focused =
    focus !== undefined && plane.entries.includes(focus) ? cellOf(plane, focus) : undefined;
  useLayoutEffect(() => {
    if (!focused) return;
    const [cellWidth, cellHeight] = [Math.max(view.cellWidth, 8), Math.max(view.cellHeight, 8)];
    if (cellWidth === whole.cellWidth && cellHeight === whole.cellHeight) return;
    show({
      x: focused[1] + 0.5 - width / 2 / cellWidth,
      y: focused[0] + 0.5 - height / 2 / cellHeight,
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
  const span = (from: number, cells: number, total: number): string =>
    `${count(Math.floor(from))}–${count(Math.max(Math.min(Math.ceil(from + cells), total) - 1, 0))}`;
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
        onPointerDown={({ currentTarget, pointerId }) => currentTarget.setPointerCapture(pointerId)}
        onPointerMove={({ buttons, offsetX: x, offsetY: y }) => {
          if (buttons && pointer) pan(pointer.x - x, pointer.y - y);
          setPointer({ x, y });
        }}
        onPointerLeave={() => setPointer(undefined)}
      >
        <Pixels class="dots" image={image} />
        {focused && (
          <i
            class="focus"
            style={{
              left: `${(focused[1] - view.x) * view.cellWidth}px`,
              top: `${(focused[0] - view.y) * view.cellHeight}px`,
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

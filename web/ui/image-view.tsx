import type { JSX } from "preact";
import { useRef, useState } from "preact/hooks";
import { objectColour } from "../shared/colours.js";
import { plural } from "../shared/format.js";
import { placeLabels, type Rectangle } from "../shared/labels.js";
import type { Annotations, Box } from "../shared/model.js";
import { Pixels, Toggle } from "./controls.js";
import { clamp, useSize } from "./hooks.js";

const TALLEST = 400;
const LABEL_PADDING = 8;

const colourOf = (box: Box): string =>
  box.bad ? "#ff8a8a" : `rgb(${objectColour(box.colour).join()})`;

/** The part that is inside a picture of that size. */
function rectangleOf(box: Box, width: number, height: number): Rectangle {
  const [left, top] = [clamp(box.xmin, 0, 1) * width, clamp(box.ymin, 0, 1) * height];
  return {
    left,
    top,
    width: clamp(box.xmax, 0, 1) * width - left,
    height: clamp(box.ymax, 0, 1) * height - top,
  };
}

const styleOf = (rectangle: Rectangle, unit: string): Record<string, string> =>
  Object.fromEntries(Object.entries(rectangle).map(([side, length]) => [side, `${length}${unit}`]));

export function BoxOutline({ box }: { box: Box }): JSX.Element {
  return (
    <div
      class={box.bad ? "box bad" : "box"}
      title={box.label}
      style={{ ...styleOf(rectangleOf(box, 100, 100), "%"), "--colour": colourOf(box) }}
    />
  );
}

function Labels({
  boxes,
  width,
  height,
}: {
  boxes: Box[];
  width: number;
  height: number;
}): JSX.Element {
  const context = Object.assign(new OffscreenCanvas(1, 1).getContext("2d")!, {
    font: "11px system-ui, sans-serif",
  });
  const texts = boxes.map((box, i) => (box.bad ? `! box ${i} ${box.label}` : box.label));
  const widths = texts.map((text) =>
    text ? Math.ceil(context.measureText(text).width) + LABEL_PADDING : 0,
  );
  const places = placeLabels(
    boxes.map((box) => rectangleOf(box, width, height)),
    widths,
    { width, height },
  );
  return (
    <>
      {places.map(
        (place, i) =>
          place && (
            <bdi
              key={i}
              class="label"
              style={{ ...styleOf(place, "px"), "--colour": colourOf(boxes[i]!) }}
            >
              {texts[i]}
            </bdi>
          ),
      )}
    </>
  );
}

function Legend({ boxes }: { boxes: Box[] }): JSX.Element {
  const labels = [...new Set(boxes.map(({ label }) => label).filter(Boolean))];
  return (
    <>
      {labels.map((label) => {
        const same = boxes.filter((box) => box.label === label);
        return (
          <span key={label} class="key">
            <i style={{ background: colourOf({ ...same[0]!, bad: false }) }} />
            <bdi>{label}</bdi>
            {same.length > 1 && <span class="muted">× {same.length}</span>}
          </span>
        );
      })}
    </>
  );
}

export function ImageView(props: {
  image: ImageBitmap;
  label: string;
  annotations?: Annotations | undefined;
}): JSX.Element {
  const { image, label } = props;
  const { boxes = [], masks = [] } = props.annotations ?? {};
  const [showBoxes, setShowBoxes] = useState(true);
  const [showMasks, setShowMasks] = useState(true);
  const frame = useRef<HTMLDivElement>(null);
  const size = useSize(frame);
  const scale = Math.min(TALLEST / image.height, 16);
  return (
    <>
      <div
        ref={frame}
        class={scale >= 2 ? "image enlarged" : "image"}
        style={{ width: `${image.width * scale}px` }}
      >
        <Pixels class="stored" image={image} label={label} />
        {showMasks && masks.map((mask, i) => <Pixels key={i} class="mask" image={mask} />)}
        {showBoxes && boxes.map((box, i) => <BoxOutline key={i} box={box} />)}
        {showBoxes && boxes.length > 0 && <Labels boxes={boxes} {...size} />}
      </div>
      {boxes.length + masks.length > 0 && (
        <div class="bar">
          {boxes.length > 0 && (
            <Toggle
              label={plural(boxes.length, "box", "boxes")}
              value={showBoxes}
              onChange={setShowBoxes}
            />
          )}
          {masks.length > 0 && (
            <Toggle
              label={plural(masks.length, "mask")}
              value={showMasks}
              onChange={setShowMasks}
            />
          )}
          <Legend boxes={boxes} />
        </div>
      )}
    </>
  );
}

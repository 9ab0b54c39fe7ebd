import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { objectColour } from "../shared/colours.js";
import { plural } from "../shared/format.js";
import type { Annotations } from "../shared/model.js";
import { Pixels } from "./controls.js";
import { clamp } from "./hooks.js";

const TALLEST = 400;
const percent = (share: number): string => `${100 * share}%`;

export function ImageView(props: {
  image: ImageBitmap;
  label: string;
  annotations?: Annotations | undefined;
}): JSX.Element {
  const { image, label } = props;
  const { boxes = [], masks = [] } = props.annotations ?? {};
  const [showBoxes, setShowBoxes] = useState(true);
  const [showMasks, setShowMasks] = useState(true);
  const scale = Math.min(TALLEST / image.height, 16);
  return (
    <>
      <div
        class={scale >= 2 ? "image enlarged" : "image"}
        style={{ width: `${image.width * scale}px` }}
      >
        <Pixels class="stored" image={image} label={label} />
        {showMasks && masks.map((mask, i) => <Pixels key={i} class="mask" image={mask} />)}
        {showBoxes &&
          boxes.map((box, i) => {
            const [left, top] = [clamp(box.xmin, 0, 1), clamp(box.ymin, 0, 1)];
            const style = {
              left: percent(left),
              top: percent(top),
              width: percent(clamp(box.xmax, 0, 1) - left),
              height: percent(clamp(box.ymax, 0, 1) - top),
              "--colour": box.bad ? "#ff8a8a" : `rgb(${objectColour(i).join()})`,
            };
            const text = box.bad ? `! box ${i} ${box.label}` : box.label;
            return (
              <div key={i} class={box.bad ? "box bad" : "box"} style={style}>
                {text && <bdi>{text}</bdi>}
              </div>
            );
          })}
      </div>
      {boxes.length + masks.length > 0 && (
        <div class="bar">
          {boxes.length > 0 && (
            <label>
              <input
                type="checkbox"
                checked={showBoxes}
                onChange={() => setShowBoxes(!showBoxes)}
              />
              {plural(boxes.length, "box", "boxes")}
            </label>
          )}
          {masks.length > 0 && (
            <label>
              <input
                type="checkbox"
                checked={showMasks}
                onChange={() => setShowMasks(!showMasks)}
              />
              {plural(masks.length, "mask")}
            </label>
          )}
        </div>
      )}
    </>
  );
}

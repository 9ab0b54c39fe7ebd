// A bytes feature, one value at a time: as what it seems to hold, as a tensor, or as hex.

import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { DType } from "tensorwire";
import { clipped, hex } from "../shared/format.js";
import type { Address, Content, FeatureDetail, Layout } from "../shared/model.js";
import { Failure, Sound, Stepper, Tabs } from "./controls.js";
import { useLoaded, useReader } from "./hooks.js";
import { ImageView } from "./image-view.js";
import { ProtoTree } from "./proto-tree.js";
import { TensorView } from "./tensor-view.js";
import { only, VirtualGrid } from "./virtual-grid.js";

const DTYPES =
  "uint8 int8 uint16 int16 uint32 int32 uint64 int64 float16 bfloat16 float32 float64 bool".split(
    " ",
  );
const OWN_TAB = {
  image: "Image",
  audio: "Audio",
  text: "Text",
  protobuf: "Tree",
  bytes: undefined,
};
const HEX_WIDTH = 16;
const LONGEST_TEXT = 100_000;

function Hex({ bytes }: { bytes: Uint8Array }): JSX.Element {
  const [selection, setSelection] = useState(only(-1));
  const letter = (byte: number): string =>
    byte >= 32 && byte < 127 ? String.fromCharCode(byte) : "·";
  return (
    <VirtualGrid
      label="Hex"
      count={Math.ceil(bytes.length / HEX_WIDTH)}
      rowHeight={22}
      mostRows={8}
      columns={[
        { title: "offset", width: "80px", class: "number" },
        { title: "bytes", width: "362px" },
        { title: "text", width: "140px" },
      ]}
      selection={selection}
      onSelect={setSelection}
      row={(row) => {
        const part = bytes.subarray(row * HEX_WIDTH, (row + 1) * HEX_WIDTH);
        return {
          cells: (
            <>
              <div role="rowheader" class="number">
                {row * HEX_WIDTH}
              </div>
              <div role="gridcell" class="code">
                {hex(part)}
              </div>
              <div role="gridcell" class="code muted">
                {Array.from(part, letter).join("")}
              </div>
            </>
          ),
        };
      }}
    />
  );
}

function AsTensor({
  bytes,
  layout,
}: {
  bytes: Uint8Array;
  layout: Layout | undefined;
}): JSX.Element {
  const reader = useReader();
  const [dtype, setDtype] = useState<DType>(layout?.dtype ?? "uint8");
  const side = Math.sqrt(bytes.length);
  const [shape, setShape] = useState(
    (layout?.shape ?? (Number.isInteger(side) ? [side, -1] : [-1])).join(", "),
  );
  const sizes = (shape.match(/-?\d+/g) ?? [-1]).map(Number);
  const { value, error } = useLoaded(
    () => reader.reinterpret(bytes, { dtype, shape: sizes }),
    [bytes, dtype, sizes.join()],
  );
  return (
    <>
      <div class="bar">
        <label>
          dtype
          <select value={dtype} onChange={(event) => setDtype(event.currentTarget.value as DType)}>
            {DTYPES.map((name) => (
              <option key={name}>{name}</option>
            ))}
          </select>
        </label>
        <label>
          shape <input value={shape} onInput={(event) => setShape(event.currentTarget.value)} />
        </label>
        <span class="muted">-1 takes the rest</span>
      </div>
      <Failure error={error} />
      {value &&
        (value instanceof ImageBitmap ? (
          <ImageView image={value} label="The bytes as pixels" />
        ) : (
          <TensorView tensor={value} />
        ))}
    </>
  );
}

type BytesFeature = FeatureDetail & { type: "bytes" };

function OwnView({ content, feature }: { content: Content; feature: BytesFeature }): JSX.Element {
  const label = `${feature.name}: ${content.label}`;
  if (content.type === "image")
    return <ImageView image={content.image} label={label} annotations={feature.annotations} />;
  if (content.type === "audio") return <Sound audio={content.audio} label={label} />;
  if (content.type === "text") return <pre tabIndex={0}>{clipped(content.text, LONGEST_TEXT)}</pre>;
  return <ProtoTree bytes={content.bytes} />;
}

export function BytesView({
  address,
  feature,
}: {
  address: Address;
  feature: BytesFeature;
}): JSX.Element {
  const reader = useReader();
  const [wanted, setIndex] = useState(0);
  const [wantedTab, setTab] = useState<string>();
  const index = Math.min(wanted, feature.count - 1);
  const { value: content, error } = useLoaded(
    () => reader.content(address, feature.name, index),
    [feature, index],
  );
  if (!content) return <Failure error={error} />;
  const layout = "layout" in content ? content.layout : undefined;
  const own = OWN_TAB[content.type];
  const tabs = own ? [own, "Hex", "Tensor"] : layout ? ["Tensor", "Hex"] : ["Hex", "Tensor"];
  const tab = tabs.find((one) => one === wantedTab) ?? tabs[0]!;
  return (
    <>
      <div class="bar">
        <Tabs label={`Views of ${feature.name}`} choices={tabs} value={tab} onChange={setTab} />
        {feature.count > 1 && (
          <Stepper label="value" value={index} total={feature.count} onChange={setIndex} />
        )}
        <span class="muted">{content.label}</span>
      </div>
      {tab === own && <OwnView content={content} feature={feature} />}
      {tab === "Hex" && <Hex bytes={content.bytes} />}
      {tab === "Tensor" && <AsTensor bytes={content.bytes} layout={layout} />}
    </>
  );
}

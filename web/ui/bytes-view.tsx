// A bytes feature, one value at a time: as what it seems to hold, as a tensor, or as hex.

import type { MessageValue } from "../inspect/index.js";
import type { ComponentChildren, JSX } from "preact";
import { useState } from "preact/hooks";
import type { DType } from "tensorwire";
import { count, hex } from "../shared/format.js";
import type { Address, Annotations, Content, FeatureDetail, Layout } from "../shared/model.js";
import { Failure, Sound, Stepper, Tabs } from "./controls.js";
import { useLoaded, useReader } from "./hooks.js";
import { ImageView } from "./image-view.js";
import { MessageTree } from "./message-tree.js";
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
const FIRST_TEXT = 100_000;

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
          <TensorView name="bytes" tensor={value} />
        ))}
    </>
  );
}

function Text({ text }: { text: string }): JSX.Element {
  const [length, setLength] = useState(FIRST_TEXT);
  return (
    <>
      <pre tabIndex={0}>{text.slice(0, length)}</pre>
      {length < text.length && (
        <button class="link" onClick={() => setLength(Infinity)}>
          {count(text.length - length)} more characters…
        </button>
      )}
    </>
  );
}

interface ContentProps {
  content: Content;
  name: string;
  annotations?: Annotations | undefined;
  children?: ComponentChildren;
}

function OwnView({ content, name, annotations }: ContentProps): JSX.Element | null {
  const label = `${name}: ${content.label}`;
  if (content.type === "image")
    return <ImageView image={content.image} label={label} annotations={annotations} />;
  if (content.type === "audio") return <Sound audio={content.audio} label={label} />;
  if (content.type === "text") return <Text text={content.text} />;
  return content.type === "protobuf" ? <MessageView value={content.value} /> : null;
}

export function ContentView(props: ContentProps): JSX.Element {
  const { content } = props;
  const [wantedTab, setTab] = useState<string>();
  const layout = "layout" in content ? content.layout : undefined;
  const own = OWN_TAB[content.type];
  const tabs = own ? [own, "Hex", "Tensor"] : layout ? ["Tensor", "Hex"] : ["Hex", "Tensor"];
  const tab = tabs.find((one) => one === wantedTab) ?? tabs[0]!;
  return (
    <>
      <div class="bar">
        <Tabs label={`Views of ${props.name}`} choices={tabs} value={tab} onChange={setTab} />
        <span class="muted">{content.label}</span>
      </div>
      {props.children}
      {tab === own && <OwnView {...props} />}
      {tab === "Hex" && <Hex bytes={content.bytes} />}
      {tab === "Tensor" && <AsTensor bytes={content.bytes} layout={layout} />}
    </>
  );
}

function LooseBytes({ bytes }: { bytes: Uint8Array }): JSX.Element {
  const reader = useReader();
  const { value, error } = useLoaded(() => reader.contentOf(bytes), [bytes]);
  return (
    <div class="body">
      {value ? <ContentView content={value} name="the bytes" /> : <Failure error={error} />}
    </div>
  );
}

export const MessageView = ({ value }: { value: MessageValue }): JSX.Element => (
  <MessageTree value={value} showBytes={(bytes) => <LooseBytes bytes={bytes} />} />
);

export function BytesView({
  address,
  feature,
}: {
  address: Address;
  feature: FeatureDetail & { type: "bytes" };
}): JSX.Element {
  const reader = useReader();
  const { name, count: total, isImage, annotations } = feature;
  const [wanted, setIndex] = useState(0);
  const index = Math.min(wanted, total - 1);
  const { value: content, error } = useLoaded(
    () => reader.content(address, name, index),
    [feature, index],
  );
  if (!content) return <Failure error={error} />;
  return (
    <ContentView {...{ content, name, annotations }}>
      {total > 1 && (
        <Stepper
          label={isImage ? "frame" : "value"}
          hasSlider={isImage}
          value={index}
          total={total}
          onChange={setIndex}
        />
      )}
    </ContentView>
  );
}

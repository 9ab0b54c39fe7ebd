import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { ProtoNode } from "../shared/model.js";
import { Failure, Some } from "./controls.js";
import { useLoaded, useReader } from "./hooks.js";

const OPEN_SIBLINGS = 4;

interface Props {
  node: ProtoNode;
  level: number;
  /** Whether it starts open. */
  open: boolean;
  /** With each field's offset and bytes. */
  annotated: boolean;
}

function Fields({ nodes, ...rest }: { nodes: ProtoNode[] } & Omit<Props, "node">): JSX.Element {
  let opened = 0;
  return (
    <Some items={nodes} step={60}>
      {(node, i) => (
        <Field
          key={i}
          node={node}
          {...rest}
          open={rest.annotated || !node.children || opened++ < OPEN_SIBLINGS}
        />
      )}
    </Some>
  );
}

function Field({ node, level, annotated, ...initially }: Props): JSX.Element {
  const [open, setOpen] = useState(initially.open);
  const indent = { paddingLeft: `${level * 14}px` };
  return (
    <>
      <div class="field">
        {annotated && (
          <>
            <span class="muted offset">{node.offset}</span>
            <span class="wire" style={indent}>
              <b>{node.head}</b> {node.body}
            </span>
          </>
        )}
        <span class="meaning" style={indent}>
          {node.children && !annotated ? (
            <button class="twist" aria-expanded={open} onClick={() => setOpen(!open)}>
              {node.name}
            </button>
          ) : (
            <bdi class="name">{node.name}</bdi>
          )}{" "}
          <bdi class={node.children && "muted"}>{node.text}</bdi>
        </span>
      </div>
      {open && node.children && (
        <Fields nodes={node.children} level={level + 1} open annotated={annotated} />
      )}
    </>
  );
}

/** A TensorProto is shown with the names and bytes of its fields; any other message by number. */
export function ProtoTree({
  bytes,
  isTensor = false,
}: {
  bytes: Uint8Array;
  isTensor?: boolean;
}): JSX.Element {
  const reader = useReader();
  const { value, error } = useLoaded(() => reader.tree(bytes, isTensor), [bytes]);
  return (
    <div class={isTensor ? "tree annotated" : "tree"}>
      <Failure error={error} />
      {value && <Fields nodes={value} level={0} open annotated={isTensor} />}
    </div>
  );
}

// Serialized messages, field by field, each with its bytes and its meaning.

import type { JSX } from "preact";
import { size } from "../shared/format.js";
import type { Proto, ProtoNode } from "../shared/model.js";
import { Some } from "./controls.js";

function Fields({ nodes, level }: { nodes: ProtoNode[]; level: number }): JSX.Element {
  const indent = { paddingLeft: `${level * 14}px` };
  return (
    <Some items={nodes} step={60}>
      {({ offset, head, body, name, text, children }) => (
        <>
          <div class="field">
            <span class="muted offset">{offset}</span>
            <span class="wire" style={indent}>
              <b>{head}</b> {body}
            </span>
            <span style={indent}>
              <bdi class="name">{name}</bdi> <bdi class={children && "muted"}>{text}</bdi>
            </span>
          </div>
          {children && <Fields nodes={children} level={level + 1} />}
        </>
      )}
    </Some>
  );
}

export function ProtoFields({ protos }: { protos: Proto[] }): JSX.Element {
  return (
    <>
      {protos.map(({ title, bytes, fields }) => (
        <div key={title} class="proto">
          <h4>
            {title} <span class="muted">{size(bytes.length)}</span>
          </h4>
          <div class="tree annotated">
            <Fields nodes={fields} level={0} />
          </div>
        </div>
      ))}
    </>
  );
}

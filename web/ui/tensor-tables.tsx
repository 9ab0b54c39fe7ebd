// A tensor's numbers: its entries as they are stored, and one plane in full.

import type { JSX } from "preact";
import { indexText, valueText, wholeText } from "../shared/entries.js";
import { count } from "../shared/format.js";
import { FAULTS, type TensorModel } from "../shared/model.js";
import { cellOf, type Plane } from "../shared/plane.js";
import { type Selection, VirtualGrid } from "./virtual-grid.js";

export const MOST_DENSE_CELLS = 4096;

export function Entries(props: {
  tensor: TensorModel;
  selection: Selection;
  onSelect: (selection: Selection) => void;
}): JSX.Element {
  const { tensor } = props;
  const total = tensor.faults.length;
  const { cursor } = props.selection;
  return (
    <>
      <VirtualGrid
        label="Entries"
        count={total}
        rowHeight={26}
        mostRows={8}
        columns={[
          { title: "#", width: `calc(${count(total).length}ch + 30px)`, class: "number" },
          {
            title: "index",
            width: `minmax(calc(${tensor.shape.join(", ").length + 2}ch + 20px), 1fr)`,
          },
          { title: "value", width: "minmax(14ch, 1fr)" },
          { title: "fault", width: "16ch" },
        ]}
        selection={props.selection}
        onSelect={props.onSelect}
        row={(entry) => ({
          class: tensor.faults[entry] ? "faulty" : undefined,
          cells: (
            <>
              <div role="rowheader" class="number">
                {count(entry)}
              </div>
              <div role="gridcell" class="code">
                {indexText(tensor, entry)}
              </div>
              <div role="gridcell" class="code">
                <bdi>{valueText(tensor, entry)}</bdi>
              </div>
              <div role="gridcell">{FAULTS[tensor.faults[entry]!]}</div>
            </>
          ),
        })}
      />
      {cursor >= 0 && cursor < total && tensor.dtype === "string" && (
        <pre role="group" aria-label="The whole value" tabIndex={0}>
          {wholeText(tensor, cursor)}
        </pre>
      )}
    </>
  );
}

export function Dense({ plane }: { plane: Plane }): JSX.Element {
  const { tensor } = plane;
  const [rows, columns] = [Number(plane.rows), Number(plane.columns)];
  const cells = new Map<number, number[]>();
  for (const entry of plane.entries) {
    const [row, column] = cellOf(plane, entry);
    const at = Number(row * plane.columns + column);
    (cells.get(at) ?? cells.set(at, []).get(at)!).push(entry);
  }
  const blank = tensor.dtype === "string" ? '""' : tensor.dtype === "bool" ? "false" : "0";
  const across = [...Array(columns).keys()];
  const cell = (entries: number[] | undefined): JSX.Element => (
    <td
      title={entries && tensor.dtype === "string" ? wholeText(tensor, entries[0]!) : undefined}
      class={
        !entries
          ? "zero"
          : entries.some((entry) => tensor.faults[entry] || Number.isNaN(tensor.numbers[entry]))
            ? "faulty"
            : undefined
      }
    >
      {entries
        ?.slice(0, 4)
        .map((entry) => valueText(tensor, entry))
        .join(" | ") ?? blank}
    </td>
  );
  return (
    <div class="dense" role="group" aria-label="Dense view" tabIndex={0}>
      <table>
        <thead>
          <tr>
            <td />
            {across.map((column) => (
              <th key={column} scope="col">
                {column}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {Array.from({ length: rows }, (_, row) => (
            <tr key={row}>
              <th scope="row">{row}</th>
              {across.map((column) => cell(cells.get(row * columns + column)))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

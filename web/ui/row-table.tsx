// Records or steps, with a column for each feature. Rows are fetched as they come into view.

import type { JSX } from "preact";
import { useEffect, useMemo, useState } from "preact/hooks";
import { count, messageOf, nameOf } from "../shared/format.js";
import type { Cell, Row } from "../shared/model.js";
import { Line } from "./charts.js";
import { Failure, Pixels } from "./controls.js";
import { clamp } from "./hooks.js";
import { type Selection, VirtualGrid } from "./virtual-grid.js";

export const MOST_COLUMNS = 80;
const PAGE = 8;
const MOST_KEPT = 512;

export const isFound = (key: string, search: string): boolean =>
  nameOf(key).toLowerCase().includes(search.toLowerCase());

interface Column {
  /** In characters. */
  width: number;
  numeric: boolean;
}

/** Keeps one request under way, always for what is in view now, so fast scrolling leaves no queue. */
class RowStore {
  readonly rows = new Map<number, Row>();
  readonly columns = new Map<string, Column>();
  hasThumbnails = false;
  error: string | undefined;
  private visible = { begin: 0, end: 0 };
  private busy = false;

  constructor(
    private readonly load: Props["load"],
    private readonly onChange: () => void,
  ) {}

  show(begin: number, end: number): void {
    this.visible = { begin, end };
    this.error = undefined;
    void this.fill();
  }

  refresh(): void {
    this.rows.clear();
    void this.fill();
  }

  private async fill(): Promise<void> {
    let { begin } = this.visible;
    while (begin < this.visible.end && this.rows.has(begin)) begin++;
    if (this.busy || begin >= this.visible.end) return;
    this.busy = true;
    const rows = await this.load(begin, Math.min(begin + PAGE, this.visible.end)).catch((error) => {
      this.error = messageOf(error);
      return [];
    });
    this.busy = false;
    rows.forEach((row, i) => this.add(begin + i, row));
    this.onChange();
    if (rows.length > 0) await this.fill();
  }

  private add(position: number, row: Row): void {
    this.rows.set(position, row);
    if (this.rows.size > MOST_KEPT) this.rows.delete(this.rows.keys().next().value!);
    for (const [key, { text, numeric = false, blank = false, thumbnail, trend }] of row.cells) {
      const known = this.columns.get(key) ?? {
        width: Math.min(key.length * 0.95, 30),
        numeric: true,
      };
      const width = Math.min(text.length * 0.9, trend ? 20 : 36) + (thumbnail || trend ? 9 : 0);
      this.columns.set(key, {
        width: Math.max(known.width, width),
        numeric: known.numeric && (numeric || blank),
      });
      this.hasThumbnails ||= thumbnail !== undefined;
    }
  }
}

function CellView({ cell, numeric }: { cell: Cell | undefined; numeric: boolean }): JSX.Element {
  const side = numeric ? "numeric" : "";
  if (!cell) return <div role="gridcell" class={`absent ${side}`} aria-label="absent" />;
  return (
    <div role="gridcell" class={cell.described ? `muted ${side}` : side}>
      {cell.thumbnail && <Pixels class="thumbnail" image={cell.thumbnail} />}
      {cell.trend && <Line values={cell.trend} />}
      <bdi>{cell.text}</bdi>
    </div>
  );
}

interface Props {
  label: string;
  count: number;
  /** The largest number that a row may have. */
  highest: number;
  load: (begin: number, end: number) => Promise<Row[]>;
  /** The rows are fetched again when this changes. */
  version?: unknown;
  selection: Selection;
  onSelect: (selection: Selection) => void;
  /** Only columns with this in their names are shown. */
  search?: string;
  onColumns?: (keys: string[]) => void;
  mostRows?: number;
}

export function RowTable({
  load,
  version,
  highest,
  search = "",
  onColumns,
  ...grid
}: Props): JSX.Element {
  const [, redraw] = useState({});
  const store = useMemo(() => new RowStore(load, () => redraw({})), []);
  useEffect(() => store.refresh(), [version]);
  const keys = useMemo(() => {
    const isPicture = (key: string): number =>
      Number([...store.rows.values()].some((row) => row.cells.get(key)?.thumbnail));
    const pictures = new Set([...store.columns.keys()].filter(isPicture));
    return [...pictures, ...[...store.columns.keys()].filter((key) => !pictures.has(key)).sort()];
  }, [store.columns.size]);
  useEffect(() => onColumns?.(keys), [keys]);

  const shown = keys.filter((key) => isFound(key, search)).slice(0, MOST_COLUMNS);
  const columns = shown.map((key) => {
    const { width, numeric } = store.columns.get(key)!;
    const least = `calc(${clamp(width, 4, 46)}ch + 24px)`;
    return {
      title: <bdi title={nameOf(key)}>{nameOf(key)}</bdi>,
      width: shown.length === 1 ? "minmax(0, 1fr)" : least,
      class: numeric ? "numeric" : "",
    };
  });
  const row = (position: number): { cells: JSX.Element; class?: string } => {
    const found = store.rows.get(position);
    if (!found)
      return {
        cells: (
          <div role="gridcell" class="number">
            …
          </div>
        ),
      };
    const { number, problems, fault, cells } = found;
    return {
      class: fault ? "faulty" : "",
      cells: (
        <>
          <div role="rowheader" class="number">
            {problems.length > 0 && (
              <span
                class="flag"
                role="img"
                aria-label={problems.join(" ")}
                title={problems.join("\n")}
              >
                !
              </span>
            )}
            {count(number)}
          </div>
          {fault ? (
            <div role="gridcell" class="across">
              <bdi>{fault}</bdi>
            </div>
          ) : (
            shown.map((key) => (
              <CellView key={key} cell={cells.get(key)} numeric={store.columns.get(key)!.numeric} />
            ))
          )}
        </>
      ),
    };
  };
  return (
    <>
      <Failure error={store.error} />
      <VirtualGrid
        {...grid}
        rowHeight={store.hasThumbnails ? 52 : 30}
        columns={[
          { title: "#", width: `calc(${count(highest).length}ch + 42px)`, class: "number" },
          ...columns,
        ]}
        row={row}
        onVisible={(begin, end) => store.show(begin, end)}
      />
    </>
  );
}

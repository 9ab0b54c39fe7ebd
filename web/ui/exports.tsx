// Exports, which go on side by side and outlive the data set's view, and say how each has ended.

import { EXPORT_FORMATS, type ExportFormat } from "../inspect/index.js";
import { proxy } from "comlink";
import type { JSX } from "preact";
import { useRef, useState } from "preact/hooks";
import { count, messageOf, plural } from "../shared/format.js";
import { Notice, Progress } from "./controls.js";
import { save } from "./handing-over.js";
import type { Session } from "./session.js";

export interface ExportJob {
  /** Every intact record, those that are shown, or some positions of the table. */
  scope: "all" | "shown" | [begin: number, end: number];
  format: ExportFormat;
  /** The file's name, without an ending. */
  stem: string;
}

export function useExports(): {
  notices: JSX.Element[];
  start: (session: Session, job: ExportJob) => void;
} {
  const [notices, setNotices] = useState(new Map<number, JSX.Element>());
  const started = useRef(0);

  const start = (session: Session, { scope, format, stem }: ExportJob): void => {
    const number = started.current++;
    const name = `${stem}.${EXPORT_FORMATS[format]}`;
    const show = (notice?: JSX.Element): void =>
      setNotices((before) => {
        const all = new Map(before);
        if (notice) all.set(number, notice);
        else all.delete(number);
        return all;
      });
    const end = (tone: "error" | "warning", text?: string): void => {
      session.release();
      show(
        text ? (
          <Notice key={number} tone={tone} onClose={() => show()}>
            <bdi>{text}</bdi>
          </Notice>
        ) : undefined,
      );
    };
    const run = async (skips: boolean): Promise<void> => {
      let isRunning = true;
      const onProgress = (share?: number): unknown =>
        isRunning &&
        show(
          <Notice key={number} tone="plain">
            <Progress
              label={`Saving ${name}`}
              share={share}
              onCancel={() => void session.reader.cancel(number)}
            />
          </Notice>,
        );
      const askFirst = (event: Event): void => event.preventDefault();
      addEventListener("beforeunload", askFirst);
      onProgress();
      try {
        const result = await session.reader
          .export(number, scope, format, skips, proxy(onProgress))
          .finally(() => {
            isRunning = false;
            removeEventListener("beforeunload", askFirst);
          });
        if ("row" in result) {
          return show(
            <Notice key={number} tone="error" onClose={() => end("error")}>
              <bdi>{`${name} was not saved. Record ${count(result.row)}: ${result.reason}`}</bdi>
              <button onClick={() => void run(true)}>Skip such records</button>
            </Notice>,
          );
        }
        const saved = result.isPartial ? `${stem}.partial.${EXPORT_FORMATS[format]}` : name;
        save(result.file, saved);
        const remarks = [
          ...(result.isPartial
            ? ["it is partial, since indexing or the filter did not reach the end"]
            : []),
          ...(result.skipped > 0 ? [`${plural(result.skipped, "record")} left out`] : []),
          // That is what a repaired copy is for.
          ...(result.damaged > 0 && scope !== "all"
            ? [`${plural(result.damaged, "damaged row")} left out`]
            : []),
          ...result.warnings,
        ];
        end("warning", remarks.length > 0 ? `Saved ${saved}: ${remarks.join("; ")}.` : undefined);
      } catch (error) {
        end(
          "error",
          (error as Error).name === "AbortError"
            ? undefined
            : `${name} was not saved. ${messageOf(error)}`,
        );
      }
    };
    session.hold();
    void run(false);
  };
  return { notices: [...notices.values()], start };
}

export function ExportMenu(props: {
  stem: string;
  formats: ExportFormat[];
  /** How many rows a filter lets through. */
  matching: number | undefined;
  /** Positions of the table. */
  selected: [begin: number, end: number];
  disabled: boolean;
  onExport: (job: ExportJob) => void;
}): JSX.Element {
  const { matching, selected } = props;
  const size = selected[1] - selected[0];
  const [choice, setChoice] = useState<[size: number, isSelection: boolean]>();
  const isSelection = choice?.[0] === size ? choice[1] : size > 1;
  const stem = `${props.stem}.${isSelection || matching !== undefined ? "selection" : "all"}`;
  return (
    <div class="joined export" role="group" aria-label="Export">
      <select
        aria-label="Records to export"
        value={isSelection ? "selected" : "all"}
        onChange={(event) => setChoice([size, event.currentTarget.value === "selected"])}
      >
        <option value="all">
          Export {matching === undefined ? "all" : `${count(matching)} matching`}
        </option>
        <option value="selected">Export {count(size)} selected</option>
      </select>
      {props.formats.map((format) => (
        <button
          key={format}
          disabled={props.disabled}
          onClick={() => props.onExport({ scope: isSelection ? selected : "shown", format, stem })}
        >
          {format}
        </button>
      ))}
    </div>
  );
}

// The files that are open: how indexing them goes, and their records, decoded.

import {
  MessageReader,
  type Opening,
  openRequest,
  type Pairing,
  type Request,
  RowIndex,
} from "../inspect/index.js";
import type { Damage, Progress, Warning } from "tensorwire";
import { messageOf } from "../shared/format.js";
import type { Address, Status } from "../shared/model.js";
import { type Decoded, decodeRecord, noting, stepOf } from "./record.js";

const DAMAGE_LISTED = 100;
const REPORT_MILLISECONDS = 100;

export class Dataset {
  readonly messages: MessageReader;
  pairing: Pairing | undefined;
  private last: { row: number; record: Promise<[Decoded, size: number] | Damage> } | undefined;

  private constructor(
    readonly opening: Opening,
    readonly index: RowIndex,
    readonly stopIndexing: () => void,
  ) {
    this.messages = new MessageReader(index);
  }

  static async open(request: Request, report: (status: Status) => void): Promise<Dataset> {
    const opening = await openRequest(request);
    const indexing = new AbortController();
    const state = {
      bytes: 0,
      totalBytes: undefined,
      indexing: "running",
      failure: undefined,
    } as Status;
    let [reported, isReady] = [-Infinity, false];
    let later: ReturnType<typeof setTimeout> | undefined;
    const update = (): void => {
      clearTimeout(later);
      later = undefined;
      if (isReady) report({ ...dataset.status(), ...state });
      reported = performance.now();
    };
    const onProgress = ({ bytes, totalBytes }: Progress): void => {
      Object.assign(state, { bytes, totalBytes });
      if (performance.now() - reported > REPORT_MILLISECONDS) update();
      // A download may stall here, and the rows so far are to be shown all the same.
      if (state.indexing === "running") later ??= setTimeout(update, REPORT_MILLISECONDS);
    };
    const onWarning = ({ message }: Warning): void => void opening.warnings.push(message);
    const watch = { signal: indexing.signal, onProgress, onWarning };
    const index = await RowIndex.open(opening.inputs, watch);
    const dataset = new Dataset(opening, index, () => indexing.abort());
    if (opening.protos.length > 0)
      await dataset.messages
        .addProtos(opening.protos)
        .catch((error) => opening.warnings.push(messageOf(error)));
    else await dataset.messages.choose(index.message);
    isReady = true;
    if (state.bytes > 0) later ??= setTimeout(update, REPORT_MILLISECONDS);
    void index.records.indexed
      .then(
        () => (state.indexing = "done"),
        (error) =>
          Object.assign(state, {
            indexing: "stopped",
            failure: indexing.signal.aborted ? undefined : messageOf(error),
          }),
      )
      .then(update);
    return dataset;
  }

  private status(): Omit<Status, "bytes" | "totalBytes" | "indexing" | "failure"> {
    const { inputs, skipped, splits, warnings, notes, converted } = this.opening;
    const { payload, message, records, damage, length } = this.index;
    return {
      names: inputs.map(({ name }) => name!),
      ...{ skipped, splits, warnings, notes, converted, payload },
      known: message,
      compression: records.compression,
      records: records.length,
      rows: length,
      damageCount: damage.length,
      damage: damage.slice(0, DAMAGE_LISTED).map((found) => this.named(found)),
    };
  }

  /** Only among several files is the name worth its room. */
  private named<T extends Damage>(found: T): T {
    return this.opening.inputs.length > 1 ? found : { ...found, file: undefined };
  }

  /** Call it when the way to decode records changes. */
  forget(): void {
    this.last = undefined;
  }

  /** The table, the detail pane and its parts ask for the same record one after another. */
  at(row: number): Promise<[Decoded, size: number] | Damage> {
    if (this.last?.row !== row) {
      this.last = { row, record: this.decode(row) };
      this.last.record.catch(() => this.forget());
    }
    return this.last.record;
  }

  async decoded({ row, step }: Address): Promise<Decoded> {
    const found = await this.at(row);
    if (!Array.isArray(found)) throw new Error(`Record ${row} is damaged.`);
    return step === undefined ? found[0] : stepOf(found[0], step);
  }

  private async decode(row: number): Promise<[Decoded, size: number] | Damage> {
    const bytes = await this.index.at(row);
    if (!(bytes instanceof Uint8Array)) return this.named(bytes);
    const isExample = this.index.payload.endsWith("Example") && this.messages.name === undefined;
    const record = await decodeRecord(bytes, isExample, this.opening.declared, this.pairing);
    if (!isExample && record.tensors.size === 0)
      await noting(record, async () => (record.message = await this.messages.valueOf(bytes)));
    return [record, bytes.length];
  }
}

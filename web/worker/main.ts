// The worker that reads one data set. The page starts another for the next.

import { expose } from "comlink";
import {
  decodeRaw,
  type DType,
  inferSchema,
  init,
  parsingSnippet,
  readJsonLines,
  readRecords,
  type SourceOptions,
  type SparseTensor,
} from "tensorwire";
import { clipped, damageText, featureKey, listKey, size } from "../shared/format.js";
import type {
  Address,
  Content,
  Detail,
  Filter,
  Layout,
  Overview,
  Row,
  Status,
  TensorModel,
} from "../shared/model.js";
import { contentOf } from "./content.js";
import { Dataset, type Origin, SKIPPING } from "./dataset.js";
import { detailOf } from "./detail.js";
import { type ExportFormat, exportRecords } from "./export.js";
import { findRows } from "./filter.js";
import { imageOfPixels } from "./images.js";
import { pastedFile } from "./loose-bytes.js";
import { tensorTreeOf, treeOf } from "./outline.js";
import { overviewOf } from "./overview.js";
import { type Decoded, decodeRecord, stepCount, stepOf } from "./record.js";
import { rowOf } from "./rows.js";
import { modelOf, stackedModel, storedModel } from "./tensors.js";

export type Job = "filter" | "overview" | "query" | "export";
/** A share from 0 to 1, if the size is known, and how many rows the filter has found. */
export type OnProgress = (share: number | undefined, found: number) => void;

const QUERY = { lines: 200, lineLength: 4000 };
const NAMED_BYTES = 2 ** 27;
const SNIPPET_RECORDS = 100_000;

class Inspection {
  private dataset!: Dataset;
  /** The rows that the filter lets through. A position in the table is a position in these. */
  private matches: number[] | undefined;
  private readonly jobs = new Map<Job, AbortController>();
  private last: { row: number; record: Decoded } | undefined;

  async open(
    origins: Origin[] | { pasted: string },
    salvage: boolean,
    report: (status: Status) => void,
  ): Promise<void> {
    await init();
    const sources = "pasted" in origins ? [await pastedFile(origins.pasted)] : origins;
    this.dataset = await Dataset.open(sources, salvage, report);
  }

  cancel(job: Job | "index"): void {
    if (job === "index") this.dataset.stopIndexing();
    else this.jobs.get(job)?.abort();
  }

  async rows(begin: number, end: number): Promise<Row[]> {
    const rows: Row[] = [];
    for (const number of this.numbers(begin, end)) {
      const found = await this.dataset.at(number);
      rows.push(
        found instanceof Uint8Array
          ? await rowOf(number, this.decode(number, found))
          : { number, cells: new Map(), problems: [], fault: damageText(found) },
      );
    }
    return rows;
  }

  async steps(row: number, begin: number, end: number): Promise<Row[]> {
    const record = await this.decoded({ row });
    return Promise.all(
      Array.from({ length: end - begin }, (_, i) => rowOf(begin + i, stepOf(record, begin + i))),
    );
  }

  /** Undefined if the table has no such position. */
  async detailAt(position: number): Promise<Detail | undefined> {
    const [row] = this.numbers(position, position + 1);
    return row === undefined ? undefined : this.detail({ row });
  }

  async detail(address: Address): Promise<Detail> {
    const { row } = address;
    const found = await this.dataset.at(row);
    if (!(found instanceof Uint8Array))
      return { row, summary: "damaged", damage: found, problems: [], features: [], steps: 0 };
    const record = await this.decoded(address);
    return {
      row,
      summary: size(found.length),
      ...(await detailOf(record)),
      steps: stepCount(record),
    };
  }

  async content(address: Address, name: string, index: number): Promise<Content> {
    const { features } = await this.decoded(address);
    return contentOf((features[name] as Uint8Array[])[index]!.slice(), name, features);
  }

  async tensor(address: Address, key: string, member: number): Promise<TensorModel> {
    const record = await this.decoded(address);
    return storedModel(record, record.tensors.get(key)!, member);
  }

  /** The sparse tensors under `key` in so many rows from `row` on, as one batch. */
  async stack(row: number, key: string, rows: number): Promise<TensorModel> {
    const members: SparseTensor[] = [];
    let shapeInferred = false;
    for (let at = row; at < Math.min(row + rows, this.dataset.rowCount); at++) {
      const stored = (await this.decoded({ row: at })).tensors.get(key);
      if (!stored?.sparse.length) throw new Error(`Record ${at} does not have this sparse tensor.`);
      for (const member of stored.sparse) members.push(member);
      shapeInferred ||= stored.shapeInferred;
    }
    return stackedModel(members, shapeInferred);
  }

  async reinterpret(bytes: Uint8Array, layout: Layout): Promise<TensorModel | ImageBitmap> {
    const tensor = decodeRaw(
      bytes,
      layout.dtype as Exclude<DType, "string" | "variant">,
      layout.shape,
    );
    return (tensor.shape.length === 3 && (await imageOfPixels(bytes, tensor))) || modelOf(tensor);
  }

  tree(bytes: Uint8Array, isTensor: boolean): ReturnType<typeof treeOf> {
    return isTensor ? tensorTreeOf(bytes) : treeOf(bytes);
  }

  /** Resolves to how many rows match. Without a filter, all are shown again. */
  async filter(filter: Filter | undefined, onProgress: OnProgress): Promise<number> {
    const watch = this.begin("filter", onProgress);
    const matches: number[] = [];
    this.matches = filter && matches;
    if (filter) await findRows(this.dataset, filter, matches, watch);
    return matches.length;
  }

  overview(onProgress: OnProgress): Promise<Overview> {
    return overviewOf(this.dataset, this.begin("overview", onProgress));
  }

  async query(select: string, onProgress: OnProgress): Promise<{ lines: string[]; more: boolean }> {
    const lines: string[] = [];
    const options = { ...SKIPPING, ...this.begin("query", onProgress), select };
    for await (const chunk of readJsonLines(this.dataset.sources, options)) {
      for (const line of new TextDecoder().decode(chunk).split("\n").slice(0, -1)) {
        if (lines.length === QUERY.lines) return { lines, more: true };
        lines.push(clipped(line, QUERY.lineLength));
      }
    }
    return { lines, more: false };
  }

  /** The keys of the columns of the first records, shown or not. */
  async keys(): Promise<string[]> {
    const { sources, status } = this.dataset;
    const limit = Math.ceil((NAMED_BYTES * status.records) / Math.max(status.bytes, 1));
    const { features, featureLists } = await inferSchema(sources, { ...SKIPPING, limit });
    return [
      ...features.map(({ name }) => featureKey(name)),
      ...featureLists.map(({ name }) => listKey(name)),
    ];
  }

  async snippet(language: "js" | "python"): Promise<{ code: string; records: number }> {
    const schema = await inferSchema(this.dataset.sources, { ...SKIPPING, limit: SNIPPET_RECORDS });
    return { code: parsingSnippet(schema, language), records: schema.records };
  }

  /** The intact records at those positions of the table, or else all those of the files. */
  export(
    range: [begin: number, end: number] | undefined,
    format: ExportFormat,
    onProgress: OnProgress,
  ): Promise<Blob> {
    const watch = this.begin("export", onProgress);
    const { sources, status } = this.dataset;
    const records = range
      ? this.records(...range, watch)
      : readRecords(sources, { ...SKIPPING, ...watch });
    return exportRecords(records, format, status.payload);
  }

  private async *records(
    begin: number,
    end: number,
    { signal }: SourceOptions,
  ): AsyncGenerator<Uint8Array> {
    for (const number of this.numbers(begin, end)) {
      signal?.throwIfAborted();
      const found = await this.dataset.at(number);
      if (found instanceof Uint8Array) yield found;
    }
  }

  private numbers(begin: number, end: number): number[] {
    const length = Math.min(end, this.dataset.rowCount) - begin;
    return this.matches?.slice(begin, end) ?? Array.from({ length }, (_, i) => begin + i);
  }

  private async decoded({ row, step }: Address): Promise<Decoded> {
    const found = await this.dataset.at(row);
    if (!(found instanceof Uint8Array)) throw new Error(`Record ${row} is damaged.`);
    const record = this.decode(row, found);
    return step === undefined ? record : stepOf(record, step);
  }

  /** The table, the detail pane and its parts ask for the same record one after another. */
  private decode(row: number, bytes: Uint8Array): Decoded {
    if (this.last?.row !== row)
      this.last = { row, record: decodeRecord(bytes, this.dataset.status.payload) };
    return this.last.record;
  }

  /** Ends the last job of its kind. */
  private begin(job: Job, report: OnProgress): SourceOptions {
    this.cancel(job);
    const controller = new AbortController();
    this.jobs.set(job, controller);
    return {
      signal: controller.signal,
      onProgress: ({ bytes, totalBytes }) =>
        report(totalBytes && bytes / totalBytes, this.matches?.length ?? 0),
    };
  }
}

export type { Inspection };

expose(new Inspection());

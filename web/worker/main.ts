// The worker that reads one data set. The page starts another for the next.

import {
  Analysis,
  comparisonWith,
  draftOfRecord,
  draftOfTensor,
  type Exported,
  type ExportFormat,
  exportRows,
  type Language,
  type LoggedMedia,
  type Logs,
  mediaAt,
  type Pairing,
  type Picked,
  pickedInputs,
  readLogs,
  type Request,
  type RowFinding,
  SKIPPING,
  Subset,
  tensorFile,
  type TensorFormat,
  type Watch,
  WHOLE,
} from "../inspect/index.js";
import { asSource } from "#internal";
import { expose } from "comlink";
import { decodeRaw, type DType, init, parsingSnippet, readJsonLines } from "tensorwire";
import { clipped, damageText, featureKey, listKey, size } from "../shared/format.js";
import { BUILT } from "../shared/model.js";
import type {
  Address,
  Built,
  Columns,
  Draft,
  Content,
  Detail,
  Filter,
  Layout,
  Naming,
  Overview,
  Row,
  ShownTensor,
  Status,
  TensorBytes,
  TensorModel,
  TensorRequest,
  Tile,
  TileChoice,
} from "../shared/model.js";

import { isMask } from "./annotations.js";
import { build } from "./building.js";
import {
  chosenBytes,
  chosenCode,
  chosenTensor,
  editedTensor,
  type Origin,
} from "./chosen-tensor.js";
import { contentOf } from "./content.js";
import { Dataset } from "./dataset.js";
import { detailOf } from "./detail.js";
import { imageOfPixels } from "./images.js";
import { type Decoded, stepCount, stepOf } from "./record.js";
import { rowOf, tileOf } from "./rows.js";
import { modelOf } from "./tensors.js";

/** Starting a job ends the last of its name. Each export has a number of its own. */
export type Job =
  "filter" | "overview" | "findings" | "sizes" | "compare" | "query" | "logs" | number;
/** A share from 0 to 1, if the size is known, and how many rows are shown. */
export type OnProgress = (share: number | undefined, found: number) => void;

const QUERY = { lines: 200, lineLength: 4000 };
const NAMED = { bytes: 2 ** 27, records: 100_000 };

class Inspection {
  private dataset!: Dataset;
  private analysis!: Analysis;
  private built: Decoded | undefined;
  private readonly jobs = new Map<Job, AbortController>();
  private readonly exports = new Map<number, Subset>();

  /** Call it first. Without the module's bytes, it fetches them. */
  prepare(module: Uint8Array | undefined): Promise<void> {
    return init(module);
  }

  async open(request: Request, report: (status: Status) => void): Promise<void> {
    this.dataset = await Dataset.open(request, report);
    this.analysis = new Analysis(this.dataset.index);
  }

  cancel(job: Job | "index"): void {
    if (job === "index") this.dataset.stopIndexing();
    else this.jobs.get(job)?.abort();
  }

  /** Adds `.proto` files, or chooses a message by its name; or only asks. */
  async naming(change?: Picked[] | { name: string | undefined }): Promise<Naming> {
    const { messages } = this.dataset;
    if (change)
      await (Array.isArray(change)
        ? messages.addProtos(await pickedInputs(change))
        : messages.choose(change.name));
    if (change) this.dataset.forget();
    return {
      name: messages.name,
      choices: messages.choices,
      hasProtos: messages.protos.length > 0,
    };
  }

  pair(pairing: Pairing | undefined): void {
    this.dataset.pairing = pairing;
    this.dataset.forget();
  }

  /** The position of the row among those that are shown, or else of the next. */
  find(row: number): { position: number; isShown: boolean } {
    const { shown } = this.analysis;
    return { position: shown.positionOf(row), isShown: shown.has(row) };
  }

  rows(begin: number, end: number): Promise<Row[]> {
    return this.each(begin, end, rowOf, (number, fault) => ({
      number,
      cells: new Map(),
      problems: [],
      fault,
    }));
  }

  tiles(begin: number, end: number, choice: TileChoice, side: number): Promise<Tile[]> {
    const damaged = (number: number, fault: string): Tile => ({
      number,
      picture: undefined,
      boxes: [],
      caption: "damaged",
      problems: [fault],
    });
    return this.each(begin, end, (number, record) => tileOf(number, record, choice, side), damaged);
  }

  async steps(row: number, begin: number, end: number): Promise<Row[]> {
    const record = await this.dataset.decoded({ row });
    return Promise.all(
      Array.from({ length: end - begin }, async (_, i) =>
        rowOf(begin + i, await stepOf(record, begin + i)),
      ),
    );
  }

  /** Undefined if the table has no such position. */
  async detailAt(position: number): Promise<Detail | undefined> {
    const [row] = this.analysis.shown.slice(position, position + 1);
    return row === undefined ? undefined : this.detail({ row });
  }

  async detail(address: Address): Promise<Detail> {
    const { row } = address;
    const found = await this.dataset.at(row);
    if (!Array.isArray(found))
      return {
        row,
        summary: "damaged",
        damage: found,
        problems: [],
        features: [],
        lists: [],
        steps: 0,
      };
    const record = await this.dataset.decoded(address);
    const isExample =
      this.dataset.index.payload.endsWith("Example") && record.message === undefined;
    return {
      row,
      isExample,
      summary: size(found[1]),
      ...(await detailOf(record)),
      steps: stepCount(record),
    };
  }

  async content(address: Address, name: string, index: number): Promise<Content> {
    const record = await this.dataset.decoded(address);
    return contentOf((record.features[name] as Uint8Array[])[index]!.slice(), name, record);
  }

  contentOf(bytes: Uint8Array): Promise<Content> {
    return contentOf(bytes);
  }

  async tensor(request: TensorRequest): Promise<ShownTensor> {
    return chosenTensor(await this.originOf(request), request);
  }

  /** Fails if its edits cannot be made. */
  async checkTensor(request: TensorRequest): Promise<void> {
    await editedTensor(await this.originOf(request), request);
  }

  async tensorBytes(request: TensorRequest): Promise<TensorBytes> {
    return chosenBytes(await this.originOf(request), request);
  }

  async tensorCode(request: TensorRequest, language: Language): Promise<string> {
    return chosenCode(await this.originOf(request), request, language);
  }

  async tensorFile(request: TensorRequest, format: TensorFormat): Promise<Blob> {
    return tensorFile(await editedTensor(await this.originOf(request), request), format);
  }

  async tensorDraft(request: TensorRequest): Promise<Draft> {
    return draftOfTensor(modelOf(await editedTensor(await this.originOf(request), request)));
  }

  async recordDraft(row: number): Promise<Draft> {
    return draftOfRecord((await this.dataset.index.at(row)) as Uint8Array);
  }

  async build(draft: Draft): Promise<Built> {
    const [built, record = this.built] = await build(draft);
    this.built = record;
    return built;
  }

  async snippet(language: Language): Promise<{ code: string; records: number }> {
    const schema = await this.analysis.schema({}, NAMED.records);
    return { code: parsingSnippet(schema, language), records: schema.records };
  }

  async reinterpret(bytes: Uint8Array, layout: Layout): Promise<TensorModel | ImageBitmap> {
    const tensor = decodeRaw(
      bytes,
      layout.dtype as Exclude<DType, "string" | "variant">,
      layout.shape,
    );
    return (tensor.shape.length === 3 && (await imageOfPixels(bytes, tensor))) || modelOf(tensor);
  }

  /** Those of the first records, for the filter to complete and the gallery to offer. `meanSize` is that of a record. */
  async columns(meanSize: number): Promise<Columns> {
    if (!this.dataset.index.hasFeatures)
      return { keys: [featureKey(WHOLE)], pictures: [], hasMedia: false };
    const limit = Math.ceil(NAMED.bytes / Math.max(meanSize, 1));
    const { features, featureLists, tensors } = await this.analysis.schema({}, limit);
    const all = [
      ...features.map((one) => ({ ...one, key: featureKey(one.name) })),
      ...featureLists.map((one) => ({ ...one, key: listKey(one.name) })),
    ];
    const images = all.filter(
      ({ name, imageFormats }) => Object.keys(imageFormats).length > 0 && !isMask(name),
    );
    const drawn = tensors.flatMap(({ features: [name], form, inFeatureLists }) =>
      name === undefined || form === "raw" ? [] : (inFeatureLists ? listKey : featureKey)(name),
    );
    return {
      keys: all.map(({ key }) => key),
      pictures: [...images.map(({ key }) => key), ...drawn],
      hasMedia: images.length > 0,
    };
  }

  async filter(
    filter: Filter,
    onProgress: OnProgress,
  ): Promise<{ found: number; isPartial: boolean; warnings: string[] }> {
    const warnings: string[] = [];
    const watch: Watch = {
      ...this.begin("filter", onProgress),
      onWarning: ({ code, message }) => code !== "NOTE" && warnings.push(message),
    };
    const running = this.analysis.apply(filter, watch);
    const { shown } = this.analysis;
    await running.catch((error: unknown) => {
      if (!watch.signal!.aborted) throw error;
    });
    return { found: shown.length, isPartial: shown.isPartial, warnings };
  }

  overview(onProgress: OnProgress): Promise<Overview> {
    return this.analysis.overview(this.begin("overview", onProgress));
  }

  findings(onProgress: OnProgress): Promise<RowFinding[]> {
    return this.analysis.findings(this.begin("findings", onProgress));
  }

  /** Each feature's share of the bytes. */
  async sizes(onProgress: OnProgress): Promise<Map<string, number>> {
    const { features, featureLists, bytes } = await this.analysis.schema(
      this.begin("sizes", onProgress),
    );
    return new Map([...features, ...featureLists].map((one) => [one.name, one.bytes / bytes]));
  }

  async compare(files: Picked[] | undefined, onProgress: OnProgress): Promise<void> {
    this.analysis.other = undefined;
    if (files) this.analysis.other = await comparisonWith(files, this.begin("compare", onProgress));
  }

  logs(onProgress: OnProgress): Promise<Logs> {
    return readLogs(this.dataset.index, this.begin("logs", onProgress));
  }

  async logged(
    media: Pick<LoggedMedia, "tag" | "type">,
    row: number,
  ): Promise<(Content | string)[]> {
    const found = await mediaAt((await this.dataset.index.at(row)) as Uint8Array, media);
    return Promise.all(
      found.map(async (value) => (typeof value === "string" ? value : contentOf(value))),
    );
  }

  async query(select: string, onProgress: OnProgress): Promise<{ lines: string[]; more: boolean }> {
    const lines: string[] = [];
    const options = { ...SKIPPING, ...this.begin("query", onProgress), select };
    for await (const chunk of readJsonLines(asSource(this.dataset.index.inputs), options)) {
      for (const line of new TextDecoder().decode(chunk).split("\n").slice(0, -1)) {
        if (lines.length === QUERY.lines) return { lines, more: true };
        lines.push(clipped(line, QUERY.lineLength));
      }
    }
    return { lines, more: false };
  }

  /** `scope` is every record, those that are shown, or some positions of them. Another try of a job has the rows of its first. */
  async export(
    job: number,
    scope: "all" | "shown" | [number, number],
    format: ExportFormat,
    skips: boolean,
    onProgress: OnProgress,
  ): Promise<Exported> {
    const { index, messages } = this.dataset;
    const { shown } = this.analysis;
    const subset =
      this.exports.get(job) ??
      (scope === "shown"
        ? shown
        : new Subset(index, scope === "all" ? undefined : shown.slice(...scope)));
    const result = await exportRows(subset, format, {
      ...this.begin(job, onProgress),
      skips,
      messages,
    });
    if ("row" in result) this.exports.set(job, subset);
    return result;
  }

  private async originOf({ address }: TensorRequest): Promise<Origin> {
    const { dataset, analysis } = this;
    const record = address.row === BUILT.row ? this.built! : await dataset.decoded(address);
    return { record, dataset, shown: analysis?.shown };
  }

  /** Records are read one after another, and their pictures decoded side by side. */
  private async each<T>(
    begin: number,
    end: number,
    show: (row: number, record: Decoded) => Promise<T>,
    damaged: (row: number, fault: string) => T,
  ): Promise<T[]> {
    return Promise.all(
      this.analysis.shown.slice(begin, end).map(async (row) => {
        const found = await this.dataset.at(row);
        return Array.isArray(found) ? show(row, found[0]) : damaged(row, damageText(found));
      }),
    );
  }

  private begin(job: Job, report: OnProgress): Watch {
    this.cancel(job);
    const controller = new AbortController();
    this.jobs.set(job, controller);
    return {
      signal: controller.signal,
      onProgress: ({ bytes, totalBytes }) =>
        report(totalBytes && bytes / totalBytes, this.analysis.shown.length),
    };
  }
}

export type { Inspection };

expose(new Inspection());

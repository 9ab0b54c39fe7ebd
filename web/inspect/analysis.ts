// The passes over a whole data set: filters, statistics and checks.

import { asSource } from "#internal";
import {
  computeStats,
  countRecords,
  type FeatureStatistics,
  inferSchema,
  type Schema,
} from "tensorwire";
import { type Bar, barsOf } from "./bars.js";
import { both, isNull } from "./conditions.js";
import {
  type Comparison,
  type FindingKey,
  findingsOf,
  type RowFinding,
  rowsWith,
} from "./overview.js";
import { type RowIndex, SKIPPING } from "./row-index.js";
import { Subset, type Watch } from "./subset.js";

/** What chooses the rows that are shown. */
export interface Filter {
  where: string;
  /** With the expression under which it was found. */
  finding?: { key: FindingKey; where: string } | undefined;
}

export interface FeatureOverview {
  isList: boolean;
  figures: FeatureStatistics;
  bars: Bar[];
  /** How many records `is null` holds for. */
  missing: number;
  /** The same feature in the data set that is laid over this one. */
  other: FeatureStatistics | undefined;
}

export interface Overview {
  records: number;
  /** Indexing or the filter was cut short. */
  isPartial: boolean;
  features: FeatureOverview[];
  other: { name: string; records: number; warnings: string[] } | undefined;
}

/** Enough for ImageNet's classes. */
const MOST_COUNTED_VALUES = 1001;

export class Analysis {
  shown: Subset;
  other: Comparison | undefined;
  /** The rows that pass the last expression to have been checked, and what was found in them. */
  private checked: { key: [string, unknown]; subset: Subset; findings: RowFinding[] } | undefined;
  private searched: Promise<unknown> = Promise.resolve();
  private filter: Filter = { where: "" };

  constructor(private readonly index: RowIndex) {
    this.shown = new Subset(index);
  }

  /** `shown` changes at once, and grows until this resolves. */
  apply(filter: Filter, watch: Watch): Promise<void> {
    const { where, finding } = (this.filter = filter);
    const shown = (this.shown = new Subset(
      this.index,
      where || finding ? [] : undefined,
      finding ? undefined : where || undefined,
    ));
    const search = async (): Promise<void> => {
      if (!finding) return where ? shown.search(where, new Subset(this.index), watch) : undefined;
      shown.isPartial = true;
      const { subset, findings } = await this.check(finding.where, watch);
      const rows = await rowsWith(finding.key, findings, await subset.pass(), this.other, watch);
      if (where !== finding.where && where)
        return shown.search(where, new Subset(this.index, rows), watch);
      for (const row of rows) shown.rows!.push(row);
      shown.isPartial = subset.isPartial;
    };
    const running = search();
    this.searched = running.catch(() => undefined);
    return running;
  }

  /** While the rows of one finding are shown, there is only that one, and it counts those rows. */
  async findings(watch: Watch): Promise<RowFinding[]> {
    await this.searched;
    const { shown, filter } = this;
    const { findings } = await this.check(filter.finding?.where ?? filter.where, watch);
    if (!filter.finding) return findings;
    return findings
      .filter(({ key }) => JSON.stringify(key) === JSON.stringify(filter.finding!.key))
      .map((one) => ({ ...one, count: shown.length, rows: shown.slice(0, one.rows.length) }));
  }

  async overview(watch: Watch): Promise<Overview> {
    await this.searched;
    const { shown, other } = this;
    const { inputs, options } = await shown.pass();
    const { records, features, featureLists } = await computeStats(asSource(inputs), {
      ...options,
      ...watch,
      top: MOST_COUNTED_VALUES,
    });
    // The statistics of a feature list count steps, so its records with no values take a pass.
    const missing = new Map<FeatureStatistics, number>();
    for (const one of featureLists.filter(
      ({ steps, empty, kindless }) => steps?.min === 0 || empty + kindless > 0,
    )) {
      const where = both(options.where ?? "", isNull(one.name));
      missing.set(
        one,
        await countRecords(asSource(inputs), { ...options, signal: watch.signal, where }),
      );
    }
    const describe = (isList: boolean) => {
      const theirs = new Map(
        other?.statistics[isList ? "featureLists" : "features"].map((one) => [one.name, one]),
      );
      return (figures: FeatureStatistics): FeatureOverview => ({
        isList,
        figures,
        bars: barsOf(figures, theirs.get(figures.name)),
        missing: missing.get(figures) ?? figures.absent + figures.kindless + figures.empty,
        other: theirs.get(figures.name),
      });
    };
    return {
      records,
      isPartial: shown.isPartial || !(await this.index.settled),
      features: [...features.map(describe(false)), ...featureLists.map(describe(true))],
      other: other && {
        name: other.name,
        records: other.statistics.records,
        warnings: other.warnings,
      },
    };
  }

  /** Of the rows that are shown; with a limit, of the first in the files. */
  async schema(watch: Watch, limit?: number): Promise<Schema> {
    if (limit !== undefined)
      return inferSchema(asSource(this.index.inputs), { ...SKIPPING, ...watch, limit });
    await this.searched;
    const { inputs, options } = await this.shown.pass();
    return inferSchema(asSource(inputs), { ...options, ...watch });
  }

  private async check(where: string, watch: Watch): Promise<NonNullable<Analysis["checked"]>> {
    const { checked, other } = this;
    if (checked?.key[0] === where && checked.key[1] === other && !checked.subset.isPartial)
      return checked;
    let subset = this.shown;
    if (this.filter.finding) {
      subset = new Subset(this.index, where ? [] : undefined, where || undefined);
      if (where) await subset.search(where, new Subset(this.index), watch);
    }
    return (this.checked = {
      key: [where, other],
      subset,
      findings: await findingsOf(await subset.pass(), other, watch),
    });
  }
}

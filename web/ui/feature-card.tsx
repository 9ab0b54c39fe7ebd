// One feature's statistics. Its bars and counts add their conditions to the filter.

import { absentClasses, type Bar, isNull } from "../inspect/index.js";
import type { JSX } from "preact";
import type { FeatureStatistics, Range } from "tensorwire";
import { count, listText, numberText, percent, size } from "../shared/format.js";
import type { FeatureOverview } from "../shared/model.js";
import { Some } from "./controls.js";
import { clamp, useActions } from "./hooks.js";

const FIRST_BARS = 22;

const rangeText = <T,>({ min, max }: Range<T>, text: (value: T) => string): string =>
  min === max ? text(min) : `${text(min)} to ${text(max)}`;

/** To six digits; a mean far from zero gets more, so that it is as fine as its deviation. */
function figure(value: number, spread = value): string {
  const more = spread === 0 ? 9 : Math.ceil(Math.log10(Math.abs(value / spread))) - 1;
  return String(Number(value.toPrecision(6 + clamp(more, 0, 9))));
}

/** Those that it has. */
function figuresOf(feature: FeatureStatistics): Record<string, string | false | null | undefined> {
  const { kind, length, steps, min, max, mean, std, quantiles, images, sparse, exact } = feature;
  const value = (one: number | bigint): string =>
    kind === "float" ? numberText(Number(one)) : String(one);
  const about = exact ? "" : "about ";
  return {
    steps: steps && rangeText(steps, count),
    length: length && length.max !== 1 && rangeText(length, count),
    range: typeof mean === "number" && rangeText({ min: min!, max: max! }, value),
    mean: typeof mean === "number" && `${figure(mean, Number(std))} ± ${figure(Number(std))}`,
    median: quantiles && about + value(quantiles["0.5"]),
    distinct: feature.distinct > 0 && about + count(feature.distinct),
    "never occur": listText(absentClasses(feature), String),
    size: feature.size && rangeText(feature.size, size),
    formats:
      images &&
      Object.entries(images.formats)
        .map(([format, total]) => `${count(total)} ${format.toUpperCase()}`)
        .join(", "),
    pixels:
      images?.width && `${rangeText(images.width, count)} × ${rangeText(images.height!, count)}`,
    shape: sparse?.entries && sparse.shape.map((side) => rangeText(side, count)).join(" × "),
    entries: sparse?.entries && rangeText(sparse.entries, count),
    density: typeof sparse?.density === "number" && percent(sparse.density),
  };
}

function kindText({ kinds, images, sparse }: FeatureStatistics, isList: boolean): string {
  const all = Object.entries(kinds);
  const kind = all
    .map(([name, lists]) => (all.length > 1 ? `${name} (${count(lists)})` : name))
    .join(" and ");
  return [kind || "no kind", images && "images", sparse && "sparse tensor", isList && "by step"]
    .filter(Boolean)
    .join(" · ");
}

function Bars({ bars, values }: { bars: Bar[]; values: number }): JSX.Element {
  const { narrow } = useActions();
  const isCompared = bars.some((bar) => bar.other);
  const longest = Math.max(...bars.flatMap((bar) => [bar.count / values, bar.other?.share ?? 0]));
  const width = (share: number): { width: string } => ({ width: `${(100 * share) / longest}%` });
  return (
    <div class={isCompared ? "bars compared" : "bars"}>
      <Some items={bars} step={FIRST_BARS}>
        {({ label, condition, other, ...bar }, i) => (
          <button
            key={i}
            disabled={!condition}
            title={condition ? `Filter by ${condition}` : label}
            onClick={() => narrow(condition!)}
          >
            <bdi>{label}</bdi>
            <span class="track">
              {bar.count > 0 && <i style={width(bar.count / values)} />}
              {Boolean(other?.share) && <i class="other" style={width(other!.share)} />}
            </span>
            <span>{count(bar.count)}</span>
            {isCompared && <span>{percent(bar.count / values)}</span>}
            {isCompared && (
              <span class="theirs">
                {other ? (other.isExact ? "" : "≈") + percent(other.share) : "–"}
              </span>
            )}
          </button>
        )}
      </Some>
    </div>
  );
}

export function FeatureCard(props: {
  feature: FeatureOverview;
  records: number;
  share: number | undefined;
}): JSX.Element {
  const { narrow } = useActions();
  const { figures, isList, bars, missing, other } = props.feature;
  const { name } = figures;
  const theirs = other && figuresOf(other);
  const own = Object.entries({
    ...figuresOf(figures),
    "share of bytes": props.share !== undefined && percent(props.share),
  }).filter(([, text]) => text);
  return (
    <section class="card statistics" aria-label={name}>
      <h3>
        <bdi>{name}</bdi>{" "}
        <span class={Object.keys(figures.kinds).length > 1 ? "mixed" : "muted"}>
          {kindText(figures, isList)}
        </span>
      </h3>
      <dl>
        {missing > 0 && (
          <div>
            <dt>missing or empty</dt>
            <dd>
              <button
                class="link"
                title={`Filter by ${isNull(name)}`}
                onClick={() => narrow(isNull(name))}
              >
                {count(missing)} ({percent(missing / props.records)})
              </button>
            </dd>
          </div>
        )}
        {own.map(([title, text]) => (
          <div key={title}>
            <dt>{title}</dt>
            <dd>
              {text} {theirs?.[title] && <span class="theirs">{theirs[title]}</span>}
            </dd>
          </div>
        ))}
      </dl>
      {bars.length > 0 && <Bars bars={bars} values={figures.values} />}
    </section>
  );
}

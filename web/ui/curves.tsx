// One tag's scalars, with a curve for each run.

import type { Series } from "../inspect/index.js";
import type { JSX } from "preact";
import { useMemo, useRef, useState } from "preact/hooks";
import { count, rounded } from "../shared/format.js";
import { useSize } from "./hooks.js";

const HEIGHT = 200;
const MARGIN = { left: 56, right: 14, top: 10, bottom: 22 };

export const RUN_COLOURS = [
  "#5b6cf0",
  "#e8701a",
  "#1fa971",
  "#d6409f",
  "#1899b8",
  "#b08900",
  "#9061e0",
  "#e5484d",
];

/** The run of the opened folder itself is ".", which beside a number would look like part of it. */
export const RunName = ({ run }: { run: string }): JSX.Element | null =>
  run === "." ? null : <bdi>{run}</bdi>;

function extent(
  lists: number[][],
  keeps: (value: number) => boolean = () => true,
): [number, number] {
  let [low, high] = [Infinity, -Infinity];
  for (const list of lists)
    for (const value of list)
      if (keeps(value)) [low, high] = [Math.min(low, value), Math.max(high, value)];
  const margin = low === high ? Math.abs(low) / 2 || 1 : 0;
  return low <= high ? [low - margin, high + margin] : [1, 2];
}

/** Round numbers between the two, at least `least` apart. */
function ticks([low, high]: [number, number], least = 0): number[] {
  const power = 10 ** Math.floor(Math.log10((high - low) / 4));
  const step = Math.max(
    power * ([1, 2, 5].find((factor) => (high - low) / (power * factor) <= 5) ?? 10),
    least,
  );
  const first = Math.ceil(low / step);
  return Array.from(
    { length: Math.min(Math.floor(high / step) - first + 1, 8) },
    (_, i) => (first + i) * step,
  );
}

/** Points in one column of pixels become a stroke from the least to the greatest. One that cannot be drawn leaves a gap. */
function pathOf(
  { steps, values }: Series,
  x: (step: number) => number,
  y: (value: number) => number,
): string {
  let path = "";
  for (let i = 0, isJoined = false; i < steps.length;) {
    const [column, first] = [Math.round(x(steps[i]!)), y(values[i]!)];
    if (!Number.isFinite(first)) {
      [i, isJoined] = [i + 1, false];
      continue;
    }
    let [low, high, last] = [first, first, first];
    for (
      let next;
      ++i < steps.length &&
      Math.round(x(steps[i]!)) === column &&
      Number.isFinite((next = y(values[i]!)));
    )
      [low, high, last] = [Math.min(low, next), Math.max(high, next), next];
    path += `${isJoined ? "L" : "M"}${column} ${[first, low, high, last].map((top) => top.toFixed(1)).join("V")}`;
    isJoined = true;
  }
  return path;
}

const nearest = ({ steps }: Series, step: number): number =>
  steps.reduce(
    (best, one, i) => (Math.abs(one - step) <= Math.abs(steps[best]! - step) ? i : best),
    0,
  );

export function Curves(props: {
  tag: string;
  series: Series[];
  colourOf: (run: string) => string;
  isLog: boolean;
}): JSX.Element {
  const { tag, series, colourOf, isLog } = props;
  const frame = useRef<HTMLDivElement>(null);
  const width = Math.max(useSize(frame).width, 120);
  const [pointed, setPointed] = useState<number>();
  const chart = useMemo(() => {
    const scaled = isLog ? Math.log10 : (value: number): number => value;
    const steps = extent(series.map((one) => one.steps));
    const [low, high] = extent(
      series.map((one) => one.values),
      (value) => Number.isFinite(scaled(value)),
    ).map(scaled) as [number, number];
    const across = (width - MARGIN.left - MARGIN.right) / (steps[1] - steps[0]);
    const x = (step: number): number => MARGIN.left + (step - steps[0]) * across;
    const y = (value: number): number =>
      MARGIN.top + ((high - scaled(value)) / (high - low)) * (HEIGHT - MARGIN.top - MARGIN.bottom);
    return {
      x,
      y,
      stepAt: (left: number) => steps[0] + (left - MARGIN.left) / across,
      stepTicks: ticks(steps, 1),
      valueTicks: ticks([low, high]).map((tick) => (isLog ? 10 ** tick : tick)),
      paths: series.map((one) => pathOf(one, x, y)),
      undrawn: series.map(
        ({ values }) => values.filter((value) => !Number.isFinite(scaled(value))).length,
      ),
    };
  }, [series, width, isLog]);
  const { x, y } = chart;
  const points = series.map((one) => {
    const at = pointed === undefined ? one.steps.length - 1 : nearest(one, pointed);
    return { run: one.run, step: one.steps[at]!, value: one.values[at]! };
  });
  return (
    <section class="card curves" aria-label={tag}>
      <h3>
        <bdi>{tag}</bdi>
      </h3>
      <div ref={frame}>
        <svg
          height={HEIGHT}
          role="img"
          aria-label={`${tag} by step`}
          onPointerMove={({ currentTarget, clientX }) =>
            setPointed(chart.stepAt(clientX - currentTarget.getBoundingClientRect().left))
          }
          onPointerLeave={() => setPointed(undefined)}
        >
          {chart.valueTicks.map((tick) => (
            <g key={tick} transform={`translate(${MARGIN.left} ${y(tick)})`}>
              <line x2={width - MARGIN.left - MARGIN.right} />
              <text x={-6} y={4} text-anchor="end">
                {rounded(tick)}
              </text>
            </g>
          ))}
          {chart.stepTicks.map((tick) => (
            <text key={tick} x={x(tick)} y={HEIGHT - 4} text-anchor="middle">
              {tick.toLocaleString("en-US", { notation: "compact", maximumSignificantDigits: 4 })}
            </text>
          ))}
          {points.map(({ run, step, value }, i) => (
            <g key={run} style={{ color: colourOf(run) }}>
              <path d={chart.paths[i]} />
              {Number.isFinite(y(value)) && <circle cx={x(step)} cy={y(value)} r={3} />}
            </g>
          ))}
        </svg>
      </div>
      <ul>
        {points.map(({ run, step, value }, i) => (
          <li key={run} class="key">
            <i style={{ background: colourOf(run) }} />
            <RunName run={run} />
            <b>{Number(value.toPrecision(6))}</b>
            <span class="muted">
              at step {count(step)}
              {chart.undrawn[i]! > 0 &&
                `; ${count(chart.undrawn[i]!)} not drawn (NaN, infinite${isLog ? " or not above 0" : ""})`}
            </span>
          </li>
        ))}
      </ul>
    </section>
  );
}

// One tag's scalars, with a curve for each run.

import type { Series } from "../inspect/index.js";
import type { JSX } from "preact";
import { useMemo, useRef, useState } from "preact/hooks";
import { count } from "../shared/format.js";
import { labelsOf, longestOf, ticks } from "../shared/ticks.js";
import { clamp, useSize } from "./hooks.js";

const HEIGHT = 200;
const MARGIN = { left: 56, right: 14, top: 10, bottom: 22 };
const CHARACTER_WIDTH = 7;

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
    const valueTicks = ticks([low, high]).map((tick) => (isLog ? 10 ** tick : tick));
    const valueLabels = labelsOf(valueTicks);
    const stepWidth = CHARACTER_WIDTH * longestOf(labelsOf(ticks(steps, 5, 1)));
    const left = Math.max(MARGIN.left, CHARACTER_WIDTH * longestOf(valueLabels) + 10);
    const right = Math.max(MARGIN.right, stepWidth / 2);
    const fitting = Math.floor((width - left - right) / (stepWidth + 12));
    const stepTicks = ticks(steps, clamp(fitting, 2, 5), 1);
    const across = (width - left - right) / (steps[1] - steps[0]);
    const x = (step: number): number => left + (step - steps[0]) * across;
    const y = (value: number): number =>
      MARGIN.top + ((high - scaled(value)) / (high - low)) * (HEIGHT - MARGIN.top - MARGIN.bottom);
    return {
      x,
      y,
      ...{ left, right, stepTicks, valueTicks, valueLabels },
      stepAt: (at: number) => steps[0] + (at - left) / across,
      stepLabels: labelsOf(stepTicks),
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
          {chart.valueTicks.map((tick, i) => (
            <g key={tick} transform={`translate(${chart.left} ${y(tick)})`}>
              <line x2={width - chart.left - chart.right} />
              <text x={-6} y={4} text-anchor="end">
                {chart.valueLabels[i]}
              </text>
            </g>
          ))}
          {chart.stepTicks.map((tick, i) => (
            <text key={tick} x={x(tick)} y={HEIGHT - 4} text-anchor="middle">
              {chart.stepLabels[i]}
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

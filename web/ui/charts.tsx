import type { JSX } from "preact";
import { rounded } from "../shared/format.js";

const MOST_POINTS = 600;

/** The least and greatest of each run of values, so that no spike is lost. */
function envelope(values: ArrayLike<number | bigint>): [low: number, high: number][] {
  const length = Math.min(values.length, MOST_POINTS);
  const runs = Array.from({ length }, (): [number, number] => [Infinity, -Infinity]);
  for (let i = 0; i < values.length; i++) {
    const [run, value] = [runs[Math.floor((i * length) / values.length)]!, Number(values[i])];
    if (Number.isFinite(value))
      [run[0], run[1]] = [Math.min(run[0], value), Math.max(run[1], value)];
  }
  return runs;
}

/** With a label it is a plot with a scale, and without one an ornament of a cell. */
export function Line({
  values,
  label,
}: {
  values: ArrayLike<number | bigint>;
  label?: string;
}): JSX.Element {
  const runs = envelope(values);
  const [min, max] = [
    Math.min(...runs.map(([low]) => low)),
    Math.max(...runs.map(([, high]) => high)),
  ];
  const y = (value: number): number => (max > min ? (max - value) / (max - min) : 0.5);
  const points = runs.flatMap(([low, high], x) =>
    low <= high ? [`${x},${y(low)} ${x},${y(high)}`] : [],
  );
  const line = (
    <svg class="line" viewBox={`0 0 ${runs.length - 1} 1`} preserveAspectRatio="none" aria-hidden>
      <polyline points={points.join(" ")} />
    </svg>
  );
  if (!label || min > max) return line;
  return (
    <div class="plot" role="img" aria-label={`${label}, from ${rounded(min)} to ${rounded(max)}`}>
      {line}
      <div>
        <span>{rounded(max)}</span>
        <span>{rounded(min)}</span>
      </div>
    </div>
  );
}

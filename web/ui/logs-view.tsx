// Event logs: curves for each tag and run, and their images and text.

import type { LoggedMedia, Logs, Series } from "../inspect/index.js";
import type { JSX } from "preact";
import { useMemo, useState } from "preact/hooks";
import { count } from "../shared/format.js";
import { ContentView } from "./bytes-view.js";
import { Failure, Notice, Progress, Search, Some, Toggle } from "./controls.js";
import { Curves, RUN_COLOURS, RunName } from "./curves.js";
import { useJob, useLoaded, useReader } from "./hooks.js";
import { ImageView } from "./image-view.js";

const FIRST_CARDS = 24;

function MediaCard({ media, colour }: { media: LoggedMedia; colour: string }): JSX.Element {
  const reader = useReader();
  const { run, tag, type, steps, rows } = media;
  const [at, setAt] = useState(steps.length - 1);
  const { value, error } = useLoaded(() => reader.logged({ tag, type }, rows[at]!), [at]);
  return (
    <section class="card logged" aria-label={`${tag} of ${run}`}>
      <h3>
        <bdi>{tag}</bdi>
      </h3>
      <div class="key">
        <i style={{ background: colour }} />
        <RunName run={run} />
        <span class="muted">step {count(steps[at]!)}</span>
        {steps.length > 1 && (
          <input
            type="range"
            aria-label={`Step of ${tag}`}
            max={steps.length - 1}
            value={at}
            onInput={({ currentTarget }) => setAt(currentTarget.valueAsNumber)}
          />
        )}
      </div>
      <Failure error={error} />
      {value?.map((item, i) => {
        if (typeof item === "string")
          return (
            <pre key={i} tabIndex={0}>
              {item}
            </pre>
          );
        return item.type === "image" ? (
          <ImageView key={i} image={item.image} label={`${tag}: ${item.label}`} />
        ) : (
          <ContentView key={i} content={item} name={tag} />
        );
      })}
    </section>
  );
}

function Cards({ series, media, notes }: Logs): JSX.Element {
  const runs = useMemo(() => [...new Set([...series, ...media].map(({ run }) => run))], []);
  const [hidden, setHidden] = useState<string[]>([]);
  const [search, setSearch] = useState("");
  const [isLog, setLog] = useState(false);
  const colourOf = (run: string): string => RUN_COLOURS[runs.indexOf(run) % RUN_COLOURS.length]!;
  const isWanted = ({ run, tag }: Series | LoggedMedia): boolean =>
    !hidden.includes(run) && tag.toLowerCase().includes(search.toLowerCase());
  const tags = useMemo(() => {
    const byTag = new Map<string, Series[]>();
    for (const one of series.filter(isWanted))
      byTag.set(one.tag, [...(byTag.get(one.tag) ?? []), one]);
    return [...byTag].sort(([a], [b]) => (a < b ? -1 : 1));
  }, [hidden, search]);
  if (runs.length === 0)
    return (
      <p class="empty">These logs have no scalars, images or text. Records has their events.</p>
    );
  return (
    <>
      <div class="bar">
        <Search label="Find tags" onSearch={setSearch} />
        <Toggle label="Log scale" value={isLog} onChange={setLog} />
        {runs.length > 1 &&
          runs.map((run) => (
            <span key={run} style={{ accentColor: colourOf(run) }}>
              <Toggle
                label={run}
                value={!hidden.includes(run)}
                onChange={(shows) =>
                  setHidden(shows ? hidden.filter((one) => one !== run) : [...hidden, run])
                }
              />
            </span>
          ))}
      </div>
      {notes.map((note) => (
        <Notice key={note} tone="plain">
          <bdi>{note}</bdi>
        </Notice>
      ))}
      <div class="cards">
        <Some items={tags} step={FIRST_CARDS}>
          {([tag, own]) => <Curves key={tag} series={own} {...{ tag, colourOf, isLog }} />}
        </Some>
        <Some items={media.filter(isWanted)} step={FIRST_CARDS}>
          {(one) => (
            <MediaCard
              key={JSON.stringify([one.run, one.tag])}
              media={one}
              colour={colourOf(one.run)}
            />
          )}
        </Some>
      </div>
      <p class="muted">
        Only scalars, images and text are drawn. Records has any histograms, audio and other events.
      </p>
    </>
  );
}

export function LogsView(): JSX.Element {
  const reader = useReader();
  const [attempt, setAttempt] = useState(0);
  const job = useJob("logs", (onProgress) => reader.logs(onProgress), [attempt]);
  return (
    <div class="sheet">
      {job.loading && <Progress label="Reading the logs" share={job.share} onCancel={job.cancel} />}
      <Failure error={job.error} />
      {job.error && <button onClick={() => setAttempt(attempt + 1)}>Try again</button>}
      {job.value && <Cards {...job.value} />}
    </div>
  );
}

// The rows that the filter lets through, and the one that is chosen among them.

import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import type { Detail, Filter, Status } from "../shared/model.js";
import {
  clamp,
  type Loaded,
  type Reader,
  type Running,
  useJob,
  useLoaded,
  useReader,
} from "./hooks.js";
import type { Navigation, Place } from "./place.js";
import { only, type Selection } from "./virtual-grid.js";

export interface Shown {
  /** The filter that the worker has taken up. */
  filter: Filter | undefined;
  isFiltered: boolean;
  search: Running<Awaited<ReturnType<Reader["filter"]>>>;
  total: number;
  /** A new object whenever rows have to be fetched again. */
  version: unknown;
  selection: Selection;
  select: (selection: Selection) => void;
  detail: Loaded<Detail | undefined>;
  /** Runs the filter again, if it did not reach the end. */
  retry: () => void;
}

/** `decoding` lists what changes how records are decoded. */
export function useShown(status: Status, { place, note }: Navigation, decoding: unknown[]): Shown {
  const reader = useReader();
  const { where, finding, record } = place;
  const [attempt, setAttempt] = useState(0);
  const wanted = useMemo(() => ({ where, finding }), [where, JSON.stringify(finding), attempt]);
  const [filter, setFilter] = useState<Filter>();
  const search = useJob(
    "filter",
    (onProgress) => {
      const running = reader.filter(wanted, onProgress);
      setFilter(wanted);
      return running;
    },
    [wanted],
  );
  const isFiltered = Boolean(filter?.where || filter?.finding);
  const total = !isFiltered
    ? status.rows
    : search.loading || !search.value
      ? search.found
      : search.value.found;
  const version = useMemo(() => ({}), [filter, ...decoding]);

  // The place's record is chosen once the search, or indexing, has come that far.
  const [selection, select] = useState(only(0));
  const [reached, setReached] = useState<Place>();
  const selectedIn = useRef<Filter | undefined>(undefined);
  const isKnown = isFiltered
    ? !search.loading
    : record! < status.rows || status.indexing !== "running";
  const canFind = filter === wanted && (record === undefined || isKnown);
  useEffect(() => {
    let isCurrent = canFind;
    void reader.find(record ?? 0).then(({ position }) => {
      if (!isCurrent) return;
      // Another view of the same rows keeps a selection of several.
      const [cursor, isSame] = [clamp(position, 0, total - 1), selectedIn.current === filter];
      select((old) =>
        isSame && (place.isOtherView || old.cursor === cursor) ? old : only(cursor),
      );
      selectedIn.current = filter;
      setReached(place);
    });
    return () => (isCurrent = false);
  }, [place, canFind]);

  const isThere = reached === place;
  const [asked, ask] = useState<{ position: number; version: unknown }>();
  useEffect(() => {
    if (isThere && (asked?.position !== selection.cursor || asked.version !== version))
      ask({ position: selection.cursor, version });
  });
  const detail = useLoaded(
    async () => asked && reader.detailAt(asked.position),
    [asked, total > 0],
  );
  useEffect(() => void (isThere && detail.value && note(detail.value.row)), [detail.value]);
  const choose = (next: Selection): void => {
    select(next);
    setReached(place);
  };
  const retry = (): void => {
    if (!search.loading && (search.error !== undefined || search.value?.isPartial))
      setAttempt(attempt + 1);
  };
  return { filter, isFiltered, search, total, version, selection, select: choose, detail, retry };
}

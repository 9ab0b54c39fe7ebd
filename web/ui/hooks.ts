import type { Pairing } from "../inspect/index.js";
import { proxy } from "comlink";
import { createContext, type RefObject } from "preact";
import { useContext, useEffect, useLayoutEffect, useState } from "preact/hooks";
import { messageOf } from "../shared/format.js";
import type { Draft } from "../shared/model.js";
import type { Inspection, Job, OnProgress } from "../worker/main.js";

/** The worker's methods, as the page calls them. Comlink's own type would split each union. */
export type Reader = {
  [Name in keyof Inspection]: (
    ...parameters: Parameters<Inspection[Name]>
  ) => Promise<Awaited<ReturnType<Inspection[Name]>>>;
};

export const ReaderContext = createContext<Reader | null>(null);

export const useReader = (): Reader => useContext(ReaderContext)!;

/** What any part of an open data set's views may ask for. */
export interface Actions {
  /** Goes to a record, and clears a filter that hides it. */
  show: (row: number) => Promise<void>;
  /** Adds a condition to the filter. */
  narrow: (condition: string) => void;
  pairing: Pairing | undefined;
  pair: (pairing: Pairing | undefined) => void;
  /** Opens it in the builder. */
  build: (draft: Draft) => void;
}

export const ActionsContext = createContext<Actions | null>(null);

export const useActions = (): Actions => useContext(ActionsContext)!;

export interface Loaded<T> {
  /** The last answer, which stays while the next is on its way. */
  value?: T | undefined;
  error?: string | undefined;
  loading: boolean;
}

/** Asks again whenever `inputs` change. An answer that comes too late is dropped. */
export function useLoaded<T>(load: () => Promise<T>, inputs: unknown[]): Loaded<T> {
  const [state, setState] = useState<Loaded<T>>({ loading: true });
  useEffect(() => {
    let wanted = true;
    setState(({ value }) => ({ value, loading: true }));
    load().then(
      (value) => wanted && setState({ value, loading: false }),
      (error) => wanted && setState({ error: messageOf(error), loading: false }),
    );
    return () => (wanted = false);
  }, inputs);
  return state;
}

export interface Running<T> extends Loaded<T> {
  share: number | undefined;
  found: number;
  cancel: () => void;
}

/** A pass over the whole data set, which ends when its inputs change or nothing shows it. */
export function useJob<T>(
  job: Job,
  run: (onProgress: OnProgress) => Promise<T>,
  inputs: unknown[],
): Running<T> {
  const reader = useReader();
  const [[share, found], setProgress] = useState<Parameters<OnProgress>>([undefined, 0]);
  const cancel = (): void => void reader.cancel(job);
  useLayoutEffect(() => cancel, inputs);
  const loaded = useLoaded(() => {
    setProgress([undefined, 0]);
    return run(proxy((...progress) => setProgress(progress))).catch((error: Error) => {
      throw error.name === "AbortError" ? new Error("Cancelled.") : error;
    });
  }, inputs);
  return { ...loaded, share, found, cancel };
}

export function useSize(element: RefObject<HTMLElement | null>): { width: number; height: number } {
  const [size, setSize] = useState({ width: 0, height: 0 });
  useLayoutEffect(() => {
    const target = element.current!;
    const observer = new ResizeObserver(() =>
      setSize({ width: target.clientWidth, height: target.clientHeight }),
    );
    observer.observe(target);
    return () => observer.disconnect();
  }, []);
  return size;
}

/** `low` wins over `high`. */
export function clamp(value: number, low: number, high: number): number;
export function clamp(value: bigint, low: bigint, high: bigint): bigint;
export function clamp(
  value: number | bigint,
  low: number | bigint,
  high: number | bigint,
): number | bigint {
  const capped = value > high ? high : value;
  return capped > low ? capped : low;
}

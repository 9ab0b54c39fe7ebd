// What the user has chosen for one data set. It outlasts a view, and is there again after Back.

import { createContext } from "preact";
import { useContext, useState } from "preact/hooks";
import type { Source } from "./place.js";

export type Kept = Map<string, unknown>;

const all = new Map<string, Kept>();

export function keptFor(source: Source): Kept {
  const key = JSON.stringify(source);
  return all.get(key) ?? all.set(key, new Map()).get(key)!;
}

export const KeptContext = createContext<Kept>(new Map());

/** As useState, with no first value. A change redraws only the component that makes it. */
export function useKept<T>(key: string): [T | undefined, (value: T | undefined) => void] {
  const kept = useContext(KeptContext);
  const [, redraw] = useState({});
  const change = (value: T | undefined): void => {
    kept.set(key, value);
    redraw({});
  };
  return [kept.get(key) as T | undefined, change];
}

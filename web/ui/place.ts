// Where the user is, which the page's address keeps, so that Back, reloading and links work.

import { useEffect, useRef, useState } from "preact/hooks";
import type { Filter } from "../shared/model.js";

export const VIEWS = ["Charts", "Records", "Gallery", "Overview", "Code", "Build"] as const;
export type View = (typeof VIEWS)[number];

/** What the command serves, a sample, an address, or by its name and identity something that only this tab has. */
const SOURCE_KINDS = ["files", "sample", "url", "local"] as const;
export type Source = [kind: (typeof SOURCE_KINDS)[number], name: string, identity?: string];

export interface Place extends Filter {
  source?: Source | undefined;
  split?: string | undefined;
  view?: View | undefined;
  record?: number | undefined;
  /** The step to here changed only the view. It is not in the address. */
  isOtherView?: boolean;
}

/** Browsers limit how often the address may be replaced. */
const QUIET_MILLISECONDS = 150;

function findingIn(text: string | null): Filter["finding"] {
  try {
    const [check, feature, number, where] = JSON.parse(text ?? "") as [
      never,
      string | null,
      number,
      string,
    ];
    const isSound = [check, feature ?? "", where].every((part) => typeof part === "string");
    return isSound ? { key: [check, feature, number], where } : undefined;
  } catch {
    return undefined;
  }
}

function placeIn(hash: string): Place {
  const fields = new URLSearchParams(hash.slice(1));
  const kind = SOURCE_KINDS.find((one) => fields.has(one));
  const record = fields.get("record") ?? "";
  return {
    source:
      kind &&
      (kind === "local"
        ? [kind, fields.get(kind)!, fields.get("id") ?? ""]
        : [kind, fields.get(kind)!]),
    split: fields.get("split") ?? undefined,
    view: VIEWS.find((view) => view.toLowerCase() === fields.get("view")),
    where: fields.get("where") ?? "",
    finding: findingIn(fields.get("finding")),
    record: /^\d{1,15}$/.test(record) ? Number(record) : undefined,
  };
}

function addressOf({ source, split, view, where, finding, record }: Place): string {
  const found = finding && JSON.stringify([...finding.key, finding.where]);
  const fields = Object.entries({
    id: source?.[2],
    split,
    view: view?.toLowerCase(),
    where,
    finding: found,
    record,
  }).filter(([, value]) => value);
  const text = new URLSearchParams([
    ...(source ? [source.slice(0, 2)] : []),
    ...fields,
  ] as string[][]).toString();
  return location.pathname + location.search + (text && `#${text.replace(/^files=/, "files")}`);
}

export interface Navigation {
  /** A new object after each step of the history. */
  place: Place;
  /** Takes a step that Back undoes. */
  go: (changes: Partial<Place>) => void;
  /** Notes the record that the user has moved to, without a step. */
  note: (record: number) => void;
}

export function useNavigation(): Navigation {
  const [place, setPlace] = useState(() => placeIn(location.hash));
  const latest = useRef(place);
  const timer = useRef<ReturnType<typeof setTimeout> | undefined>(undefined);
  const flush = (): void => {
    clearTimeout(timer.current);
    history.replaceState(null, "", addressOf(latest.current));
  };
  useEffect(() => {
    const onPop = (): void => {
      clearTimeout(timer.current);
      setPlace((latest.current = placeIn(location.hash)));
    };
    addEventListener("popstate", onPop);
    return () => removeEventListener("popstate", onPop);
  }, []);
  return {
    place,
    go(changes) {
      flush();
      const isOtherView = Object.keys(changes).join() === "view";
      const [before, next] = [
        addressOf(latest.current),
        { ...latest.current, ...changes, isOtherView },
      ];
      if (addressOf(next) !== before) history.pushState(null, "", addressOf(next));
      setPlace((latest.current = next));
    },
    note(record) {
      latest.current = { ...latest.current, record };
      clearTimeout(timer.current);
      timer.current = setTimeout(flush, QUIET_MILLISECONDS);
    },
  };
}

// What has been typed in the builder. The tab keeps it, also through a reload.

import { useEffect, useState } from "preact/hooks";
import type { Draft } from "../shared/model.js";

interface Drafts {
  /** One of each kind, with the one that is shown first. */
  all: Draft[];
  /** What was typed before something else was opened in its place, with the latest last. */
  replaced: Draft[];
}

const STORAGE_KEY = "tensorwire-drafts";
const FIRST: Draft[] = [
  {
    kind: "Sparse tensor",
    dtype: "float32",
    shape: "3, 4",
    text: "0, 1 = 1.5\n1, 0 = -2\n2, 3 = 0.25",
  },
  { kind: "Example", text: '{\n  "id": 7,\n  "name": "fox",\n  "scores": [0.5, 1.0]\n}' },
];

/** A browser may refuse a page its storage, or be out of room. The drafts then last until a reload. */
function stored<T>(use: (storage: Storage) => T): T | undefined {
  try {
    return use(sessionStorage);
  } catch {
    return undefined;
  }
}

let drafts = stored((storage) => JSON.parse(storage.getItem(STORAGE_KEY)!) as Drafts | null) ?? {
  all: FIRST,
  replaced: [],
};
let onChange: (() => void) | undefined;
/** The one that was opened last and has not been typed in, which can go with no loss. */
let untouched: Draft | undefined;

function show(draft: Draft, replaced = drafts.replaced): void {
  drafts = { all: [draft, ...drafts.all.filter(({ kind }) => kind !== draft.kind)], replaced };
  stored((storage) => storage.setItem(STORAGE_KEY, JSON.stringify(drafts)));
  onChange?.();
}

export function openDraft(draft: Draft): void {
  const old = drafts.all.find(({ kind }) => kind === draft.kind)!;
  const isTyped =
    old !== untouched && FIRST.every((one) => JSON.stringify(one) !== JSON.stringify(old));
  show((untouched = draft), isTyped ? [...drafts.replaced, old] : drafts.replaced);
}

export function useDrafts(): {
  draft: Draft;
  change: (draft: Draft) => void;
  choose: (kind: Draft["kind"]) => void;
  /** Present if there is a draft to bring back. The one that is shown waits in its turn. */
  restore: (() => void) | undefined;
} {
  const [, redraw] = useState({});
  useEffect(() => {
    onChange = () => redraw({});
    return () => (onChange = undefined);
  }, []);
  const draft = drafts.all[0]!;
  const earlier = drafts.replaced.findLast(({ kind }) => kind === draft.kind);
  const others = drafts.replaced.filter((one) => one !== earlier);
  return {
    draft,
    change: (next) => show(next),
    choose: (kind) => show(drafts.all.find((one) => one.kind === kind)!),
    restore: earlier && (() => show(earlier, draft === untouched ? others : [draft, ...others])),
  };
}

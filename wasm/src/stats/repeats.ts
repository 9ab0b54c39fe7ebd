// Finds repeated records, and those that the reference has too, by sorting their identities.

import type { CorePlace, CoreTally } from "../engine/stats-bindings.js";
import { KEY_WORDS } from "../io/sort/chunk.js";
import { foldIdentities, Sorter } from "../io/sort/sorter.js";
import { Tally } from "../io/sort/tally.js";
import type { Workspace } from "../io/sort/workspace.js";
import type { OnIdentities } from "./profile.js";

const LISTED = 20;
/** The last two words of a key are a place: 40 bits of the record's number, and 24 of the file's. */
const RECORD_HIGH = 2 ** 8;
const REFERENCE = 2 ** 24 - 1;

const newTally = (): Tally<CorePlace> =>
  new Tally(LISTED, (a, b) => a.file - b.file || a.record - b.record);

function placeAt(keys: Uint32Array, position: number): CorePlace {
  const [low, high] = [keys[position * KEY_WORDS + 4]!, keys[position * KEY_WORDS + 5]!];
  return { file: Math.floor(high / RECORD_HIGH), record: (high % RECORD_HIGH) * 2 ** 32 + low };
}

export class Repeats {
  private readonly sorter;

  constructor(workspace: Workspace) {
    this.sorter = new Sorter(workspace);
  }

  readonly add: OnIdentities = (keys, start) => {
    const length = keys.length / KEY_WORDS;
    for (let i = 0; i < length; i++) {
      const place = placeAt(keys, i);
      const [file, record] = [
        Math.min(start.file + place.file, REFERENCE),
        start.record + place.record,
      ];
      keys[i * KEY_WORDS + 4] = record;
      keys[i * KEY_WORDS + 5] = file * RECORD_HIGH + Math.floor(record / 2 ** 32);
    }
    this.sorter.add({
      length,
      keys,
      frames: new Uint8Array(0),
      offsets: new Int32Array(length + 1),
    });
  };

  /** All of these must come before the data's. */
  readonly addReference: OnIdentities = (keys) => this.add(keys, { file: REFERENCE, record: 0 });

  /** The first record of each identity is no duplicate. */
  async find(): Promise<{ duplicates: CoreTally; overlap: CoreTally }> {
    const [duplicate, overlap] = [newTally(), newTally()];
    await foldIdentities<{ inReference: boolean; inData: boolean }>(
      this.sorter,
      (seen = { inReference: false, inData: false }, { keys }, i) => {
        const place = placeAt(keys, i);
        if (place.file === REFERENCE) return { ...seen, inReference: true };
        if (seen.inReference) overlap.add(place);
        if (seen.inData) duplicate.add(place);
        seen.inData = true;
        return seen;
      },
    );
    const plain = (tally: Tally<CorePlace>): CoreTally => ({
      count: tally.count,
      first: tally.first(),
    });
    return { duplicates: plain(duplicate), overlap: plain(overlap) };
  }
}

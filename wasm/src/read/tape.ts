import { decodeText } from "../base/text.js";
import { stringsOf } from "../engine/array.js";
import type { Tape } from "../engine/bindings.js";
import type { Example, Feature, SequenceExample } from "../base/types/batch.js";

/** Turns the tapes of one sink (core/example/example_tape.h) into objects with views on them. */
export class TapeReader {
  readonly names: string[] = [];

  examples(tape: Tape): Example[] {
    return this.read(tape, false) as Example[];
  }

  sequenceExamples(tape: Tape): SequenceExample[] {
    return this.read(tape, true) as SequenceExample[];
  }

  private read(
    [{ values }, newNames, strings, floats, int64s]: Tape,
    withLists: boolean,
  ): (Example | SequenceExample)[] {
    const { names } = this;
    for (const name of stringsOf(newNames)) names.push(decodeText(name));
    const words = values as Uint32Array;
    const { buffer } = words;
    const { offsets } = strings;
    const stringsAt = strings.values.byteOffset;
    let at = 0;
    let string = 0;
    let floatsAt = floats.values.byteOffset;
    let int64sAt = int64s.values.byteOffset;

    const feature = (): Feature => {
      const kind = words[at++]!;
      const count = words[at++]!;
      if (kind === 3) return new BigInt64Array(buffer, (int64sAt += 8 * count) - 8 * count, count);
      if (kind === 2) return new Float32Array(buffer, (floatsAt += 4 * count) - 4 * count, count);
      if (kind === 0) return null;
      const list = new Array<Uint8Array>(count);
      for (let i = 0; i < count; i++) {
        const begin = offsets[string++]!;
        list[i] = new Uint8Array(buffer, stringsAt + begin, offsets[string]! - begin);
      }
      return list;
    };

    const records: (Example | SequenceExample)[] = [];
    while (at < words.length) {
      const context = Object.create(null) as Example;
      for (let left = words[at++]!; left > 0; left--) context[names[words[at++]!]!] = feature();
      let lists = words[at++]!;
      if (!withLists) {
        records.push(context);
        continue;
      }
      const featureLists = Object.create(null) as SequenceExample["featureLists"];
      for (; lists > 0; lists--) {
        const steps: Feature[] = (featureLists[names[words[at++]!]!] = []);
        for (let left = words[at++]!; left > 0; left--) steps.push(feature());
      }
      records.push({ context, featureLists });
    }
    return records;
  }
}

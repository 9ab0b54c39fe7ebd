import assert from "node:assert/strict";
import { test } from "node:test";
import { tableFromArrays } from "apache-arrow";
import { inferRowSchema, readBatches, readSequenceExamples } from "tensorwire";
import { toArrow, writeArrow } from "tensorwire/arrow";
import { collect, example, floats, FOUR_STATES, frames, ints, sample, strings } from "./support.js";

test("a table shares the batches' values, and keeps null and empty apart", async () => {
  const batches = await collect(readBatches(frames(FOUR_STATES), { batchSize: 1 }));
  const column = toArrow(batches).getChild("a");
  assert.deepEqual(
    [...column].map((list) => list && [...list]),
    [null, null, [], [7n]],
  );
  assert.equal(column.data[3].children[0].values.buffer, batches[3].columns.a.values.buffer);
  assert.throws(() => toArrow(batches, "a LONG"), /must have one value, not 0/);
});

test("tables are written back as they were read", async () => {
  for (const path of ["weather", "walks", "shapes"].map(sample)) {
    for (const schema of [undefined, await inferRowSchema(path)]) {
      const { data } = await writeArrow(
        toArrow(await collect(readBatches(path, { batchSize: 7 })), schema),
        null,
      );
      assert.deepEqual(
        await collect(readSequenceExamples(data)),
        await collect(readSequenceExamples(path)),
      );
    }
  }
});

test("a column's type decides its kind", async () => {
  const { data } = await writeArrow(
    tableFromArrays({ x: Float64Array.of(1), n: Uint8Array.of(2), s: ["a"] }),
    null,
  );
  assert.deepEqual(data, frames([example({ n: ints(2), s: strings("a"), x: floats(1) })]));
  await assert.rejects(writeArrow(tableFromArrays({ deep: [[[[1]]]] }), null), { feature: "deep" });
});

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { tableFromIPC } from "apache-arrow";
import { readScalars } from "tensorwire";
import { event, FIRST_EVENT, integer, simple } from "./events.js";
import { png } from "./images.js";
import {
  bytes,
  cli,
  collect,
  example,
  field,
  file,
  flip,
  ROOT,
  folder,
  frames,
  ints,
  untilError,
} from "./support.js";

const SHIPPED = join(ROOT, "tests/fixtures/shipped");
const EXPECTED = JSON.parse(readFileSync(join(SHIPPED, "expected.json"), "utf8"));
const LOG = frames([
  FIRST_EVENT,
  ...[0, 1, 2].map((step) => event(1.7e9 + step, step, simple("loss", step / 2))),
]);
const stepsOf = (points) => points.map(({ step }) => Number(step));

test("the scalars of TensorFlow 1 and 2 are those that TensorBoard has", async () => {
  const points = await collect(readScalars(join(SHIPPED, "logs")));
  const rows = points.map(({ run, tag, step, wall_time, value }) => [
    run,
    tag,
    String(step),
    wall_time,
    Number.isFinite(value) ? value : String(value),
  ]);
  const byChart = (a, b) =>
    `${a[0]} ${a[1]}` < `${b[0]} ${b[1]}` ? -1 : `${a[0]} ${a[1]}` > `${b[0]} ${b[1]}` ? 1 : 0;
  assert.deepEqual(rows.sort(byChart), EXPECTED.scalars.sort(byChart));
});

test("convert writes them in 64 bits, and passes over what else is in the folder", () => {
  const cwd = folder({
    "logs/_a,b/events.out.tfevents.1": frames([
      FIRST_EVENT,
      event(1700000000.125, 2n ** 53n + 1n, simple('=x"', 0.9), simple("n", NaN)),
    ]),
    "logs/events.out.tfevents.2": LOG,
    "logs/ckpt.data-00000-of-00002": "weights",
    "logs/hparams.json": "{}",
  });
  const { stderr } = cli(["convert", "logs", "a.csv", "--limit=3"], { cwd });
  assert.match(
    stderr,
    /^note: skipped 2 files that are not event logs: .*\nwrote 3 records to a.csv\n$/,
  );
  assert.equal(
    readFileSync(join(cwd, "a.csv"), "utf8"),
    `run,tag,step,wall_time,value\n"_a,b","'=x""",9007199254740993,1700000000.125,${Math.fround(0.9)}\n"_a,b",n,9007199254740993,1700000000.125,NaN\n.,loss,0,1700000000,0\n`,
  );
  cli(["convert", "logs", "a.arrow"], { cwd });
  assert.deepEqual(
    tableFromIPC(readFileSync(join(cwd, "a.arrow")))
      .get(0)
      .toJSON(),
    {
      run: "_a,b",
      tag: '=x"',
      step: 2n ** 53n + 1n,
      wall_time: 1700000000.125,
      value: Math.fround(0.9),
    },
  );
  assert.equal(
    cli(["convert", "logs", "-", "--from=events", "--to=jsonl", "--where=step = 1"], { cwd })
      .stdout,
    '{"run":".","tag":"loss","step":1,"wall_time":1700000001,"value":0.5}\n',
  );
  for (const name of ["none.parquet", "none.arrow"])
    assert.equal(
      cli(["convert", "logs", name, "--where=step < 0"], { cwd }).stderr.split("\n")[1],
      `wrote 0 records to ${name}`,
    );
});

test("a log that is being written gives its whole records and a note, and other damage is an error", async () => {
  const whole = LOG.length - frames([event(1, 2, simple("loss", 1))]).length;
  for (let at = whole + 1; at < LOG.length; at++) {
    const notes = [];
    assert.deepEqual(
      stepsOf(
        await collect(
          readScalars(LOG.subarray(0, at), { onWarning: ({ code }) => notes.push(code) }),
        ),
      ),
      [0, 1],
    );
    assert.deepEqual(notes, ["NOTE"]);
  }
  const { status, stdout, stderr } = cli(["cat", file(LOG.subarray(0, -3)), "--message=Event"]);
  assert.deepEqual([status, stdout.split("\n").length - 1], [0, 3]);
  assert.match(stderr, /^note: .* ends inside record 3, as a log that is still being written does/);
  const [before, error] = await untilError(readScalars(flip(LOG, whole - 6)));
  assert.deepEqual([stepsOf(before), error.code, error.record], [[0], "CORRUPT", 2]);
  assert.deepEqual(
    stepsOf(await collect(readScalars(flip(LOG, whole - 6), { onDamage() {} }))),
    [0, 2],
  );
});

test("steps that go back are kept, with a note", async () => {
  const notes = [];
  assert.deepEqual(
    stepsOf(
      await collect(
        readScalars(bytes(LOG, LOG), {
          skip: 1,
          limit: 4,
          onWarning: ({ message }) => notes.push(message),
        }),
      ),
    ),
    [1, 2, 0, 1],
  );
  assert.match(notes.join(), /"loss" go back from 2 to 0/);
});

test("what scalars cannot do is refused, and leaves nothing", () => {
  const cwd = folder({ log: LOG, "x.tfevents": frames([example({ a: ints(1) })]) });
  for (const [args, message] of [
    ["log a.csv --shuffle", /but not shuffle/],
    ["log a.tfrecord --from=events", /written as CSV/],
    ["log a.csv --where=tga=1", /did you mean tag/],
    ["x.tfevents a.csv --from=events", /x.tfevents: record 0 .*'tensorflow.Event'/],
  ])
    assert.match(cli(["convert", ...args.split(" ")], { cwd }).stderr, message);
  assert.match(
    cli(["convert", "-", "a.csv"], { cwd, input: LOG }).stderr,
    /--message Event reads them/,
  );
  assert.deepEqual(readdirSync(cwd), ["log", "x.tfevents"]);
  assert.equal(cli(["convert", "x.tfevents", "-", "--to=csv"], { cwd }).stdout, "a\n1\n");
});

test("the logged images and sounds become files, with their run, tag and step", () => {
  const [a, b] = [png(2, 2), png(3, 1)];
  const wav = bytes("RIFF", [36, 0, 0, 0], "WAVEfmt ", new Uint8Array(28));
  const asTensor = (tag, plugin, shape, ...values) =>
    field(
      1,
      field(1, tag),
      plugin ? field(9, field(1, field(1, plugin))) : "",
      field(
        8,
        integer(1, 7),
        field(2, ...shape.map((size) => field(2, integer(1, size)))),
        ...values.map((value) => field(8, value)),
      ),
    );
  const cwd = folder({
    "logs/old/events.out.tfevents.1": frames([
      FIRST_EVENT,
      event(1, 5, simple("loss", 1), field(1, field(1, "in"), field(4, field(4, a)))),
    ]),
    "logs/new/events.out.tfevents.1": frames([
      FIRST_EVENT,
      event(1, 0, asTensor("out", "images", [3], "2", "2", a), asTensor("note", "text", [1], "x")),
      event(
        2,
        9,
        asTensor("out", "", [4], "2", "2", b, a),
        asTensor("say", "audio", [1, 2], wav, ""),
      ),
    ]),
  });
  assert.equal(
    cli(["convert", "logs", "out", "--to", "files", "-w", "step > 0"], { cwd }).status,
    0,
  );
  const rows = String(readFileSync(join(cwd, "out/metadata.jsonl")))
    .trim()
    .split("\n")
    .map(JSON.parse);
  assert.deepEqual(
    rows.map(({ file_name, ...place }) => [
      place,
      bytes(readFileSync(join(cwd, "out", file_name))),
    ]),
    [
      [{ run: "new", step: 9, tag: "out" }, bytes(b)],
      [{ run: "new", step: 9, tag: "out" }, bytes(a)],
      [{ run: "new", step: 9, tag: "say" }, wav],
      [{ run: "old", step: 5, tag: "in" }, bytes(a)],
    ],
  );
  const none = cli(
    ["convert", file(frames([FIRST_EVENT]), "a.tfevents"), "none", "--to", "files"],
    { cwd },
  );
  assert.match(none.stderr, /no images or sounds/);
});

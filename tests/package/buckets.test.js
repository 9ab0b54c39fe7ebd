// S3 against MinIO, and against a mock where MinIO cannot misbehave. GCS has only a mock, written from its reference.

import assert from "node:assert/strict";
import { after, before, beforeEach, test } from "node:test";
import { gzipSync } from "node:zlib";
import {
  countRecords,
  countRecordsByFile,
  openRecords,
  planSplits,
  readRecords,
  readScalars,
  verify,
} from "tensorwire";
import { event, simple } from "./events.js";
import { KEYS, startMinio } from "./minio.js";
import { listen } from "./remote.js";
import { ABC, cli, collect, frames, text } from "./support.js";

const MANY = 1003;
const shard = (i, count) => `${String(i).padStart(5, "0")}-of-${String(count).padStart(5, "0")}`;
const ODD = "odd/a b+c%20&é=<#?>'.tfrecord";
const names = async (source) =>
  (await countRecordsByFile(source, { onWarning() {} })).map(({ file }) => file);

let minio;
before(async () => {
  minio = await startMinio();
  for (const bucket of ["data", "open"]) await minio.put(bucket);
  const objects = {
    "one.tfrecord": ABC,
    empty: "",
    [ODD]: frames(["odd"]),
    "set/t-00000-of-00002.gz": gzipSync(ABC),
    "set/t-00001-of-00002.gz": gzipSync(frames(["d"])),
    "set/t-00000-of-00002.gz.example_info.json": '{"format": "an Example"}',
    "set/_SUCCESS": "",
    "set/_temporary/x": ABC,
    "gap/t-00000-of-00003": ABC,
    "gap/t-00002-of-00003": ABC,
    "days/d=1/x": ABC,
    "days/d=1/.x.crc": "crc",
    "days/d=2/x": ABC,
    "days/d=10/y": ABC,
    "mnist/dataset_info.json": JSON.stringify({
      name: "mnist",
      splits: ["train", "test"].map((name) => ({ name, shardLengths: ["3"] })),
    }),
    "mnist/mnist-train.tfrecord-00000-of-00001": ABC,
    "mnist/mnist-test.tfrecord-00000-of-00001": frames(["a"]),
    "logs/a/b/events.out.tfevents.1": frames([event(1, 7, simple("loss", 0.5))]),
    "table/year=2024/t.csv": "n\n1\n",
  };
  for (let i = 0; i < MANY; i++) objects[`many/p-${shard(i, MANY)}`] = frames([String(i)]);
  const all = Object.entries(objects);
  while (all.length > 0)
    await Promise.all(all.splice(0, 16).map(([key, body]) => minio.put(`data/${key}`, body)));
  await minio.put("open/x", ABC);
  const Statement = [
    { Effect: "Allow", Principal: "*", Action: "s3:GetObject", Resource: "arn:aws:s3:::open/*" },
  ];
  await minio.put("open", JSON.stringify({ Version: "2012-10-17", Statement }), "?policy");
});
after(() => minio?.stop());

/** Every test names its endpoints, so that none can reach outside. */
beforeEach(() => {
  for (const name of Object.keys(process.env).filter((one) => /^(AWS|GOOGLE)_/.test(one)))
    delete process.env[name];
  Object.assign(process.env, {
    AWS_ENDPOINT_URL: minio.endpoint,
    STORAGE_EMULATOR_HOST: minio.endpoint,
    AWS_ACCESS_KEY_ID: KEYS.accessKeyId,
    AWS_SECRET_ACCESS_KEY: KEYS.secretAccessKey,
  });
});

test("an object is read whole and in ranges, whatever its key has", async () => {
  assert.deepEqual((await collect(readRecords("s3://data/one.tfrecord"))).map(text), [
    "aaaa",
    "bbbb",
    "cccc",
  ]);
  assert.equal(await countRecords([new URL("s3a://data/one.tfrecord"), "s3://data/empty"]), 3);
  for (const source of [`s3://data/${ODD}`, "s3://data/odd", "s3://data/odd/a b+*"])
    assert.deepEqual(await names(source), [`s3://data/${ODD}`]);
  const records = await openRecords("s3://data/one.tfrecord");
  assert.equal(text(await records.get(2)), "cccc");
  assert.deepEqual(
    (
      await collect(readRecords({ file: "s3://data/one.tfrecord", begin: 20, end: 40, record: 1 }))
    ).map(text),
    ["bbbb"],
  );
});

test("a listing goes past one page", async () => {
  const splits = await planSplits(`s3://data/many/p@${MANY}`);
  assert.deepEqual(
    splits.map(({ file }) => file),
    Array.from({ length: MANY }, (_, i) => `s3://data/many/p-${shard(i, MANY)}`),
  );
  assert.deepEqual((await collect(readRecords(splits.at(-1)))).map(text), [String(MANY - 1)]);
});

test("folders, shard sets, globs and splits mean what they do on a disk", async () => {
  const set = ["s3://data/set/t-00000-of-00002.gz", "s3://data/set/t-00001-of-00002.gz"];
  for (const source of ["set", "set/", "set/t@2", "set/t@2.gz", "set/*", "s?t/*.gz", "**/*.gz"])
    assert.deepEqual(await names(`s3://data/${source}`), set, source);
  assert.deepEqual(await names("s3://data/days/d={1,2}"), [
    "s3://data/days/d=1/x",
    "s3://data/days/d=2/x",
  ]);
  assert.deepEqual(
    await names("s3://data/days"),
    ["d=1/x", "d=10/y", "d=2/x"].map((name) => `s3://data/days/${name}`),
  );
  assert.equal(await countRecords("s3://data/mnist:train"), 3);
  assert.deepEqual(
    (await verify("s3://data/mnist")).shards.map(({ code }) => code),
    ["SHARD_LENGTH"],
  );
  assert.deepEqual(
    (await verify("s3://data/gap")).shards.map(({ code, files }) => [code, files]),
    [["MISSING_SHARDS", ["s3://data/gap/t-00001-of-00003"]]],
  );
  assert.deepEqual(
    (await collect(readScalars("s3://data/logs"))).map(({ run }) => run),
    ["a/b"],
  );
  assert.equal(
    cli(["convert", "s3://data/table", "-", "--to=jsonl"]).stdout,
    '{"n":[1],"year":[2024]}\n',
  );
});

test("each way to be refused has its own message, which holds no secret", () => {
  for (const [source, env, message] of [
    ["s3://absent/x", {}, "there is no such bucket"],
    ["s3://data/absent", {}, "no such object or folder"],
    ["s3://data/*.absent", {}, "no object matches"],
    [
      "s3://data/set",
      { AWS_ACCESS_KEY_ID: "hunter2" },
      "does not know the access key in AWS_ACCESS_KEY_ID",
    ],
    [
      "s3://data/set",
      { AWS_SECRET_ACCESS_KEY: "hunter2" },
      "the secret in AWS_SECRET_ACCESS_KEY is wrong",
    ],
    [
      "s3://data/set",
      { AWS_SESSION_TOKEN: "hunter2" },
      "the token in AWS_SESSION_TOKEN is wrong or has expired",
    ],
    ["s3://data/set", { AWS_SESSION_TOKEN: "hunter2\nx" }, "one line of ASCII text"],
    ["s3://data/set", { AWS_SECRET_ACCESS_KEY: "" }, "set both"],
    [
      "s3://data/set",
      { AWS_ACCESS_KEY_ID: "", AWS_SECRET_ACCESS_KEY: "" },
      "access is denied without credentials",
    ],
    ["s3://key:hunter2@data/set", {}, "a bucket's name has only"],
    ["s3://data/a/../one.tfrecord", {}, ". or .. as a part"],
  ]) {
    const { status, stderr } = cli(["count", source], { env: { ...process.env, ...env } });
    assert.ok(status === 2 && stderr.includes(message) && !stderr.includes("hunter2"), stderr);
  }
});

test("a public object needs no credentials and no right to list, and temporary keys work", async () => {
  const body = new URLSearchParams({ Action: "AssumeRole", Version: "2011-06-15" }).toString();
  const headers = { "content-type": "application/x-www-form-urlencoded" };
  const answer = await (
    await minio.client.fetch(minio.endpoint, {
      method: "POST",
      body,
      headers,
      aws: { service: "sts" },
    })
  ).text();
  const [id, secret, token] = ["AccessKeyId", "SecretAccessKey", "SessionToken"].map(
    (name) => RegExp(`<${name}>([^<]*)`).exec(answer)[1],
  );
  Object.assign(process.env, {
    AWS_ACCESS_KEY_ID: id,
    AWS_SECRET_ACCESS_KEY: secret,
    AWS_SESSION_TOKEN: token,
  });
  assert.equal(await countRecords("s3://data/set"), 4);
  Object.assign(process.env, {
    AWS_ACCESS_KEY_ID: "",
    AWS_SECRET_ACCESS_KEY: "",
    AWS_SESSION_TOKEN: "",
  });
  assert.equal(await countRecords("s3://open/x"), 3);
});

test("a busy server and a broken download are tried again", async () => {
  let requests = 0;
  const failing = async (url, init) => {
    if (++requests % 2 === 1) return new Response("", { status: 503 });
    const response = await fetch(url, init);
    if (response.status !== 200 || url.includes("?")) return response;
    return new Response((await response.arrayBuffer()).slice(0, 25), response);
  };
  assert.equal(await countRecords("s3://data/days", { fetch: failing }), 9);
  await assert.rejects(
    countRecords("s3://data/days", { fetch: failing, maxRetries: 0 }),
    /503, after the limit maxRetries of 0/,
  );
});

test("a server that is busy for three seconds is waited for, and a refusal gives its reason", async () => {
  const [start, asked] = [Date.now(), []];
  const answer = (status, code, message) =>
    new Response(`<Error><Code>${code}</Code><Message>${message}</Message></Error>`, { status });
  const busy = (url, init) => {
    asked.push(Date.now());
    return Date.now() - start < 3000
      ? answer(503, "SlowDown", "Reduce your rate")
      : fetch(url, init);
  };
  await assert.rejects(
    countRecords("s3://data/one.tfrecord", { fetch: busy, maxRetries: 1 }),
    /503 \(SlowDown: Reduce your rate\)/,
  );
  assert.equal(await countRecords("s3://data/one.tfrecord", { fetch: busy }), 3);
  assert.ok(asked.length < 20);

  const message = "Bucket is a requester pays bucket but no user project provided. Token: hunter2";
  process.env.GOOGLE_OAUTH_ACCESS_TOKEN = "hunter2";
  const pays = async () => new Response(JSON.stringify({ error: { message } }), { status: 400 });
  await assert.rejects(countRecords("gs://data/x", { fetch: pays }), /requester pays.*Token: …\)$/);
});

test("an empty object that marks a folder stands for the folder", async () => {
  // A MinIO server does not list what lies under an object's name.
  const objects = { data: "", "data/more": "", "data/more/part-1": ABC, "data/part-0": ABC };
  const store = async (url) => {
    const { pathname, searchParams } = new URL(url);
    const key = pathname.split("/o/")[1];
    if (key)
      return new Response(objects[decodeURIComponent(key)], {
        headers: { "content-length": objects[decodeURIComponent(key)].length },
      });
    const items = Object.entries(objects)
      .filter(([name]) => name.startsWith(searchParams.get("prefix")))
      .map(([name, { length }]) => ({ name, size: length }));
    return new Response(JSON.stringify({ items }));
  };
  const files = await countRecordsByFile("gs://b/data", { fetch: store });
  assert.deepEqual(
    files.map(({ records }) => records),
    [3, 3],
  );
  assert.equal(await countRecords("s3://data/empty"), 0);
});

test("Amazon's addresses, regions and refusals", async () => {
  delete process.env.AWS_ENDPOINT_URL;
  const asked = [];
  const amazon =
    (code, status) =>
    async (url, { headers }) => {
      asked.push([
        url,
        /Credential=[^,]*?\/\d+\/([^/]+)/.exec(headers.get("authorization"))[1],
        headers.has("x-api-key"),
      ]);
      if (!url.includes("eu-west-1"))
        return new Response("", { status: 301, headers: { "x-amz-bucket-region": "eu-west-1" } });
      return new Response(`<Error><Code>${code}</Code><Token-0>hunter2</Token-0></Error>`, {
        status,
      });
    };
  const options = {
    fetch: amazon("ExpiredToken", 400),
    headers: { "x-api-key": "for another server" },
  };
  await assert.rejects(countRecords("s3://data/x", options), {
    message: "s3://data/x: the token in AWS_SESSION_TOKEN has expired; get new credentials",
  });
  await assert.rejects(
    countRecords("s3://a.b/x", { fetch: amazon("RequestTimeTooSkewed", 403) }),
    /clock/,
  );
  assert.deepEqual(asked, [
    ["https://data.s3.us-east-1.amazonaws.com/x", "us-east-1", false],
    ["https://data.s3.eu-west-1.amazonaws.com/x", "eu-west-1", false],
    ["https://s3.us-east-1.amazonaws.com/a.b/x", "us-east-1", false],
    ["https://s3.eu-west-1.amazonaws.com/a.b/x", "eu-west-1", false],
  ]);
  await assert.rejects(
    countRecords("s3://data/", { fetch: async () => new Response("<html>Sign in</html>") }),
    /not a listing/,
  );
});

test("GCS is listed by pages, and says why it refuses", async (t) => {
  const objects = {
    "d/t-00000-of-00003": ABC,
    "d/t-00001-of-00003": ABC,
    "d/t-00002-of-00003": frames(["é"]),
    "d/": "",
  };
  const url = await listen(t, (request, response) => {
    const { pathname, searchParams } = new URL(request.url, url);
    const [, bucket, key] = /^\/storage\/v1\/b\/([^/]+)\/o(?:\/([^/]+))?$/.exec(pathname);
    const refuse = (code, message) =>
      response.writeHead(code).end(JSON.stringify({ error: { code, message } }));
    if (request.headers.authorization !== "Bearer good")
      return refuse(401, `Invalid Credentials ${request.headers.authorization}`);
    if (bucket !== "data") return refuse(404, "The specified bucket does not exist.");
    if (key)
      return decodeURIComponent(key) in objects
        ? response.end(objects[decodeURIComponent(key)])
        : refuse(404, "No such object");
    const all = Object.keys(objects)
      .sort()
      .filter((name) => name.startsWith(searchParams.get("prefix")));
    const from = Number(searchParams.get("pageToken"));
    const items = all
      .slice(from, from + 2)
      .map((name) => ({ name, size: String(objects[name].length) }));
    response.end(
      JSON.stringify({
        kind: "storage#objects",
        ...(all.length > 0 && { items }),
        ...(from + 2 < all.length && { nextPageToken: String(from + 2) }),
      }),
    );
  });
  process.env.STORAGE_EMULATOR_HOST = new URL(url).host;
  await assert.rejects(
    countRecords("gs://data/d"),
    /denied without credentials; set GOOGLE_OAUTH_ACCESS_TOKEN/,
  );
  process.env.GOOGLE_OAUTH_ACCESS_TOKEN = "stale";
  await assert.rejects(
    countRecords("gs://data/d"),
    ({ message }) => /has expired or is wrong/.test(message) && !message.includes("stale"),
  );
  process.env.GOOGLE_OAUTH_ACCESS_TOKEN = "good\n";
  for (const source of ["d", "d/t@3", "d/t-*"])
    assert.equal(await countRecords(`gs://data/${source}`), 7);
  assert.equal(await countRecords("gs://data/d/t-00002-of-00003"), 1);
  await assert.rejects(countRecords("gs://absent/d"), /there is no such bucket/);
  await assert.rejects(countRecords("gs://data/e"), /no such object or folder/);
});

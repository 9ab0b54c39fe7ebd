import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { test } from "node:test";
import { promisify } from "node:util";
import { gzipSync } from "node:zlib";
import { countRecords } from "tensorwire";
import { listen } from "./remote.js";
import { ABC, CLI, cli } from "./support.js";

const headers = { "X-Api-Key": "hunter2", Authorization: "Bearer hunter2" };
const secretsIn = (request) => JSON.stringify(request.headers).split("hunter2").length - 1;

test("headers reach their server, and follow no redirect to another origin or back", async (t) => {
  for (const encoding of [{}, { "content-encoding": "gzip" }]) {
    const seen = new Set();
    const other = await listen(t, (request, response) => {
      seen.add(`other ${secretsIn(request)}`);
      response.writeHead(307, { location: `${own}/back` }).end();
    });
    const own = await listen(t, (request, response) => {
      seen.add(`${request.url} ${secretsIn(request)}`);
      const location = { "/data": "/moved", "/moved": other }[request.url];
      if (location) response.writeHead(302, { location }).end();
      else
        response.writeHead(200, encoding).end(encoding["content-encoding"] ? gzipSync(ABC) : ABC);
    });
    assert.equal(await countRecords(own, { headers }), 3);
    assert.deepEqual([...seen], ["/data 2", "/moved 2", "other 0", "/data/back 0"]);
  }
});

test("a redirect without end is an error", async (t) => {
  const url = await listen(t, (_, response) =>
    response.writeHead(302, { location: "/data" }).end(),
  );
  await assert.rejects(countRecords(url, { headers }), {
    message: `${url}: the server redirects more than 20 times`,
  });
});

test("the command takes --header, and repeats none in a message", async (t) => {
  const url = await listen(t, (request, response) =>
    secretsIn(request) === 2 ? response.end(ABC) : response.writeHead(401).end(),
  );
  const flags = ["--header", "X-Api-Key: hunter2", "--header=authorization:Bearer hunter2"];
  assert.equal(
    (await promisify(execFile)(process.execPath, [CLI, "count", url, ...flags])).stdout,
    "3\n",
  );
  for (const header of ["Bearer hunter2", "Bearer hunter2: x", "X-Key: hunter2\r\nHost: x"]) {
    const { status, stderr } = cli(["count", url, "--header", header]);
    assert.ok(status === 2 && /header/.test(stderr) && !stderr.includes("hunter2"), stderr);
  }
});

test("the option fetch makes every request", async () => {
  const asked = [];
  const fetch = async (url) => asked.push(url) && new Response(ABC);
  assert.equal(await countRecords("https://example.invalid/x", { fetch }), 3);
  assert.deepEqual(asked, ["https://example.invalid/x"]);
});

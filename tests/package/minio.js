// A real S3 server on loopback, for the length of a test file.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { setTimeout } from "node:timers/promises";
import { AwsClient } from "aws4fetch";
import { folder, ROOT } from "./support.js";

export const KEYS = { accessKeyId: "tester", secretAccessKey: "a-secret-for-tests" };

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

export async function startMinio() {
  const program = execFileSync(
    "bash",
    ["-c", 'source scripts/tools.sh; need_minio; echo "$MINIO"'],
    { cwd: ROOT, encoding: "utf8" },
  ).trim();
  const address = `127.0.0.1:${await freePort()}`;
  const env = {
    HOME: folder(),
    MINIO_ROOT_USER: KEYS.accessKeyId,
    MINIO_ROOT_PASSWORD: KEYS.secretAccessKey,
    MINIO_UPDATE: "off",
    MINIO_BROWSER: "off",
  };
  const server = spawn(program, ["server", "--quiet", "--address", address, folder()], {
    env,
    stdio: "ignore",
  });
  const endpoint = `http://${address}`;
  const client = new AwsClient({ ...KEYS, service: "s3", region: "us-east-1" });
  const isReady = () =>
    fetch(`${endpoint}/minio/health/cluster`).then(
      ({ ok }) => ok,
      () => false,
    );
  while (!(await isReady())) {
    if (server.exitCode !== null) throw new Error("MinIO did not start");
    await setTimeout(100);
  }
  return {
    endpoint,
    client,
    /** Makes a bucket, an object or a policy. */
    async put(path, body, query = "") {
      const response = await client.fetch(
        `${endpoint}/${path.split("/").map(encodeURIComponent).join("/")}${query}`,
        { method: "PUT", body },
      );
      if (!response.ok) throw new Error(await response.text());
    },
    stop: () => server.kill("SIGKILL") && once(server, "exit"),
  };
}

// Packs and installs the package outside the checkout, as on a machine with no compiler.

import { execFileSync } from "node:child_process";
import { cpSync, existsSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { folder, ROOT } from "./support.js";

export const run = (cwd, command, args, env = process.env) =>
  execFileSync(command, args, { cwd, env, encoding: "utf8", stdio: "pipe" });

/** An environment whose PATH has only what npm and git themselves need. */
function withoutCompilers() {
  const bin = folder();
  for (const name of ["node", "npm", "git", "sh", "env", "sed", "basename", "uname"])
    symlinkSync(run(ROOT, "sh", ["-c", `command -v ${name}`]).trim(), join(bin, name));
  const inherited = Object.entries(process.env).filter(
    ([name]) => !/^npm_(package|lifecycle|config_local)|^NODE_TEST/.test(name),
  );
  return { ...Object.fromEntries(inherited), PATH: bin };
}

export const env = withoutCompilers();

export function pack() {
  const repository = folder();
  const files = run(ROOT, "git", [
    "ls-files",
    "-z",
    "--cached",
    "--others",
    "--exclude-standard",
  ]).split("\0");
  for (const name of files.filter((name) => name && existsSync(join(ROOT, name))))
    cpSync(join(ROOT, name), join(repository, name));
  run(repository, "git", ["init", "--quiet"]);
  run(repository, "git", ["add", "."]);
  run(repository, "git", [
    "-c",
    "user.name=test",
    "-c",
    "user.email=test@example.com",
    "commit",
    "--quiet",
    "-m",
    "test",
  ]);
  // Packing rebuilds dist/, which other tests are using, so it is done in the copy.
  symlinkSync(join(ROOT, "node_modules"), join(repository, "node_modules"));
  const tarball = join(
    repository,
    run(repository, "npm", ["pack", "--silent"], env).trim().split("\n").pop(),
  );
  return { repository, tarball };
}

/** A new project, with these files, that depends on the package. */
export function install(specifier, files = {}) {
  const project = folder({ "package.json": "{}", ...files });
  run(project, "npm", ["install", "--no-audit", "--no-fund", "--prefer-offline", specifier], env);
  return project;
}

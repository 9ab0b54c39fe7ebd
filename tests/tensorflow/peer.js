import { execFileSync } from "node:child_process";

/** Runs Python, by default one that has TensorFlow and pyarrow. It gets `input`, and sets `output`; both cross as JSON. */
export function python(code, input, program = process.env.TENSORFLOW_PYTHON) {
  const script = `import json, sys\ninput = json.load(sys.stdin)\n${code}\nprint(json.dumps(output))`;
  const options = {
    input: JSON.stringify(input ?? null),
    encoding: "utf8",
    maxBuffer: 2 ** 29,
    stdio: "pipe",
  };
  return JSON.parse(execFileSync(program, ["-c", script], options));
}

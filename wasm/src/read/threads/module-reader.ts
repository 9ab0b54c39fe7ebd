import { mustBe } from "../../base/errors.js";
import { deferredSource, listInputs } from "../../io/source.js";
import { PART } from "../pipeline/context.js";
import { mapped } from "../pipeline/iterate.js";
import type { ReadOptions } from "../pipeline/options.js";
import type { Source } from "../../base/types/source.js";
import type { Reader } from "./protocol.js";
import { spread, type ThreadOptions } from "./spread.js";

/** As for work that JavaScript does on each value. */
const COST = 256;

export function moduleReader<T, Options extends ReadOptions>(url: string): Reader<T, Options> {
  type Read = (source: Source, options: Options) => AsyncIterable<T>;
  return {
    name: url,
    cost: COST,
    detects: () => true,
    async *read(inputs, options, { part }) {
      const module = (await import(/* @vite-ignore */ /* webpackIgnore: true */ url)) as {
        default?: Read;
      };
      if (typeof module.default !== "function")
        throw mustBe(`the default export of ${url}`, "a function", module.default);
      yield* module.default(
        inputs.map((input) => input.source!),
        { ...options, [PART]: part },
      );
    },
  };
}

/**
 * Runs your own code in the threads. The module's default export, `(source, options)`, is called for
 * each part of the source. It must read that with those options, once, and yield plain data, which
 * comes out here in order. Options of your own reach it too, if they are plain data.
 */
export function readInThreads<
  T,
  Options extends ReadOptions & ThreadOptions = ReadOptions & ThreadOptions,
>(source: Source, module: URL, options: Options = {} as Options): AsyncIterable<T> {
  if (!(module instanceof URL)) throw mustBe("the module", "a URL", module);
  const reader = moduleReader<T, Options>(module.href);
  return mapped(
    // Opened apart, since options of the user's own are not to be refused.
    () =>
      spread(
        reader,
        deferredSource((access) => listInputs(source, access)),
        options,
      ),
    ({ value }) => value,
  );
}

import { invalid, placed, TensorwireError } from "../../base/errors.js";
import { remoteInput } from "../http.js";
import { contentLength } from "../http-answer.js";
import { discard } from "../request.js";
import type { Access, Input } from "../../base/types/io.js";
import { Gcs } from "./gcs.js";
import { S3 } from "./s3.js";
import { persistently, type Refusal, type Store, type StoredObject } from "./store.js";

/** The bucket of one address. */
export class Bucket {
  /** The address before the key, with a slash at its end. */
  readonly base: string;
  readonly key: string;
  /** By name, of the objects that have been listed. */
  readonly sizes = new Map<string, number>();
  private readonly prefixes: string[] = [];
  private readonly store: Store;

  constructor(
    private readonly address: string,
    private readonly access: Access,
  ) {
    const [, scheme, name, key = ""] =
      /^(\w+):\/\/([a-z\d][\w.-]*)(?:\/(.*))?$/is.exec(address) ?? [];
    // Hadoop once took a key and a secret before the name.
    if (name === undefined)
      throw invalid("a bucket's name has only letters, digits, dots, hyphens and underscores", {
        file: address.replace(/\/\/.*/s, "//…"),
      });
    [this.base, this.key] = [`${scheme}://${name}/`, key];
    try {
      this.store = scheme!.toLowerCase() === "gs" ? new Gcs(name, access) : new S3(name, access);
    } catch (error) {
      throw placed(error, { file: address });
    }
  }

  input(name: string): Input {
    const { store } = this;
    const key = name.slice(this.base.length);
    return remoteInput(
      {
        name,
        ask: (request) => store.askForObject(key, request),
        explain: async (response) => (await store.explain(response)).reason,
      },
      this.access,
      this.sizes.get(name),
    );
  }

  /** Asks for a byte of the object, which takes no right to list. */
  lookUp(key: string): Promise<Refusal | "empty" | "found"> {
    const request = { headers: new Headers({ range: "bytes=0-0" }), signal: this.access.signal };
    return persistently(
      this.address,
      this.store,
      this.access,
      () => this.store.askForObject(key, request),
      async (response) => {
        if (!response.ok && response.status !== 416) return this.store.explain(response);
        discard(response);
        return response.status === 416 || contentLength(response) === 0 ? "empty" : "found";
      },
    );
  }

  /** The names of all the objects whose keys begin so, but not the markers that stand for folders. */
  async list(prefix: string): Promise<string[]> {
    const request = { headers: new Headers(), signal: this.access.signal };
    const failure = (reason: string): Error => new TensorwireError("IO", reason);
    const names: string[] = [];
    const isFile = ({ key }: StoredObject): boolean =>
      key.startsWith(prefix) && !/(\/|_\$folder\$)$/.test(key);
    const tokens = new Set<string>();
    let next: string | undefined;
    do {
      const page = await persistently(
        this.address,
        this.store,
        this.access,
        () => this.store.askForPage(prefix, next, request),
        async (response) => {
          if (!response.ok) throw failure((await this.store.explain(response)).reason);
          const found = await this.store.parsePage(await response.text());
          if (!found || tokens.has(found.next!))
            throw failure("the server's answer is not a listing of the bucket");
          return found;
        },
      );
      for (const { key, size } of page.objects.filter(isFile)) {
        names.push(this.base + key);
        this.sizes.set(this.base + key, size);
      }
      if ((next = page.next) !== undefined) tokens.add(next);
    } while (next !== undefined);
    this.prefixes.push(this.base + prefix);
    // Some tools mark a folder with an empty object of its name.
    const folders = new Set(
      names.flatMap((name) => [...name.matchAll(/\//g)].map(({ index }) => name.slice(0, index))),
    );
    return names.filter((name) => this.sizes.get(name) !== 0 || !folders.has(name));
  }

  lacks(name: string): boolean {
    return !this.sizes.has(name) && this.prefixes.some((prefix) => name.startsWith(prefix));
  }
}

import { invalid, placed, TensorwireError } from "../base/errors.js";
import { remoteInput } from "../io/http.js";
import { discard } from "../io/request.js";
import type { Access, Input } from "../types/io.js";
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
        ask: (question) => store.askForObject(key, question),
        explain: async (response) => (await store.explain(response)).reason,
      },
      this.access,
      this.sizes.get(name),
    );
  }

  /** Asks for a byte of the object, which takes no right to list. Undefined if it is there. */
  refusalOf(key: string): Promise<Refusal | undefined> {
    const question = { headers: new Headers({ range: "bytes=0-0" }), signal: this.access.signal };
    return persistently(
      this.address,
      this.access,
      () => this.store.askForObject(key, question),
      async (response) =>
        response.ok || response.status === 416
          ? void discard(response)
          : this.store.explain(response),
    );
  }

  /** The names of all the objects whose keys begin so, but not the markers that stand for folders. */
  async list(prefix: string): Promise<string[]> {
    const question = { headers: new Headers(), signal: this.access.signal };
    const failure = (reason: string): Error => new TensorwireError("IO", reason);
    const names: string[] = [];
    const isFile = ({ key }: StoredObject): boolean =>
      key.startsWith(prefix) && !/(\/|_\$folder\$)$/.test(key);
    const tokens = new Set<string>();
    let next: string | undefined;
    do {
      const page = await persistently(
        this.address,
        this.access,
        () => this.store.askForPage(prefix, next, question),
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
    return names;
  }

  lacks(name: string): boolean {
    return !this.sizes.has(name) && this.prefixes.some((prefix) => name.startsWith(prefix));
  }
}

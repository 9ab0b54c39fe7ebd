import type { Request } from "../inspect/index.js";
import { proxy, wrap } from "comlink";
import { init } from "tensorwire";
import type { Status } from "../shared/model.js";
import { MODULE, startWorker } from "./assets.js";
import type { Reader } from "./hooks.js";

/** One data set's worker. It lives until the page and every export have let go of it. */
export class Session {
  private static count = 0;
  private static spare: Session | undefined;
  readonly number = Session.count++;
  private readonly worker = startWorker();
  readonly reader = wrap(this.worker) as unknown as Reader;
  private holders = 1;
  private readonly failure = new Promise<never>((_, reject) => {
    this.worker.onerror = ({ message }) =>
      reject(new Error(message || "The inspector's worker could not start."));
  });

  /** The page prints floats and checks expressions with the module too. */
  readonly ready = Promise.race([
    this.failure,
    Promise.all([init(MODULE), this.reader.prepare(MODULE)]),
  ]);

  /** Loads a worker and the module while the user is still choosing a file. `open` reports any failure. */
  static prepare(): void {
    Session.spare ??= new Session();
    Session.spare.ready.catch(() => undefined);
  }

  static take(): Session {
    const session = Session.spare ?? new Session();
    Session.spare = undefined;
    return session;
  }

  /** `onStatus` is first called when there is something to show. */
  open(request: Request, onStatus: (status: Status) => void): Promise<void> {
    const report = (status: Status): unknown =>
      (status.rows > 0 || status.indexing !== "running") && onStatus(status);
    return Promise.race([
      this.failure,
      this.ready.then(() => this.reader.open(request, proxy(report))),
    ]);
  }

  hold(): void {
    this.holders++;
  }

  release(): void {
    if (--this.holders === 0) this.worker.terminate();
  }
}

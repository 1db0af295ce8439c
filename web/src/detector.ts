import { type Connection, connect, findWorker } from "./connection";
import { isGpuWorthTrying, rememberThatGpuLost } from "./gpu-memory";
import type { Calls, FromWorker } from "./protocol";
import {
  type BackendChoice,
  type Draft,
  type Explanation,
  isBackendChoice,
  type Listing,
  type Overview,
  type Result,
} from "./types";

/** More of a field than is ever read, so a pasted log is not copied at every key. */
const LONGEST_FIELD = 32_000;

export interface LoadOptions {
  /** Default: `auto`. */
  backend?: BackendChoice;
}

/** Opens a bundle (default: this script's folder), and resolves at its first segment. */
export async function load(bundle?: string | URL, options: LoadOptions = {}): Promise<Detector> {
  const { backend = "auto" } = options;
  if (!isBackendChoice(backend)) {
    throw new Error(`unknown backend "${backend}"; use "auto", "webgpu" or "cpu"`);
  }
  const choice = backend === "auto" && !isGpuWorthTrying() ? "cpu" : backend;
  return Detector.open(bundleFolder(bundle), choice);
}

export function bundleFolder(bundle?: string | URL): string {
  if (!bundle && !WORKER_FILE)
    throw new Error('name the bundle\'s folder, as in bundle="/bundle/"');
  // In a variable, or a bundler would take the folder for one of its assets.
  const script = import.meta.url;
  const url = bundle ? new URL(bundle, document.baseURI) : new URL(".", script);
  if (!url.pathname.endsWith("/")) url.pathname += "/";
  return url.href;
}

/**
 * A bundle, open in a worker. Fires `segment` whenever older reports have been added, and `opinion`
 * once `refine` answers.
 */
export class Detector extends EventTarget {
  readonly #connection: Connection;
  readonly #ready = deferred<void>();
  readonly #complete = deferred<void>();
  readonly #calls = new Map<number, Deferred<unknown>>();
  #nextId = 0;
  #stopped?: Error;

  /** Rejects if a segment cannot be had. Checks then go on with the segments that arrived. */
  readonly complete: Promise<void> = this.#complete.promise;

  static async open(bundle: string, backend: BackendChoice): Promise<Detector> {
    const detector = new Detector(await findWorker(bundle), bundle, backend);
    try {
      await detector.#ready.promise;
    } catch (error) {
      detector.close();
      throw error;
    }
    return detector;
  }

  private constructor(worker: URL, bundle: string, backend: BackendChoice) {
    super();
    // Callers need not look at `complete`, so its failure is not an unhandled rejection.
    this.complete.catch(() => {});
    this.#connection = connect(
      worker,
      { type: "load", bundle, backend },
      (event) => this.#receive(event.data),
      (error) => this.#stop(error),
    );
  }

  /** Finds the reports that a draft may duplicate, and its topic. */
  async check(draft: Draft): Promise<Result> {
    return this.#call("check", prepared(draft));
  }

  /** `check` with the bundle's second opinion, which is slower. Null until `opinion` has fired. */
  async refine(draft: Draft): Promise<Result | null> {
    return this.#call("refine", prepared(draft));
  }

  /** Draws both attentions over the words of two titles. */
  explain(title: string, other: string): Promise<Explanation> {
    return this.#call("explain", title, other);
  }

  /** The topics, and a map of the reports that have arrived. */
  overview(): Promise<Overview> {
    return this.#call("overview");
  }

  /** The report with this id, and then the others of its duplicate group. */
  group(id: string): Promise<Listing[]> {
    return this.#call("group", id);
  }

  /** The report that is this point of the overview's map. */
  reportAt(point: number): Promise<Listing | null> {
    return this.#call("reportAt", point);
  }

  /** Ends the worker and frees its memory. Whatever is still pending rejects. */
  close(): void {
    this.#stop(new Error("the detector is closed; call load() again"));
  }

  async #call<Name extends keyof Calls>(
    name: Name,
    ...args: Parameters<Calls[Name]>
  ): Promise<Awaited<ReturnType<Calls[Name]>>> {
    if (this.#stopped) throw this.#stopped;
    const id = this.#nextId++;
    this.#connection.port.postMessage({ type: "call", id, name, args });
    const call = deferred<unknown>();
    this.#calls.set(id, call);
    return (await call.promise.finally(() => this.#calls.delete(id))) as never;
  }

  #stop(reason: Error): void {
    this.#stopped ??= reason;
    this.#connection.close();
    for (const pending of [this.#ready, this.#complete, ...this.#calls.values()]) {
      pending.reject(reason);
    }
  }

  #receive(message: FromWorker): void {
    switch (message.type) {
      case "ready":
        this.#ready.resolve();
        break;
      case "segment":
      case "opinion":
        this.dispatchEvent(new Event(message.type));
        break;
      case "complete":
        this.#complete.resolve();
        break;
      case "load-failed":
        this.#ready.reject(new Error(message.message));
        this.#complete.reject(new Error(message.message));
        break;
      case "gpu-not-worth-it":
        rememberThatGpuLost();
        break;
      case "answer":
        this.#calls.get(message.id)?.resolve(message.value);
        break;
      case "call-failed":
        this.#calls.get(message.id)?.reject(new Error(message.message));
        break;
    }
  }
}

/** A draft is being written now, unless it says otherwise. */
function prepared({ title, body, created }: Draft): Draft {
  const cut = (text?: string) => String(text ?? "").slice(0, LONGEST_FIELD);
  return { title: cut(title), body: cut(body), created: created ?? new Date().toISOString() };
}

type Deferred<T> = PromiseWithResolvers<T>;

// Promise.withResolvers is newer than the wasm SIMD that sets the oldest supported browser.
function deferred<T>(): Deferred<T> {
  const settlers = {} as Omit<Deferred<T>, "promise">;
  const promise = new Promise<T>((resolve, reject) => Object.assign(settlers, { resolve, reject }));
  return { promise, ...settlers };
}

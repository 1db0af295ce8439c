import { connect } from "./connection";
import { bundleFolder } from "./files";
import { isGpuWorthTrying, rememberThatGpuLost } from "./gpu-memory";
import type { Calls, FromWorker, Load, Port } from "./protocol";
import { keepTrying } from "./retry";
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
/** How often the manifest is looked at for a deploy. */
const REFRESH_MS = 120_000;

export interface LoadOptions {
  /** Default: `auto`. */
  backend?: BackendChoice;
  /** Whether to follow deploys once the bundle is whole. Default: true. */
  refresh?: boolean;
}

/** Opens a bundle (default: this script's folder), and resolves at its first segment. */
export function load(bundle?: string | URL, options?: LoadOptions): Promise<Detector> {
  return Detector.open(bundle, options);
}

/**
 * A bundle, open in a worker, and the one owner of when it is loaded: again after a failure, and
 * again for a deploy. Fires `segment` whenever its reports have changed, `error` when it has a new
 * `failure`, and `opinion` once `refine` answers.
 */
export class Detector extends EventTarget {
  readonly #closing = new AbortController();
  readonly #hurry: () => void;
  readonly #calls = new Map<number, Deferred<unknown>>();
  /** Resolved at the first segment or the first failure. */
  readonly #start = deferred<void>();
  #attempt = deferred<void>();
  #port?: Port;
  #isReady = false;
  #nextId = 0;

  /** Why the latest attempt to load failed, if it did. Checks go on with what has arrived. */
  failure?: Error;

  static async open(bundle?: string | URL, options?: LoadOptions): Promise<Detector> {
    const detector = new Detector(bundle, options);
    await detector.#whenReady().catch((error) => {
      detector.close();
      throw error;
    });
    return detector;
  }

  constructor(bundle?: string | URL, { backend = "auto", refresh = true }: LoadOptions = {}) {
    super();
    if (!isBackendChoice(backend)) {
      throw new Error(`unknown backend "${backend}"; use "auto", "webgpu" or "cpu"`);
    }
    const load: Load = {
      type: "load",
      bundle: bundleFolder(bundle),
      backend: backend === "auto" && !isGpuWorthTrying() ? "cpu" : backend,
    };
    const { signal } = this.#closing;
    const attempt = () => {
      this.#attempt = deferred();
      if (this.#port) this.#port.postMessage(load);
      else connect(load, signal, this.#receive).catch(this.#fail);
      return this.complete;
    };
    this.#hurry = keepTrying(attempt, refresh ? REFRESH_MS : 0, signal);
  }

  /** The latest attempt to load. It resolves when every segment is there, or rejects. */
  get complete(): Promise<void> {
    return this.#attempt.promise;
  }

  /** Finds the reports that a draft may duplicate, and its topic. */
  async check(draft: Draft): Promise<Result> {
    this.#hurry();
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
    this.#closing.abort();
    this.#isReady = false;
    this.failure = new Error("the detector is closed; call load() again");
    this.#start.resolve();
    for (const pending of [this.#attempt, ...this.#calls.values()]) pending.reject(this.failure);
  }

  async #whenReady(): Promise<void> {
    await this.#start.promise;
    if (!this.#isReady) throw this.failure;
  }

  async #call<Name extends keyof Calls>(
    name: Name,
    ...args: Parameters<Calls[Name]>
  ): Promise<Awaited<ReturnType<Calls[Name]>>> {
    if (!this.#isReady) await this.#whenReady();
    const id = this.#nextId++;
    this.#port?.postMessage({ type: "call", id, name, args });
    const call = deferred<unknown>();
    this.#calls.set(id, call);
    return (await call.promise.finally(() => this.#calls.delete(id))) as never;
  }

  readonly #fail = (error: Error): void => {
    this.#start.resolve();
    this.#attempt.reject(error);
    if (error.message === this.failure?.message) return;
    this.failure = error;
    this.dispatchEvent(new Event("error"));
  };

  readonly #receive = (message: FromWorker, port: Port): void => {
    this.#port = port;
    switch (message.type) {
      case "ready":
        this.#isReady = true;
        this.failure = undefined;
        this.#start.resolve();
        this.dispatchEvent(new Event("segment"));
        break;
      case "segment":
      case "opinion":
        this.dispatchEvent(new Event(message.type));
        break;
      case "complete":
        this.failure = undefined;
        this.#attempt.resolve();
        break;
      case "load-failed":
        this.#fail(new Error(message.message));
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
  };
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

import type { FromWorker, ToWorker } from "./protocol";
import { type BackendChoice, type Draft, isBackendChoice, type Result } from "./types";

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
  return Detector.open(bundleFolder(bundle), backend);
}

export function bundleFolder(bundle?: string | URL): string {
  const url = bundle ? new URL(bundle, document.baseURI) : new URL(".", import.meta.url);
  if (!url.pathname.endsWith("/")) url.pathname += "/";
  return url.href;
}

/** A bundle, open in a worker. Fires `segment` whenever older reports have been added. */
export class Detector extends EventTarget {
  readonly #worker = startWorker();
  readonly #ready = deferred<void>();
  readonly #complete = deferred<void>();
  readonly #checks = new Map<number, Deferred<Result>>();
  #nextId = 0;
  #stopped?: Error;

  /** Rejects if a segment cannot be had. Checks then go on with the segments that arrived. */
  readonly complete = this.#complete.promise;

  static async open(bundle: string, backend: BackendChoice): Promise<Detector> {
    const detector = new Detector();
    detector.#send({ type: "load", bundle, backend });
    try {
      await detector.#ready.promise;
    } catch (error) {
      detector.close();
      throw error;
    }
    return detector;
  }

  private constructor() {
    super();
    // Callers need not look at `complete`, so its failure is not an unhandled rejection.
    this.complete.catch(() => {});
    this.#worker.onmessage = (event) => this.#receive(event.data);
    this.#worker.onerror = (event) => {
      const cause = event.message ?? "check that it is served as JavaScript and the CSP allows it";
      this.#stop(new Error(`${workerUrl()} could not run: ${cause}`));
    };
  }

  async check({ title, body, created }: Draft): Promise<Result> {
    if (this.#stopped) throw this.#stopped;
    const id = this.#nextId++;
    this.#send({ type: "check", id, draft: { title, body, created } });
    const check = deferred<Result>();
    this.#checks.set(id, check);
    return check.promise.finally(() => this.#checks.delete(id));
  }

  /** Ends the worker and frees its memory. Whatever is still pending rejects. */
  close(): void {
    this.#stop(new Error("the detector is closed; call load() again"));
  }

  #stop(reason: Error): void {
    this.#stopped ??= reason;
    this.#worker.terminate();
    for (const pending of [this.#ready, this.#complete, ...this.#checks.values()]) {
      pending.reject(reason);
    }
  }

  #send(message: ToWorker): void {
    this.#worker.postMessage(message);
  }

  #receive(message: FromWorker): void {
    switch (message.type) {
      case "ready":
        this.#ready.resolve();
        break;
      case "segment":
        this.dispatchEvent(new Event("segment"));
        break;
      case "complete":
        this.#complete.resolve();
        break;
      case "load-failed":
        this.#ready.reject(new Error(message.message));
        this.#complete.reject(new Error(message.message));
        break;
      case "result":
        this.#checks.get(message.id)?.resolve(message.result);
        break;
      case "check-failed":
        this.#checks.get(message.id)?.reject(new Error(message.message));
        break;
    }
  }
}

function workerUrl(): URL {
  return new URL(WORKER_FILE, import.meta.url);
}

function startWorker(): Worker {
  const url = workerUrl();
  const options = { type: "module", name: "dejabug" } as const;
  if (url.origin === location.origin) return new Worker(url, options);

  // A worker's own URL must be of the page's origin, but what it imports need not be.
  const stub = new Blob([`import ${JSON.stringify(url)}`], { type: "text/javascript" });
  const stubUrl = URL.createObjectURL(stub);
  try {
    return new Worker(stubUrl, options);
  } finally {
    URL.revokeObjectURL(stubUrl);
  }
}

type Deferred<T> = PromiseWithResolvers<T>;

// Promise.withResolvers is newer than the wasm SIMD that sets the oldest supported browser.
function deferred<T>(): Deferred<T> {
  const settlers = {} as Omit<Deferred<T>, "promise">;
  const promise = new Promise<T>((resolve, reject) => Object.assign(settlers, { resolve, reject }));
  return { promise, ...settlers };
}

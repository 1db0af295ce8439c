import type { Calls, FromWorker, Load } from "../protocol";
import type { BackendChoice, Result } from "../types";
import { Backends } from "./backends";
import { cpuBuild } from "./builds";
import { Bundle, isSame } from "./bundle";
import { downloadManifest, HashedFiles } from "./download";
import { successor } from "./successor";

/** Deploys that one load will follow. */
const MOST_DEPLOYS = 3;
/** How long a first answer waits for the host's manifest, before the cached one will do. */
const PATIENCE_MS = 1000;

/** A bundle's folder as it changes: the version that answers, and what is missing of it. */
export class LiveBundle {
  readonly #folder: string;
  readonly #files: HashedFiles;
  readonly #send: (message: FromWorker) => void;
  #choice: BackendChoice;
  #answering?: Backends;
  /** The host's manifest, as last seen. */
  #latest?: Uint8Array;

  constructor({ bundle, backend }: Load, send: (message: FromWorker) => void) {
    this.#folder = bundle;
    this.#files = new HashedFiles(bundle);
    this.#choice = backend;
    this.#send = send;
  }

  get isReady(): boolean {
    return this.#answering !== undefined;
  }

  async call(name: keyof Calls, args: unknown[]): Promise<unknown> {
    const backends = this.#answering;
    if (!backends) throw new Error("no bundle is loaded");
    const value = await Reflect.apply(backends[name], backends, args);
    // A version that may not be the host's has not checked every report.
    const isCheck = value && (name === "check" || name === "refine");
    const isLatest = this.#latest && backends.bundle.is(this.#latest);
    return isCheck && !isLatest ? { ...(value as Result), complete: false } : value;
  }

  /** Gets what is missing or has changed. Gives a newer worker's address if it takes that one. */
  async load(): Promise<URL | undefined> {
    // Its failure is met when it is needed.
    cpuBuild().catch(() => {});
    let manifest = await this.#manifest();
    for (let deploys = 0; ; deploys++) {
      const wasInDoubt = this.isReady && !this.#latest;
      const newer = successor(this.#folder, manifest);
      this.#latest = manifest;
      if (newer) return newer;
      if (wasInDoubt) this.#send({ type: "segment" });
      try {
        await this.#follow(manifest);
        return undefined;
      } catch (error) {
        // A deploy deletes the files that the last manifest named.
        const latest = await downloadManifest(this.#folder).catch(() => manifest);
        if (deploys === MOST_DEPLOYS || isSame(latest, manifest)) throw error;
        manifest = latest;
      }
    }
  }

  /** Never rejects. It comes last, because the index matters more and they share the bandwidth. */
  async accelerate(): Promise<void> {
    const backends = this.#answering;
    if (!backends || backends.isAccelerated || this.#choice === "cpu") return;
    const outcome = await backends.accelerate(this.#choice);
    if (outcome === "opinion") this.#send({ type: "opinion" });
    else if (outcome === "lost" && this.#choice === "auto") {
      this.#choice = "cpu";
      this.#send({ type: "gpu-not-worth-it" });
    }
  }

  close(): void {
    this.#answering?.close();
  }

  async #manifest(): Promise<Uint8Array> {
    const known = this.#latest;
    if (known) return downloadManifest(this.#folder).catch(() => known);

    // Read first, since a browser may drop its copy as soon as it asks the host.
    const cached = await downloadManifest(this.#folder, "force-cache").catch(() => undefined);
    const fresh = downloadManifest(this.#folder);
    const isInTime = await new Promise((resolve) => {
      fresh.then(resolve, () => resolve(false));
      setTimeout(resolve, PATIENCE_MS, false);
    });
    // Its failure is not the one to report: its files may be gone.
    if (!isInTime && cached && !this.isReady) await this.#followCached(cached).catch(() => {});
    return fresh;
  }

  async #followCached(manifest: Uint8Array): Promise<void> {
    if (!successor(this.#folder, manifest)) await this.#follow(manifest);
  }

  async #follow(manifest: Uint8Array): Promise<void> {
    const backends = this.#answering?.bundle.is(manifest)
      ? this.#answering
      : await this.#open(manifest);
    try {
      if (!this.isReady) this.#answerWith(backends);
      while (!backends.bundle.isWhole) {
        await backends.addNextSegment();
        if (backends === this.#answering) this.#send({ type: "segment" });
      }
    } finally {
      // The earlier version answers meanwhile, so that a warning does not blink. It does not stay if
      // this one is stuck, since it may show a report that has turned private.
      this.#answerWith(backends);
    }
  }

  async #open(manifest: Uint8Array): Promise<Backends> {
    const build = await cpuBuild();
    const backends = await Backends.open(build, new Bundle(manifest, build, this.#files));
    if (this.#choice === "webgpu") await backends.tryWebGpu(this.#choice);
    return backends;
  }

  #answerWith(backends: Backends): void {
    const earlier = this.#answering;
    if (backends === earlier) return;
    this.#answering = backends;
    earlier?.close();
    this.#send({ type: earlier ? "segment" : "ready" });
  }
}

import type { Backend, Manifest } from "../types";
import type { Build, Engine } from "./builds";
import type { HashedFiles } from "./download";
import { guard } from "./traps";

export function isSame(one: Uint8Array, other: Uint8Array): boolean {
  return one.length === other.length && one.every((byte, at) => byte === other[at]);
}

/** One version of a bundle, as one manifest describes it. */
export class Bundle {
  readonly manifest: Uint8Array;
  readonly names: Manifest;
  readonly files: HashedFiles;
  /** Those that its engines have, newest first. */
  readonly #segments: Uint8Array[] = [];

  constructor(manifest: Uint8Array, build: Build, files: HashedFiles) {
    this.manifest = manifest;
    this.names = build.readManifest(manifest);
    this.files = files;
    const { model, words, ledger, segments } = this.names;
    files.keepOnly([model, words, ledger, ...segments]);
    // Only what the first answer needs.
    files.prefetch([model, words, ledger, ...segments.slice(0, 1)]);
  }

  get isWhole(): boolean {
    return this.#segments.length === this.names.segments.length;
  }

  get hasOpinion(): boolean {
    return Boolean(this.names.opinion?.length);
  }

  is(manifest: Uint8Array): boolean {
    return isSame(this.manifest, manifest);
  }

  /** An engine with the segments so far. */
  async openEngine(build: Build, backend: Backend): Promise<Engine> {
    const open = (...files: [Uint8Array, Uint8Array, Uint8Array]) =>
      guard(build.Engine.open(this.manifest, ...files, backend));
    const { model, words, ledger } = this.names;
    // The CPU's engine is the first, so a GPU that fails is no reason to doubt the files.
    const engine = await (backend === "cpu"
      ? this.files.use([model, words, ledger], open)
      : open(...(await this.files.use([model, words, ledger], (...files) => files))));
    for (const segment of this.#segments) engine.addSegment(segment);
    return engine;
  }

  /** An engine takes its segments in order, so those that arrive past a missing one wait for it. */
  async addNextSegment(add: (segment: Uint8Array) => Promise<void>): Promise<void> {
    const [next, ...older] = this.names.segments.slice(this.#segments.length);
    if (!next) return;
    // After the first answer, one more is under way while each is used.
    if (this.#segments.length > 0) this.files.prefetch([next, ...older.slice(0, 1)]);
    await this.files.use([next], async (segment) => {
      await add(segment);
      this.#segments.push(segment);
    });
  }
}

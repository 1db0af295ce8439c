import type { Reranker } from "../../wasm/opinion/dejabug_wasm.js";
import type { Draft, Result } from "../types";
import { type Engine, opinionBuild } from "./builds";
import type { Bundle } from "./bundle";
import { HashedFiles } from "./download";
import { guard } from "./traps";
import { Turns } from "./turns";

/** The pair model on WebGPU. It has an engine of its own, so that no first answer waits for it. */
export class SecondOpinion {
  readonly #turns = new Turns();
  readonly #reranker: Reranker;
  readonly #engine: Engine;

  static async open(bundle: Bundle): Promise<SecondOpinion> {
    const build = await opinionBuild();
    // Not among the bundle's own files, which stay in memory.
    const reranker = await new HashedFiles(bundle.files.folder).use(
      bundle.names.opinion ?? [],
      (...parts) => guard(build.Reranker.open(bundle.manifest, parts)),
    );
    return new SecondOpinion(reranker, await bundle.openEngine(build, "cpu"));
  }

  private constructor(reranker: Reranker, engine: Engine) {
    this.#reranker = reranker;
    this.#engine = engine;
  }

  async check(draft: Draft): Promise<Result> {
    const result = await this.#turns.take(() => guard(this.#reranker.check(this.#engine, draft)));
    return { ...result, backend: "webgpu" };
  }

  close(): Promise<void> {
    return this.#turns.take(async () => {
      this.#reranker.free();
      this.#engine.free();
    });
  }
}

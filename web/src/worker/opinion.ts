import type { Adviser } from "../../wasm/opinion/dejabug_wasm.js";
import { download } from "../download";
import type { Draft, Result } from "../types";
import { type Engine, opinionBuild } from "./builds";
import { type Bundle, openEngine } from "./bundle";
import { guard } from "./traps";
import { Turns } from "./turns";

/** The pair model on WebGPU. It has an engine of its own, so that no first answer waits for it. */
export class SecondOpinion {
  readonly #turns = new Turns();
  readonly #adviser: Adviser;
  readonly #engine: Engine;

  static async open(bundle: Bundle): Promise<SecondOpinion> {
    const [build, ...parts] = await Promise.all([
      opinionBuild(),
      ...bundle.opinion.map((url) => download(url)),
    ]);
    const adviser = await guard(build.Adviser.open(bundle.manifest, parts));
    return new SecondOpinion(adviser, await openEngine(build, bundle, "cpu"));
  }

  private constructor(adviser: Adviser, engine: Engine) {
    this.#adviser = adviser;
    this.#engine = engine;
  }

  async check(draft: Draft): Promise<Result> {
    const result = await this.#turns.take(() => guard(this.#adviser.check(this.#engine, draft)));
    return { ...result, backend: "webgpu" };
  }
}

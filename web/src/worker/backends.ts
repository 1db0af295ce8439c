import { messageOf } from "../errors";
import type { Calls } from "../protocol";
import type { Draft, Explanation, Listing, Overview, Result } from "../types";
import { adapterKind } from "./adapter";
import { type Build, type Engine, opinionBuild, webGpuBuild } from "./builds";
import type { Bundle } from "./bundle";
import { SecondOpinion } from "./opinion";
import { medianCheckTime } from "./timing";
import { guard, throwIfTrapped } from "./traps";
import { Turns } from "./turns";

/** WebGPU has `lost` if its build came and was wrong or slow. */
type Trial = "won" | "lost" | "untried";

/** Answers from one version of a bundle: on WebGPU while that works, with the CPU always ready behind it. */
export class Backends implements Calls {
  readonly bundle: Bundle;
  readonly #cpu: Engine;
  #gpu?: Engine;
  #opinion?: SecondOpinion;
  #trial?: Trial;
  readonly #turns = new Turns();
  isAccelerated = false;

  /** With the newest segment. */
  static async open(cpuBuild: Build, bundle: Bundle): Promise<Backends> {
    const backends = new Backends(bundle, await bundle.openEngine(cpuBuild, "cpu"));
    await backends.addNextSegment().catch((error) => {
      backends.close();
      throw error;
    });
    return backends;
  }

  private constructor(bundle: Bundle, cpu: Engine) {
    this.bundle = bundle;
    this.#cpu = cpu;
  }

  check(draft: Draft): Promise<Result> {
    return this.#turns.take(async () => {
      let gpuFailure: unknown;
      if (this.#gpu) {
        try {
          throwIfTrapped();
          return { ...(await guard(this.#gpu.check(draft))), backend: "webgpu" };
        } catch (error) {
          gpuFailure = error;
        }
      }
      // If the CPU refuses too, the draft is at fault and the GPU stays.
      const result = await guard(this.#cpu.check(draft));
      if (this.#gpu) this.#giveUpGpu(gpuFailure);
      return { ...result, backend: "cpu" };
    });
  }

  async refine(draft: Draft): Promise<Result | null> {
    return this.#opinion?.check(draft).catch((error) => this.#giveUpOpinion(error)) ?? null;
  }

  explain(title: string, other: string): Promise<Explanation> {
    return this.#turns.take(() => guard(this.#cpu.explain(title, other)));
  }

  overview(): Promise<Overview> {
    return this.#turns.take(async () => this.#cpu.overview());
  }

  group(id: string): Promise<Listing[]> {
    return this.#turns.take(async () => this.#cpu.group(id));
  }

  reportAt(point: number): Promise<Listing | null> {
    return this.#turns.take(async () => this.#cpu.reportAt(point));
  }

  /** Frees the engines once the calls under way have ended. */
  close(): Promise<void> {
    return this.#turns.take(async () => {
      this.#cpu.free();
      this.#gpu?.free();
      await this.#opinion?.close();
    });
  }

  addNextSegment(): Promise<void> {
    return this.bundle.addNextSegment((segment) =>
      this.#turns.take(async () => {
        this.#cpu.addSegment(segment);
        try {
          this.#gpu?.addSegment(segment);
        } catch (error) {
          this.#giveUpGpu(error);
        }
      }),
    );
  }

  /** Tries WebGPU, and then the second opinion. Never rejects. */
  async accelerate(choice: "auto" | "webgpu"): Promise<Trial | "opinion"> {
    this.isAccelerated = true;
    const trial = await this.tryWebGpu(choice);
    // A GPU that loses to the CPU on the small network still runs the large one.
    if (trial === "untried" || !this.bundle.hasOpinion) return trial;
    this.#opinion = await SecondOpinion.open(this.bundle).catch(
      (error) => this.#giveUpOpinion(error) ?? undefined,
    );
    return this.#opinion ? "opinion" : trial;
  }

  /** Never rejects. Checks go on meanwhile, but no segment may be added until it resolves. */
  async tryWebGpu(choice: "auto" | "webgpu"): Promise<Trial> {
    this.#trial ??= await this.#openWebGpu(choice);
    return this.#trial;
  }

  async #openWebGpu(choice: "auto" | "webgpu"): Promise<Trial> {
    let build: Build | undefined;
    try {
      throwIfTrapped();
      const adapter = await adapterKind();
      if (choice === "auto" && adapter !== "hardware") {
        console.debug("dejabug: staying on the CPU: no hardware adapter");
        return "untried";
      }
      if (adapter === "none") throw new Error("this browser offers no adapter");

      build = await (this.bundle.hasOpinion ? opinionBuild() : webGpuBuild());
      const gpu = await this.bundle.openEngine(build, "webgpu");
      if (choice === "auto" && (await this.#isSlowerThanCpu(gpu))) {
        gpu.free();
        console.debug("dejabug: staying on the CPU: WebGPU is slower on this device");
        return "lost";
      }
      await this.#turns.take(async () => {
        this.#gpu = gpu;
      });
      console.debug("dejabug: WebGPU takes over");
      return "won";
    } catch (error) {
      this.#giveUpGpu(error);
      return build ? "lost" : "untried";
    }
  }

  #giveUpOpinion(reason: unknown): null {
    this.#opinion = undefined;
    console.warn(
      `dejabug: the second opinion failed, so first answers stand: ${messageOf(reason)}`,
    );
    return null;
  }

  async #isSlowerThanCpu(gpu: Engine): Promise<boolean> {
    const gpuTime = await medianCheckTime((draft) => guard(gpu.check(draft)));
    const cpuTime = await medianCheckTime((draft) => this.check(draft));
    return gpuTime > cpuTime;
  }

  // The engine is not freed: after a trap, calling into its build is not safe.
  #giveUpGpu(reason: unknown): void {
    this.#gpu = undefined;
    console.warn(`dejabug: WebGPU failed, so the CPU answers: ${messageOf(reason)}`);
  }
}

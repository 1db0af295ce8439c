import { messageOf } from "../errors";
import type { Calls } from "../protocol";
import type { Backend, Draft, Explanation, Listing, Overview, Result } from "../types";
import { adapterKind } from "./adapter";
import { type Build, type Engine, webGpuBuild } from "./builds";
import type { Bundle } from "./bundle";
import { medianCheckTime } from "./timing";
import { guard, throwIfTrapped } from "./traps";

/** Answers on WebGPU while that works, with the CPU always ready behind it. */
export class Backends implements Calls {
  readonly #cpu: Engine;
  #gpu?: Engine;
  #queue: Promise<unknown> = Promise.resolve();

  static async open(cpuBuild: Build, bundle: Bundle): Promise<Backends> {
    return new Backends(await openEngine(cpuBuild, bundle, "cpu"));
  }

  private constructor(cpu: Engine) {
    this.#cpu = cpu;
  }

  check(draft: Draft): Promise<Result> {
    return this.#inTurn(async () => {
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

  explain(title: string, other: string): Promise<Explanation> {
    return this.#inTurn(() => guard(this.#cpu.explain(title, other)));
  }

  overview(): Promise<Overview> {
    return this.#inTurn(async () => this.#cpu.overview());
  }

  group(id: string): Promise<Listing[]> {
    return this.#inTurn(async () => this.#cpu.group(id));
  }

  reportAt(point: number): Promise<Listing | null> {
    return this.#inTurn(async () => this.#cpu.reportAt(point));
  }

  /** Frees the engines once the calls under way have ended. */
  close(): Promise<void> {
    return this.#inTurn(async () => {
      this.#cpu.free();
      this.#gpu?.free();
    });
  }

  addSegment(segment: Uint8Array): Promise<void> {
    return this.#inTurn(async () => {
      this.#cpu.addSegment(segment);
      try {
        this.#gpu?.addSegment(segment);
      } catch (error) {
        this.#giveUpGpu(error);
      }
    });
  }

  /**
   * Never rejects. Checks go on meanwhile, but no segment may be added until it resolves. WebGPU has
   * `lost` if its build came and was wrong or slow.
   */
  async tryWebGpu(bundle: Bundle, choice: "auto" | "webgpu"): Promise<"won" | "lost" | "untried"> {
    let build: Build | undefined;
    try {
      const adapter = await adapterKind();
      if (choice === "auto" && adapter !== "hardware") {
        console.debug("dejabug: staying on the CPU: no hardware adapter");
        return "untried";
      }
      if (adapter === "none") throw new Error("this browser offers no adapter");

      build = await webGpuBuild();
      const gpu = await openEngine(build, bundle, "webgpu");
      if (choice === "auto" && (await this.#isSlowerThanCpu(gpu))) {
        gpu.free();
        console.debug("dejabug: staying on the CPU: WebGPU is slower on this device");
        return "lost";
      }
      await this.#inTurn(async () => {
        this.#gpu = gpu;
      });
      console.debug("dejabug: WebGPU takes over");
      return "won";
    } catch (error) {
      this.#giveUpGpu(error);
      return build ? "lost" : "untried";
    }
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

  /** An engine takes one call at a time. */
  #inTurn<T>(job: () => Promise<T>): Promise<T> {
    const outcome = this.#queue.then(job);
    this.#queue = outcome.catch(() => {});
    return outcome;
  }
}

async function openEngine(build: Build, bundle: Bundle, backend: Backend): Promise<Engine> {
  const { manifest, model, ledger, segments } = bundle;
  const engine = await guard(build.Engine.open(manifest, model, ledger, backend));
  for (const segment of segments) engine.addSegment(segment);
  return engine;
}

import { messageOf } from "../errors";
import type { Backend, Draft, Result } from "../types";
import { adapterKind } from "./adapter";
import { type Build, type Engine, webGpuBuild } from "./builds";
import type { Bundle } from "./bundle";
import { medianCheckTime } from "./timing";
import { guard, throwIfTrapped } from "./traps";

/** Answers on WebGPU while that works, with the CPU always ready behind it. */
export class Backends {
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

  /** Never rejects. Checks go on meanwhile, but no segment may be added until it resolves. */
  async tryWebGpu(bundle: Bundle, choice: "auto" | "webgpu"): Promise<void> {
    try {
      const adapter = await adapterKind();
      if (choice === "auto" && adapter !== "hardware") {
        console.debug("dejabug: staying on the CPU: no hardware adapter");
        return;
      }
      if (adapter === "none") throw new Error("this browser offers no adapter");

      const gpu = await openEngine(await webGpuBuild(), bundle, "webgpu");
      if (choice === "auto" && (await this.#isSlowerThanCpu(gpu))) {
        gpu.free();
        console.debug("dejabug: staying on the CPU: WebGPU is slower on this device");
        return;
      }
      await this.#inTurn(async () => {
        this.#gpu = gpu;
      });
      console.debug("dejabug: WebGPU takes over");
    } catch (error) {
      this.#giveUpGpu(error);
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

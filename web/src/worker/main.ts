import { downloadManifest } from "../download";
import { messageOf } from "../errors";
import type { FromWorker, Port, ToWorker } from "../protocol";
import type { BackendChoice } from "../types";
import { Backends } from "./backends";
import { type Build, cpuBuild } from "./builds";
import { downloadBundle, inOrder } from "./bundle";
import { successor } from "./successor";
import { catchTraps } from "./traps";

/** Deploys that one load will follow. */
const MOST_DEPLOYS = 3;

if (!("document" in globalThis)) {
  catchTraps();
  serve(globalThis as Port);
}

/** Answers one detector. */
export function serve(port: Port): void {
  const send = (message: FromWorker) => port.postMessage(message);
  let backends: Backends | undefined;

  port.onmessage = async ({ data }: MessageEvent<ToWorker>) => {
    try {
      if (data.type === "load") return await load(data.bundle, data.backend);
      if (!backends) throw new Error("no bundle is loaded");
      const value = await Reflect.apply(backends[data.name], backends, data.args);
      send({ type: "answer", id: data.id, value });
    } catch (error) {
      const message = messageOf(error);
      send(
        data.type === "load"
          ? { type: "load-failed", message }
          : { type: "call-failed", id: data.id, message },
      );
    }
  };

  /** A deploy deletes the files that the last manifest named, so a failure starts over with a new one. */
  async function load(folder: string, choice: BackendChoice): Promise<void> {
    const cpu = cpuBuild();
    // Its failure is met below, unless a successor has taken over.
    cpu.catch(() => {});
    let manifest = await downloadManifest(folder);
    for (let deploys = 0; ; deploys++) {
      const newer = successor(folder, manifest);
      if (newer) return handOver(newer, { type: "load", bundle: folder, backend: choice });
      try {
        return await loadVersion(folder, manifest, await cpu, choice);
      } catch (error) {
        const latest = await downloadManifest(folder).catch(() => manifest);
        if (deploys === MOST_DEPLOYS || latest.join() === manifest.join()) throw error;
        manifest = latest;
      }
    }
  }

  async function handOver(worker: URL, data: ToWorker): Promise<void> {
    (await import(worker.href)).serve(port);
    backends?.close();
    port.onmessage?.(new MessageEvent("message", { data }));
  }

  async function loadVersion(
    folder: string,
    manifest: Uint8Array,
    cpu: Build,
    choice: BackendChoice,
  ) {
    const { bundle, olderSegments } = await downloadBundle(folder, manifest, cpu);
    const opened = await Backends.open(cpu, bundle);
    let webGpu = choice === "webgpu" ? await opened.tryWebGpu(bundle, choice) : "untried";
    const replaced = backends;
    backends = opened;
    replaced?.close();
    send({ type: replaced ? "segment" : "ready" });

    for await (const segment of inOrder(olderSegments)) {
      await opened.addSegment(segment);
      if (choice !== "cpu") bundle.segments.push(segment);
      send({ type: "segment" });
    }
    send({ type: "complete" });

    // Last, because the index matters more than the WebGPU build and they share the bandwidth.
    if (choice === "auto") webGpu = await opened.tryWebGpu(bundle, choice);
    // A GPU that loses to the CPU on the small network still runs the large one.
    const hasOpinion = webGpu !== "untried" && bundle.opinion.length > 0;
    if (hasOpinion && (await opened.tryOpinion(bundle))) send({ type: "opinion" });
    else if (choice === "auto" && webGpu === "lost") send({ type: "gpu-not-worth-it" });
  }
}

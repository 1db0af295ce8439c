import { messageOf } from "../errors";
import type { FromWorker, ToWorker } from "../protocol";
import type { BackendChoice, Draft } from "../types";
import { Backends } from "./backends";
import { cpuBuild } from "./builds";
import { downloadBundle } from "./bundle";
import { download } from "./download";

let backends: Backends | undefined;

addEventListener("message", ({ data }: MessageEvent<ToWorker>) => {
  if (data.type === "load") {
    load(data.bundle, data.backend).catch((error) =>
      send({ type: "load-failed", message: messageOf(error) }),
    );
  } else {
    check(data.id, data.draft).catch((error) =>
      send({ type: "check-failed", id: data.id, message: messageOf(error) }),
    );
  }
});

function send(message: FromWorker): void {
  postMessage(message);
}

async function load(folder: string, choice: BackendChoice): Promise<void> {
  // The manifest is the one data file that keeps its name from one deploy to the next.
  const [manifest, cpu] = await Promise.all([
    download(new URL("manifest.json", folder), "no-cache"),
    cpuBuild(),
  ]);
  const { bundle, olderSegments } = await downloadBundle(folder, manifest, cpu);

  backends = await Backends.open(cpu, bundle);
  if (choice === "webgpu") await backends.tryWebGpu(bundle, choice);
  send({ type: "ready" });

  for (const url of olderSegments) {
    const segment = await download(url);
    await backends.addSegment(segment);
    bundle.segments.push(segment);
    send({ type: "segment" });
  }
  send({ type: "complete" });

  // Last, because the index matters more than the WebGPU build and they share the bandwidth.
  if (choice === "auto") await backends.tryWebGpu(bundle, choice);
}

async function check(id: number, draft: Draft): Promise<void> {
  if (!backends) throw new Error("no bundle is loaded");
  send({ type: "result", id, result: await backends.check(draft) });
}

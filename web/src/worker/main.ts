import { messageOf } from "../errors";
import type { FromWorker, Load, Port, ToWorker } from "../protocol";
import { importAnew } from "../retry";
import { LiveBundle } from "./live-bundle";
import { catchTraps } from "./traps";
import { Turns } from "./turns";

if (!("document" in globalThis)) {
  catchTraps();
  serve(globalThis as Port);
}

/** Answers one detector. */
export function serve(port: Port): void {
  const send = (message: FromWorker) => port.postMessage(message);
  const loads = new Turns();
  let bundle: LiveBundle | undefined;
  /** The first request's, since a script that runs in the page must stay on the CPU. */
  let request: Load | undefined;

  port.onmessage = async ({ data }: MessageEvent<ToWorker>) => {
    if (data.type === "load") {
      request ??= data;
      bundle ??= new LiveBundle(request, send);
      return load(bundle, request);
    }
    try {
      // A worker that has taken over from an older one gets calls before it is ready.
      if (!bundle?.isReady) await loads.idle();
      send({ type: "answer", id: data.id, value: await bundle?.call(data.name, data.args) });
    } catch (error) {
      send({ type: "call-failed", id: data.id, message: messageOf(error) });
    }
  };

  async function load(bundle: LiveBundle, data: Load): Promise<void> {
    try {
      const newer = await loads.take(() => bundle.load());
      if (newer) {
        (await importAnew<{ serve: typeof serve }>(newer)).serve(port);
        bundle.close();
        return port.onmessage?.(new MessageEvent("message", { data }));
      }
      send({ type: "complete" });
      loads.take(() => bundle.accelerate());
    } catch (error) {
      send({ type: "load-failed", message: messageOf(error) });
    }
  }
}

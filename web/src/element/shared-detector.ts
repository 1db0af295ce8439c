import { Detector } from "../detector";
import { bundleFolder } from "../files";
import type { BackendChoice } from "../types";

/** How long a detector outlives its last element, so that a form that is put back answers at once. */
const KEPT_MS = 600_000;

const shared = new Map<string, { detector: Detector; users: number }>();

/** One download and one worker for all the elements with the same attributes. */
export function sharedDetector(host: HTMLElement, signal: AbortSignal): Detector {
  const folder = bundleFolder(host.getAttribute("bundle"));
  // The detector refuses any other value.
  const backend = (host.getAttribute("backend") || "auto") as BackendChoice;
  const key = backend + folder;
  const entry = shared.get(key) ?? { detector: new Detector(folder, { backend }), users: 0 };
  shared.set(key, entry);

  entry.users++;
  const leave = () => --entry.users === 0 && shared.delete(key) && entry.detector.close();
  signal.addEventListener("abort", () => setTimeout(leave, KEPT_MS));
  return entry.detector;
}

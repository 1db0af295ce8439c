import { bundleFolder, type Detector, load } from "../detector";
import type { BackendChoice } from "../types";

// Kept for the life of the page, so that a form that is removed and put back answers at once.
const detectors = new Map<string, Promise<Detector>>();

/** One download and one worker for all the elements with the same attributes. */
export async function sharedDetector(
  bundle: string | null,
  backend: string | null,
): Promise<Detector> {
  const folder = bundleFolder(bundle ?? undefined);
  // `load` refuses any other value.
  const choice = (backend || "auto") as BackendChoice;
  const key = `${choice} ${folder}`;

  let detector = detectors.get(key);
  if (!detector) {
    detector = load(folder, { backend: choice });
    detectors.set(key, detector);
    detector.catch(() => detectors.delete(key));
  }
  return detector;
}

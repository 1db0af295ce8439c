import type { Detector } from "../detector";
import type { Draft, Result } from "../types";

/** The pause in typing after which a second opinion is asked for. */
const PAUSE_MS = 500;

/**
 * Checks `draft()` whenever the returned function is called, and whenever the bundle changes. One
 * check is in flight and only the latest draft waits, so a slow backend never builds a backlog. An
 * answer to an older draft is dropped. When typing pauses, a second opinion refines it.
 */
export function checkLatest(
  detector: Detector,
  signal: AbortSignal,
  draft: () => Draft,
  onAnswer: (answer: Result | Error) => void,
): () => void {
  let isDue = false;
  let isRunning = false;
  let pause: ReturnType<typeof setTimeout>;
  let refining: Promise<unknown> = Promise.resolve();

  const check = async () => {
    isDue = true;
    clearTimeout(pause);
    if (isRunning) return;
    isRunning = true;
    while (isDue && !signal.aborted) {
      isDue = false;
      const asked = draft();
      const answer = await detector.check(asked).catch((error: Error) => error);
      if (asked === draft() && !signal.aborted) onAnswer(answer);
    }
    isRunning = false;
    refineSoon();
  };

  const refineSoon = () => {
    const asked = draft();
    const isCurrent = () => asked === draft() && !isRunning && !signal.aborted;
    const refine = async () => {
      const result = isCurrent() && (await detector.refine(asked).catch(() => null));
      if (result && isCurrent()) onAnswer(result);
    };
    clearTimeout(pause);
    pause = setTimeout(() => {
      refining = refining.then(refine);
    }, PAUSE_MS);
  };

  for (const type of ["segment", "error"]) detector.addEventListener(type, check, { signal });
  detector.addEventListener("opinion", refineSoon, { signal });
  return check;
}

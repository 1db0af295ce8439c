// When anything that needs the network is tried, and tried again.

const FIRST_WAIT_MS = 1000;
const LONGEST_WAIT_MS = 60_000;
/** Typing divides a wait by this. The back-off still holds, or each key would be a request. */
const HURRY = 8;

/**
 * Runs `attempt` until it succeeds, with back-off, and then every `repeatMs` if that is given. A
 * hidden page waits, and one that is shown again or comes online tries at once. Gives a function
 * to call when someone is typing.
 */
export function keepTrying(
  attempt: () => Promise<unknown>,
  repeatMs?: number,
  signal?: AbortSignal,
): () => void {
  let backOff = 0;
  /** Undefined unless it is waiting. */
  let waitingSince: number | undefined;
  let timer: ReturnType<typeof setTimeout>;

  const wake = () => waitingSince === undefined || document.hidden || signal?.aborted || run();
  const wakeIn = (ms: number) => {
    clearTimeout(timer);
    timer = setTimeout(wake, ms);
  };
  const run = async () => {
    waitingSince = undefined;
    backOff = await attempt().then(
      () => 0,
      () => Math.min(2 * backOff || FIRST_WAIT_MS, LONGEST_WAIT_MS),
    );
    const wait = backOff || repeatMs;
    if (!wait) return;
    waitingSince = performance.now();
    wakeIn(wait);
  };

  for (const type of ["online", "visibilitychange"])
    addEventListener(type, wake, { signal, capture: true });
  run();
  return () => {
    if (backOff > FIRST_WAIT_MS && waitingSince)
      wakeIn(waitingSince + FIRST_WAIT_MS + backOff / HURRY - performance.now());
  };
}

const failedImports: Record<string, number> = {};

/** A browser remembers that a module failed, but not under another fragment. */
export async function importAnew<Module>(url: URL | string): Promise<Module> {
  const failures = failedImports[`${url}`] ?? 0;
  const address = failures ? `${url}#${failures}` : `${url}`;
  try {
    return await import(/* @vite-ignore */ /* webpackIgnore: true */ address);
  } catch (error) {
    failedImports[`${url}`] = failures + 1;
    throw error;
  }
}

import type { Draft } from "../types";

// Fixed, so that the choice of backend cannot depend on what the reporter types.
const DRAFT: Draft = {
  title: "The window freezes and shows an error when saving a large file",
  body: "Open a large file, change one line and save. The window stops responding for a minute, then says that the file could not be written. It worked in the previous version.",
};

// The first run compiles shaders, or warms the JIT; the median of five is clear of it.
const RUNS = 5;

/** In milliseconds. */
export async function medianCheckTime(check: (draft: Draft) => Promise<unknown>): Promise<number> {
  const times: number[] = [];
  for (let run = 0; run < RUNS; run++) {
    const start = performance.now();
    await check(DRAFT);
    times.push(performance.now() - start);
  }
  return times.sort((a, b) => a - b)[Math.floor(RUNS / 2)] ?? 0;
}

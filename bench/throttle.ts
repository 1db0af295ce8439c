import { setTimeout as sleep } from "node:timers/promises";
import type { Browser } from "playwright-core";

/**
 * Runs `job` while the browser's pages get a quarter of the time. DevTools' own throttle does not
 * reach workers, and would flatter whoever uses one.
 */
export async function onSlowCpu<T>(browser: Browser, job: () => Promise<T>): Promise<T> {
  const { processInfo } = await (await browser.newBrowserCDPSession()).send(
    "SystemInfo.getProcessInfo",
  );
  const signal = (name: NodeJS.Signals) => {
    for (const { id, type } of processInfo) if (type === "renderer") process.kill(id, name);
  };
  let isDone = false;
  const outcome = job().finally(() => {
    isDone = true;
  });
  while (!isDone) {
    signal("SIGSTOP");
    await sleep(12);
    signal("SIGCONT");
    await sleep(4);
  }
  return outcome;
}

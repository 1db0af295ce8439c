// The last script of each page. A browser tries a script once, so this loads again any that failed.

import { readManifest } from "../files";
import { importAnew, keepTrying } from "../retry";
import { trackerAddress, trackerOf } from "./tracker-form";

const broken = document.getElementById("broken") as HTMLElement;
const missing = new Set([...document.scripts].map(({ src }) => src));
missing.delete(import.meta.url);

// A browser runs no module of a page that was opened from disk.
document.getElementById("unserved")?.remove();

keepTrying(async () => {
  for (const script of missing) {
    // One that has run does not run again.
    const hasRun = await importAnew(script).then(Boolean, () => false);
    if (hasRun) missing.delete(script);
  }
  broken.hidden = missing.size === 0;
  if (broken.hidden) return;
  await offerTracker();
  throw new Error(`${[...missing]} could not run`);
});

async function offerTracker(): Promise<void> {
  if (broken.querySelector("a")) return;
  const tracker = trackerOf(await readManifest(location.href));
  if (!tracker) return;
  const link = Object.assign(document.createElement("a"), {
    href: trackerAddress(tracker, { title: "", body: "", component: "" }),
    target: "_blank",
    textContent: `Report it on ${new URL(tracker).hostname} instead.`,
  });
  broken.append(" ", link);
}

// A bundle behind a host that fails, is slow, and is deployed to.

import assert from "node:assert/strict";
import { cp, readFile, rename, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { after, test } from "node:test";
import {
  answer,
  firstError,
  loadDetector,
  shows,
  startBrowser,
  stopClock,
} from "./support/browser.js";
import { filesOf, sampleBundle, scratchFolder } from "./support/dejabug.js";
import { FIXED, GIBBERISH, ORIGINAL_TITLE } from "./support/drafts.js";
import { ADDED, nextVersion, OLDEST, sampleWithHistory } from "./support/history.js";
import { CSP, heldBack, host, pageWith, unavailable } from "./support/host.js";
import { form, pagesOf } from "./support/pages.js";

const open = startBrowser();
const sample = sampleBundle();
const { worker, model } = await filesOf(sample);
const openWith = pagesOf(open, sample);

const large = await sampleWithHistory({ after }, 4700);
const next = await nextVersion({ after }, large, FIXED);
const { segments } = await filesOf(large);
const openLarge = pagesOf(open, large);

const MINUTES = "03:00";
const browser = { clock: true };
const heading = (page) => page.innerText("deja-bug .heading");
const titles = (page) => page.locator("deja-bug .title").allInnerTexts();

/** Lets one more attempt fail, and gives the time that passed until it began. */
async function nextAttempt({ page, timesFetched }, stepMs) {
  const before = timesFetched("manifest.json");
  for (let waited = 0; waited <= 60_000; waited += stepMs) {
    await page.evaluate(() => detector.complete.catch(() => {}));
    if (timesFetched("manifest.json") > before) return waited;
    await page.clock.runFor(stepMs);
  }
}

/** The bundle as a newer dejabug writes it into an empty folder: its worker has another name. */
async function withNewerWorker(t, bundle) {
  const folder = await scratchFolder(t);
  await cp(bundle, folder, { recursive: true });
  const newer = "worker-0123456789abcdef.js";
  await rename(join(folder, worker), join(folder, newer));
  const manifest = join(folder, "manifest.json");
  await writeFile(manifest, (await readFile(manifest, "utf8")).replace(worker, newer));
  return folder;
}

for (const name of [worker, model, "manifest.json"]) {
  test(`hints come by themselves, and from a worker, after 503s for the ${name.match(/\w+/)}`, async (t) => {
    const { page, files } = await openWith(t, form(), { files: { [name]: unavailable }, browser });
    await page.fill("#title", ORIGINAL_TITLE);
    await shows(page, "unavailable");

    delete files[name];
    await shows(page, "warning");
    assert.equal(page.workers().length, 1);
    assert.equal(await page.evaluate(() => errors.length), 1);
  });
}

test("one 503 for the worker goes unnoticed, and does not move the checks into the page", async (t) => {
  let failures = 1;
  const files = { [worker]: (bytes) => (failures-- > 0 ? 503 : bytes) };
  const { page } = await openWith(t, form(), { files });
  await page.fill("#title", ORIGINAL_TITLE);
  await shows(page, "warning");
  assert.deepEqual([page.workers().length, await page.evaluate(() => errors)], [1, []]);
});

test("a device that comes online is tried at once", async (t) => {
  const { page } = await openWith(t, form(), { browser });
  await stopClock(page);
  await page.context().setOffline(true);
  await page.fill("#title", ORIGINAL_TITLE);
  await shows(page, "unavailable");
  await page.context().setOffline(false);
  await shows(page, "warning");
});

test("retries back off, come sooner for typing, and wait for a hidden page", async (t) => {
  const site = await openLarge(t, "", { files: { [segments[2]]: unavailable }, browser });
  const { page } = site;
  await stopClock(page);
  await loadDetector(page, "cpu");
  await page.evaluate(() => detector.complete.catch(() => {}));

  const waits = [];
  for (const _ of Array(5)) waits.push(await nextAttempt(site, 1000));
  assert.deepEqual(waits, [1000, 2000, 4000, 8000, 16_000]);

  await page.evaluate(() => Promise.all([..."typing"].map((title) => detector.check({ title }))));
  assert.equal(await nextAttempt(site, 1000), 5000);

  const setHidden = (value) =>
    page.evaluate((value) => {
      Object.defineProperty(document, "hidden", { value, configurable: true });
      document.dispatchEvent(new Event("visibilitychange", { bubbles: true }));
    }, value);
  await setHidden(true);
  delete site.files[segments[2]];
  await page.clock.runFor("30:00");
  await assert.rejects(
    page.evaluate(() => detector.complete),
    /HTTP 503/,
  );
  await setHidden(false);
  await page.evaluate(() => detector.complete);
});

test("a segment that fails or is slow gives no all-clear, and then the warning", async (t) => {
  const slow = heldBack();
  const files = { [segments[1]]: slow };
  const site = await openLarge(t, form(), { files, browser });
  const { page, timesFetched } = site;
  await page.fill("#title", "Marmalade gauge Tuesdays");
  await shows(page, "partial");
  assert.equal(await heading(page), "Could not check all reports");
  assert.equal(await page.innerText("deja-bug .progress"), "Loading older reports…");

  site.files[segments[1]] = unavailable;
  slow.release(503);
  assert.match(await firstError(page), /HTTP 503/);
  await page.fill("#title", GIBBERISH);
  await shows(page, "partial");
  assert.equal(await page.innerText("deja-bug .progress"), "Older reports are missing");

  await page.fill("#title", OLDEST.title);
  delete site.files[segments[1]];
  await shows(page, "warning");
  assert.equal((await titles(page))[0], OLDEST.title);
  assert.deepEqual([model, segments[0], segments[2]].map(timesFetched), [1, 1, 1]);
});

test("a host that falls silent is asked again", async (t) => {
  const inWorker = () => {
    const set = setTimeout;
    const long = new Map();
    self.setTimeout = (run, ms) => {
      const timer = set(run, ms);
      if (ms > 10_000) long.set(timer, run);
      return timer;
    };
    self.passTime = () => long.forEach((run) => void run());
  };
  const files = { [segments[2]]: heldBack() };
  const site = await openLarge(t, form(), { files, inWorker });
  await site.page.fill("#title", GIBBERISH);
  await site.page.waitForFunction(() => results.length > 0);
  while (site.timesFetched(segments[2]) === 0) await site.page.evaluate(() => {});

  delete site.files[segments[2]];
  await site.page.workers()[0].evaluate(() => passTime());
  assert.equal((await answer(site.page)).complete, true);
});

test("an update reaches a page that has loaded, which downloads only what changed", async (t) => {
  const site = await openLarge(t, form(), { browser, headers: { "Cache-Control": "no-store" } });
  const { page, requests } = site;
  await page.fill("#title", FIXED.title);
  await page.waitForFunction(() => results.at(-1)?.complete);
  assert.equal((await titles(page))[0], FIXED.title);

  site.bundle = next;
  requests.splice(0);
  await page.clock.fastForward(MINUTES);
  await page.getByText(FIXED.title).first().waitFor({ state: "detached" });
  await page.fill("#title", ADDED.title);
  await shows(page, "warning");
  assert.equal((await titles(page))[0], ADDED.title);

  const changed = await filesOf(next);
  assert.deepEqual(
    requests.map(({ name }) => name).sort(),
    [changed.ledger, "manifest.json", changed.segments[0]].sort(),
  );
  assert.deepEqual(await page.evaluate(() => errors), []);
});

test("an update that cannot be had ends the all-clear, and a lost manifest does not", async (t) => {
  const site = await openLarge(t, form(), { browser });
  const { page, files } = site;
  await page.fill("#title", GIBBERISH);
  await shows(page, "none");

  files["manifest.json"] = unavailable;
  await Promise.all([page.context().waitForEvent("response"), page.clock.fastForward(MINUTES)]);
  await page.fill("#title", `${GIBBERISH} zzkq`);
  await shows(page, "none");

  const { ledger } = await filesOf(next);
  delete files["manifest.json"];
  files[ledger] = unavailable;
  site.bundle = next;
  await page.clock.fastForward(MINUTES);
  await shows(page, "partial");
  delete files[ledger];
  await shows(page, "none");
});

test("a new version is followed by an untouched page, and by one that has loaded", async (t) => {
  const site = await openWith(t, form(), { browser });
  const { page } = site;
  site.bundle = await withNewerWorker(t, sample);
  await page.fill("#title", ORIGINAL_TITLE);
  await shows(page, "warning");
  assert.equal(page.workers().length, 1);

  await page.fill("#title", ADDED.title);
  site.bundle = next;
  await page.clock.fastForward(MINUTES);
  await page.locator("deja-bug .title", { hasText: ADDED.title }).waitFor();
  assert.deepEqual(await page.evaluate(() => errors), []);
});

test("a detector is closed some time after its last element has gone", async (t) => {
  const { page } = await openWith(t, form(), { browser });
  await page.fill("#title", ORIGINAL_TITLE);
  await shows(page, "warning");
  await page.locator("form").evaluate((form) => form.remove());
  await Promise.all([page.workers()[0].waitForEvent("close"), page.clock.fastForward("11:00")]);
});

test("the checks run in the page where its CSP refuses workers", async (t) => {
  const { page } = await openWith(t, form(), { csp: `${CSP}; worker-src 'none'` });
  await page.fill("#title", ORIGINAL_TITLE);
  await shows(page, "warning");
  assert.deepEqual([page.workers(), await page.evaluate(() => errors)], [[], []]);
});

test("the CSP of the docs gives a script of another origin a worker", async (t) => {
  const { url } = await host(t, sample);
  const { origin } = new URL(url);
  const csp = `script-src ${origin} 'wasm-unsafe-eval'; connect-src ${origin}; worker-src blob:`;
  const files = { "index.html": pageWith(form(), `${url}dejabug.js`) };
  const { page } = await openWith(t, "", { files, csp });
  await page.fill("#title", ORIGINAL_TITLE);
  await shows(page, "warning");
  assert.equal(await page.workers()[0].evaluate(() => typeof onmessage), "function");
});

test("a returning reporter", async (t) => {
  const site = await openLarge(t, form(), { headers: { "Cache-Control": "no-cache" } });
  const { page, requests, files } = site;
  const comeBack = async (title, state) => {
    requests.splice(0);
    await page.goto(site.url);
    await page.fill("#title", title);
    await shows(page, state);
  };
  const dataFiles = () => requests.map(({ name }) => name).filter((it) => /\.(bin|wasm)$/.test(it));
  await comeBack(GIBBERISH, "none");

  await t.test("downloads no data again, whatever the host says of caching", async () => {
    await comeBack(GIBBERISH, "none");
    assert.deepEqual(dataFiles(), []);
  });

  await t.test("is answered from the cache by a slow host, with no all-clear", async () => {
    files["manifest.json"] = heldBack();
    await comeBack(ORIGINAL_TITLE, "warning");
    await page.fill("#title", GIBBERISH);
    await shows(page, "partial");
    files["manifest.json"].release();
    await shows(page, "none");
  });

  await t.test("downloads what changed, and is not kept to a damaged copy", async () => {
    const changed = await filesOf(next);
    site.bundle = next;
    files[changed.ledger] = () => "<!doctype html><title>Not found</title>";
    files[changed.segments[0]] = (bytes) => bytes.subarray(0, 99);
    await page.goto(site.url);
    await page.focus("#title");
    assert.match(await firstError(page), /web page/);

    delete files[changed.ledger];
    delete files[changed.segments[0]];
    await comeBack(ADDED.title, "warning");
    assert.deepEqual(dataFiles().sort(), [changed.ledger, changed.segments[0]]);
    assert.deepEqual(await page.evaluate(() => errors), []);
  });
});

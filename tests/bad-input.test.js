import assert from "node:assert/strict";

import { test } from "node:test";
import { ask, checkInPage, firstError, loadDetector, startBrowser } from "./support/browser.js";
import { filesOf, sampleBundle, sampleReports, train } from "./support/dejabug.js";
import { DUPLICATE } from "./support/drafts.js";
import { host } from "./support/host.js";

const open = startBrowser();
const sample = sampleBundle();
const { model, ledger, segments, worker, cpuWasm } = await filesOf(sample);

const missing = () => null;
const cutShort = (bytes) => bytes.subarray(0, bytes.length >> 1);
const flipOneByte = (bytes) => bytes.map((byte, at) => (at === bytes.length >> 1 ? ~byte : byte));
const newerFormat = (bytes) => JSON.stringify({ ...JSON.parse(bytes), format: 999 });
const webPage = () => "<!DOCTYPE html><title>Not found</title>";
const DAMAGED = /damaged|checksum/i;

for (const [fault, name, edit, expected] of [
  ["a missing manifest", "manifest.json", missing, /manifest\.json: HTTP 404/],
  ["a damaged manifest", "manifest.json", cutShort, DAMAGED],
  ["a newer bundle", "manifest.json", newerFormat, /999|newer/],
  ["a missing model", model, missing, new RegExp(`${model}: HTTP 404`)],
  ["a damaged model", model, flipOneByte, DAMAGED],
  ["a web page in place of the ledger", ledger, webPage, new RegExp(`${ledger}: .*web page`)],
  ["a damaged segment", segments[0], flipOneByte, DAMAGED],
  ["a damaged wasm file", cpuWasm, cutShort, new RegExp(`${cpuWasm} could not start`)],
  ["a missing worker", worker, missing, new RegExp(`${worker} could not run`)],
]) {
  test(`${fault} is reported, and the form still works`, async (t) => {
    const { url } = await host(t, sample, { files: { [name]: edit } });
    const page = await open(t, url, { permissions: ["clipboard-write"] });
    await page.focus("#title");
    assert.match(await firstError(page), expected);
    await assert.rejects(loadDetector(page, "cpu"), expected);

    await page.fill("#title", DUPLICATE.title);
    assert.equal(await page.innerText("deja-bug .heading"), "Similar reports are unavailable");
    await page.getByRole("button", { name: "Copy report" }).click();
    await page.getByText("Copied.").waitFor();
    assert.deepEqual(await page.pageErrors(), []);
  });
}

test("an unknown backend is refused", async (t) => {
  const page = await open(t, (await host(t, sample)).url);
  await assert.rejects(loadDetector(page, "cuda"), /unknown backend "cuda"/);
});

test("an empty draft gives no matches and no topic", async (t) => {
  const page = await open(t, (await host(t, sample)).url);
  await loadDetector(page, "cpu");
  for (const draft of [{ title: "" }, { title: " ", body: "\n\t" }]) {
    const { matches, shown, warn, topic } = await checkInPage(page, draft);
    assert.deepEqual(
      { matches, shown, warn, topic },
      { matches: [], shown: 0, warn: false, topic: null },
    );
  }
});

test("a closed detector rejects the check in flight and later ones", async (t) => {
  const page = await open(t, (await host(t, sample)).url);
  await loadDetector(page, "cpu");
  const closeMidCheck = (draft) => Promise.all([detector.check(draft), detector.close()]);
  await assert.rejects(page.evaluate(closeMidCheck, DUPLICATE), /closed/);
  await assert.rejects(checkInPage(page, DUPLICATE), /closed/);
});

test("a hostile title stays text, and only an http(s) URL becomes a link", async (t) => {
  const reports = await sampleReports();
  const { created } = reports.at(-1);
  const hostile = {
    id: "<b>9001</b>",
    title: 'Walrus banner <img src=x onerror="document.title=1"> breaks the <b>layout</b>',
    url: "javascript:document.title=1",
    created,
  };
  const honest = {
    id: "9002",
    title: "Marmalade gauge spins backwards on Tuesdays",
    url: "https://tracker.example/9002",
    created,
  };
  const bundle = await train(t, [...reports, hostile, honest]);
  const page = await open(t, (await host(t, bundle)).url);
  const row = page.locator("deja-bug .match").first();

  await ask(page, hostile.title);
  assert.equal(await row.locator(".title").innerText(), hostile.title);
  assert.equal(await row.locator(".id").innerText(), hostile.id);
  assert.equal(await row.locator("a").count(), 0);
  assert.equal(await page.locator("deja-bug").locator("img, b").count(), 0);

  await ask(page, honest.title);
  assert.equal(await row.getByRole("link").getAttribute("href"), honest.url);
});

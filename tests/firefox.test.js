// The main paths in a second engine. Playwright drives only its own build of Firefox.

import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { launch } from "puppeteer-core";
import { findBrowser, recordEvents, stallChecks } from "./support/browser.js";
import { filesOf, sampleBundle } from "./support/dejabug.js";
import { DUPLICATE, FIXED, GIBBERISH, ORIGINAL_TITLE } from "./support/drafts.js";
import { ADDED, nextVersion, OLDEST, sampleWithHistory } from "./support/history.js";
import { CSP, host, pageWith, unavailable } from "./support/host.js";
import { recordSubmissions, sendingForm } from "./support/pages.js";

const PATIENCE_MS = 120_000;
const sample = sampleBundle();

let browser;
before(async () => {
  browser = await launch({
    browser: "firefox",
    executablePath: findBrowser("FIREFOX", ["firefox-esr", "firefox"]),
    timeout: PATIENCE_MS,
  });
});
after(() => browser?.close());

async function open(t, bundle, options) {
  const site = await host(t, bundle, options);
  const page = await browser.newPage();
  t.after(() => page.close());
  page.setDefaultTimeout(PATIENCE_MS);
  await page.goto(site.url);
  const text = async (selector) =>
    (await page.waitForSelector(selector)).evaluate((it) => it.textContent);
  return Object.assign(site, {
    page,
    text,
    shown: (state, part = "heading") => text(`deja-bug >>> .${state}:not(.pending) .${part}`),
    value: (selector) => page.$eval(selector, ({ value }) => value),
    async paste(title) {
      await page.$eval("#title", (field) => {
        field.focus();
        field.select();
      });
      await page.evaluate((title) => document.execCommand("insertText", false, title), title);
    },
  });
}

test("the site works under a strict CSP, and keeps the draft", async (t) => {
  const { page, url, text, shown, value } = await open(t, sample);
  await page.type("#title", DUPLICATE.title);
  await page.type("#description", DUPLICATE.body);
  assert.equal(await shown("warning", "title"), ORIGINAL_TITLE);
  assert.notEqual(await value("#topic"), "");

  await page.goto(`${url}topics.html`);
  assert.match(await text("summary .size"), /^\d+ reports/);
  await page.goto(`${url}why.html#first=262`);
  assert.equal((await text(".conditional:has(span)")).trim(), ORIGINAL_TITLE);

  await page.goto(url);
  await shown("warning");
  await page.click("[type=reset]");
  await shown("idle");
  await page.click("#notice button");
  await page.reload();
  await shown("warning");
  assert.deepEqual([await value("#title"), await value("#description")], Object.values(DUPLICATE));
});

test("the element heals, follows an update, and starts from the cache", async (t) => {
  const bundle = await sampleWithHistory(t, 1000);
  const { worker, segments } = await filesOf(bundle);
  const site = await open(t, bundle, {
    files: {
      "index.html": pageWith(sendingForm()),
      [worker]: unavailable,
      [segments[1]]: unavailable,
    },
    headers: { "Cache-Control": "no-cache" },
  });
  const { page, files, requests, shown, paste } = site;
  const comeOnline = () => page.evaluate(() => dispatchEvent(new Event("online")));

  await paste(GIBBERISH);
  await shown("unavailable");
  delete files[worker];
  assert.equal(await shown("partial"), "Could not check all reports");
  await paste(OLDEST.title);
  delete files[segments[1]];
  assert.equal(await shown("warning", "title"), OLDEST.title);

  site.bundle = await nextVersion(t, bundle, FIXED);
  await paste(ADDED.title);
  await comeOnline();
  assert.equal(await shown("warning", "title"), ADDED.title);

  requests.splice(0);
  await page.goto(site.url);
  await paste(GIBBERISH);
  await shown("none");
  assert.deepEqual(
    requests.filter(({ name }) => /\.(bin|wasm)$/.test(name)),
    [],
  );
});

test("the checks run in the page where its CSP refuses workers, for a script's title", async (t) => {
  const { page, shown } = await open(t, sample, {
    files: { "index.html": pageWith(`<div lang="de">${sendingForm()}</div>`) },
    csp: `${CSP}; worker-src 'none'`,
  });
  await page.$eval("#title", (field, value) => Object.assign(field, { value }), ORIGINAL_TITLE);
  assert.equal(await shown("warning"), "Das wurde vielleicht schon gemeldet");
});

test("a hold judges the draft that is sent, and takes a double click as one", async (t) => {
  const { page, shown, paste } = await open(t, sample, {
    files: { "index.html": pageWith(sendingForm("hold-submit")) },
  });
  await page.evaluate(recordEvents);
  await page.evaluate(recordSubmissions);
  // However busy the machine is, no wait for a check ends, and no warning counts as seen.
  await page.evaluate(() => {
    const set = setTimeout;
    window.setTimeout = (run, ms) => (ms > 500 ? 0 : set(run, ms));
  });
  const outcome = () => page.evaluate(() => [holds.length, sent.map(({ ids }) => ids)]);

  await paste(GIBBERISH);
  await shown("none");
  const release = await stallChecks(page);
  await paste(ORIGINAL_TITLE);
  await page.keyboard.press("Enter");
  await release();
  assert.match(await shown("warning", "advice"), /^Not sent yet/);
  await page.keyboard.press("Enter");
  assert.deepEqual(await outcome(), [1, ["262"]]);

  // Fixed, so that the second click meets it after the hold has scrolled.
  await page.$eval("#send", ({ style }) => Object.assign(style, { position: "fixed", top: 0 }));
  await paste(FIXED.title);
  await shown("warning");
  await page.click("#send", { count: 2 });
  assert.deepEqual(await outcome(), [2, ["262"]]);
});

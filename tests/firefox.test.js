// The main path in a second engine. Playwright drives only its own build of Firefox.

import assert from "node:assert/strict";
import { test } from "node:test";
import { launch } from "puppeteer-core";
import { findBrowser } from "./support/browser.js";
import { sampleBundle } from "./support/dejabug.js";
import { DUPLICATE, ORIGINAL_TITLE } from "./support/drafts.js";
import { host } from "./support/host.js";

test("the form, Topics and Why work in Firefox, under a strict CSP", async (t) => {
  const browser = await launch({
    browser: "firefox",
    executablePath: findBrowser("FIREFOX", ["firefox-esr", "firefox"]),
    timeout: 120_000,
  });
  t.after(() => browser.close());
  const { url } = await host(t, sampleBundle());
  const page = await browser.newPage();
  page.setDefaultTimeout(120_000);
  const text = async (selector) =>
    (await page.waitForSelector(selector)).evaluate((it) => it.textContent);

  await page.goto(url);
  await page.type("#title", DUPLICATE.title);
  await page.type("#description", DUPLICATE.body);
  assert.equal(await text("deja-bug >>> .warning:not(.pending) .title"), ORIGINAL_TITLE);
  assert.notEqual(await page.$eval("#topic", ({ value }) => value), "");

  await page.goto(`${url}topics.html`);
  assert.match(await text("summary .size"), /^\d+ reports/);
  await page.goto(`${url}why.html#first=262`);
  assert.equal((await text(".conditional:has(span)")).trim(), ORIGINAL_TITLE);
});

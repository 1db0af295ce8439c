// Fields that scripts, the browser and a phone's keyboard change, and lists that are not ours.

import assert from "node:assert/strict";
import { test } from "node:test";
import { ask, hasValue, shows, stallChecks, startBrowser } from "./support/browser.js";
import { sampleBundle } from "./support/dejabug.js";
import { FIXED, GIBBERISH, ORIGINAL_TITLE } from "./support/drafts.js";
import { pageWith } from "./support/host.js";
import { element, form, pagesOf } from "./support/pages.js";

const openWith = pagesOf(startBrowser(), sampleBundle());

const set = (page, selector, value) =>
  page.locator(selector).evaluate((field, value) => Object.assign(field, { value }), value);

const withList = (options) =>
  `<form method="dialog"><p><input id="title"><select id="component">${options}</select></p>
   ${element('component-field="#component"')}</form>`;

test("a title that a script sets, or that Back restores, is checked", async (t) => {
  const files = { "other.html": pageWith("") };
  const { page, url } = await openWith(t, form(), { files });
  await set(page, "#title", ORIGINAL_TITLE);
  await shows(page, "warning");
  await set(page, "#title", GIBBERISH);
  await shows(page, "none");

  await ask(page, ORIGINAL_TITLE);
  await page.goto(`${url}other.html`);
  await page.goBack();
  await shows(page, "warning");
  const { topic_name } = await ask(page, FIXED.title);
  assert.equal(await page.inputValue("#topic"), topic_name);
});

test("a word that a phone's keyboard keeps composing is checked after a pause", async (t) => {
  const { page } = await openWith(t, form());
  await ask(page, GIBBERISH);
  await page.locator("#title").selectText();
  const keyboard = await page.context().newCDPSession(page);
  const caret = { selectionStart: ORIGINAL_TITLE.length, selectionEnd: ORIGINAL_TITLE.length };
  await keyboard.send("Input.imeSetComposition", { text: ORIGINAL_TITLE, ...caret });
  await shows(page, "warning");
});

test("the answer to an earlier draft gives way while a check is slow", async (t) => {
  const { page } = await openWith(t, form());
  await ask(page, GIBBERISH);
  const release = await stallChecks(page);
  await page.fill("#title", ORIGINAL_TITLE);
  await shows(page, "busy");
  await release();
  await shows(page, "warning");
});

test("a list's first option is kept once the reporter confirms it, until the next report", async (t) => {
  const { page } = await openWith(t, withList("<option>Export<option>Sync"));
  for (const confirm of [
    () => page.click("#component").then(() => page.keyboard.press("Enter")),
    () => page.press("#component", "ArrowUp"),
  ]) {
    await confirm();
    await ask(page, ORIGINAL_TITLE);
    assert.equal(await page.inputValue("#component"), "Export");

    await set(page, "#title", "");
    await page.press("#title", "Tab");
    await page.keyboard.press("Tab");
    await ask(page, ORIGINAL_TITLE);
    assert.equal(await page.inputValue("#component"), "Sync");
    await ask(page, "");
  }
});

test("a list of numbered components is followed as the page replaces its fields", async (t) => {
  const options = (first) =>
    ["", "Export", "Sync"]
      .map((name, at) => `<option value="${name && first + at}">${name}`)
      .join("");
  const { page } = await openWith(t, withList(options(10)));
  const replace = (selector, html) =>
    page.locator(selector).evaluate((it, html) => {
      it.innerHTML = html;
    }, html);
  const fields = (options) =>
    `<input id="title" value="${ORIGINAL_TITLE}"><select id="component">${options}</select>`;

  await ask(page, ORIGINAL_TITLE);
  assert.equal(await page.inputValue("#component"), "12");
  await replace("#component", options(20));
  await hasValue(page, "#component", "22");
  await replace("form > p", fields(options(30)));
  await hasValue(page, "#component", "32");

  // As a server renders it again.
  await replace("form > p", fields(options(30).replace('"32"', "$& selected")));
  await ask(page, FIXED.title);
  assert.equal(await page.inputValue("#component"), "31");

  await page.selectOption("#component", "32");
  await replace("form > p", fields(options(30).replace('"32"', "$& selected")));
  await ask(page, FIXED.title);
  assert.equal(await page.inputValue("#component"), "32");
});

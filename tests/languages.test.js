import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { test } from "node:test";
import { ENGLISH } from "../web/src/element/strings.ts";
import { ask, firstError, startBrowser } from "./support/browser.js";
import { inRepository, sampleBundle } from "./support/dejabug.js";
import { ORIGINAL_TITLE } from "./support/drafts.js";
import { unavailable } from "./support/host.js";
import { form, pagesOf } from "./support/pages.js";

const openWith = pagesOf(startBrowser(), sampleBundle());

const TAGS = ["de", "fr-CA", "es", "pt_BR", "RU", "ja", "zh-Hans-CN"];
const codeOf = (tag) => tag.slice(0, 2).toLowerCase();
const translation = async (tag) =>
  JSON.parse(await readFile(inRepository(`web/strings/${codeOf(tag)}.json`)));

const heading = (page, text) =>
  page.locator("deja-bug .heading").getByText(text, { exact: true }).waitFor();
const setLanguage = (page, lang) =>
  page.evaluate((lang) => document.documentElement.setAttribute("lang", lang), lang);

test("each translation has every string with its values, and says that a model wrote it", async () => {
  const values = (forms) => ((forms.other ?? forms).match(/\{\w+\}/g) ?? []).sort();
  const shape = (strings) => Object.entries(strings).map(([name, forms]) => [name, values(forms)]);
  for (const tag of TAGS) {
    const { $comment, ...strings } = await translation(tag);
    assert.match($comment, /^Model-written/);
    assert.deepEqual(shape(strings), shape(ENGLISH), tag);
  }
});

test("the page's language chooses the strings, which are fetched only then", async (t) => {
  const { page, requests } = await openWith(t, form());
  const fetched = () => requests.map(({ name }) => name).filter((name) => /^strings/.test(name));
  await ask(page, ORIGINAL_TITLE);
  assert.deepEqual(fetched(), []);

  for (const tag of TAGS) {
    const strings = await translation(tag);
    await setLanguage(page, tag);
    await heading(page, strings.warning);
    const advice = await page.innerText("deja-bug .advice");
    assert.equal(advice, strings.openAdvice.replace("{id}", "#262"));
    assert.doesNotMatch(await page.innerText("deja-bug .facts"), /ago|reported|Open|\{/);
  }
  await setLanguage(page, "nl");
  await heading(page, ENGLISH.warning);
  assert.match(await page.innerText("deja-bug .age"), /ago$/);
  assert.deepEqual(
    fetched(),
    TAGS.map((tag) => `strings-${codeOf(tag)}.json`),
  );
  assert.deepEqual(await page.evaluate(() => errors), []);
});

test("a translation that fails gives English, and is asked for again", async (t) => {
  const { page, files } = await openWith(t, `<div lang="de">${form()}</div>`, {
    files: { "strings-de.json": unavailable },
  });
  assert.match(await firstError(page), /strings-de\.json: HTTP 503/);
  await heading(page, ENGLISH.idle);
  delete files["strings-de.json"];
  await page.focus("#title");
  await heading(page, (await translation("de")).idle);
});

test("what is wrong in lang or strings is reported and left out, and the checks go on", async (t) => {
  const strings = {
    warning: "Schon gemeldet?",
    openAdvice: 7,
    timesReported: { one: "einmal" },
    wraning: "",
  };
  const hint = form(`strings='${JSON.stringify(strings)}'`);
  const { page } = await openWith(t, `<div lang="de_DE.UTF-8">${hint}</div>`);
  assert.deepEqual(
    await page.evaluate(() => errors.splice(0).map((message) => message.split(" ")[0])),
    ["strings.openAdvice", "strings.timesReported", "strings.wraning", 'lang="de_DE.UTF-8"'],
  );
  await ask(page, ORIGINAL_TITLE);
  assert.match(await page.innerText("deja-bug .summary"), /^Schon gemeldet\?\s+#262 is still open/);
  assert.match(await page.innerText("deja-bug .facts"), /ago\s+reported \d+ times$/);

  await page.locator("deja-bug").evaluate((hint) => hint.setAttribute("strings", "{warning: 1}"));
  assert.match(await firstError(page), /JSON of strings/);
  await heading(page, ENGLISH.warning);
});

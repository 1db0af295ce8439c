// What a reporter and a triager get from the element.

import assert from "node:assert/strict";
import { test } from "node:test";
import { violations } from "./support/axe.js";
import { answer, ask, startBrowser, stopClock } from "./support/browser.js";
import { sampleBundle, sampleReports, train, updated } from "./support/dejabug.js";
import { DUPLICATE, FIXED, ORIGINAL_TITLE } from "./support/drafts.js";
import { form, pagesOf } from "./support/pages.js";

const open = startBrowser();
const openWith = pagesOf(open, sampleBundle());

test("a row marks the words that made it match", async (t) => {
  const { page } = await openWith(t, form());
  const { matches } = await ask(page, "offline edits overwritten");
  const marks = await page.locator("deja-bug .match").first().locator("mark").allInnerTexts();
  assert.deepEqual(marks.toSorted(), matches[0].words.toSorted());
  assert.ok(marks.some((word) => /offline/i.test(word)) && !marks.includes("are"), `${marks}`);
});

test("the advice follows the state", async (t) => {
  const { page } = await openWith(t, form());
  await ask(page, ORIGINAL_TITLE);
  assert.match(
    await page.innerText("deja-bug .advice"),
    /#262 is still open.* add your details there/,
  );
  await ask(page, FIXED.title);
  assert.match(
    await page.innerText("deja-bug .advice"),
    /#222 was fixed\. Update first, and report it anyway/,
  );
});

test("only a warning gives advice about a report", async (t) => {
  const { page } = await openWith(t, form());
  const { shown, warn } = await ask(page, "sync is slow");
  assert.deepEqual([shown > 0, warn], [true, false]);
  assert.equal(
    await page.innerText("deja-bug .advice"),
    "Worth a look, in case it is the same bug.",
  );
});

test("the advice names the version that has the fix, unless the page has its own words", async (t) => {
  const bundle = await updated(t, sampleBundle(), [{ ...FIXED, status: "fixed", fixed_in: "3.2" }]);
  const { page } = await pagesOf(open, bundle)(t, form());
  await ask(page, FIXED.title);
  assert.match(await page.innerText("deja-bug .advice"), /^#222 was fixed in 3\.2: update first/);

  await page.locator("deja-bug").evaluate((hint) => {
    hint.strings = { fixedAdvice: "{id} is opgelost." };
  });
  await page.getByText("#222 is opgelost.", { exact: true }).waitFor();
});

test("gibberish and a common word show nothing", async (t) => {
  const { page } = await openWith(t, form());
  for (const title of ["xkqj wvbn plrt", "error"]) {
    await ask(page, title);
    assert.equal(await page.innerText("deja-bug .heading"), "No similar reports");
  }
});

test("the list never empties between two drafts that both have matches", async (t) => {
  const { page } = await openWith(t, form(), { browser: { clock: true } });
  await ask(page, ORIGINAL_TITLE);
  await stopClock(page);
  await page.locator("deja-bug .matches").evaluate((list) => {
    window.lengths = [];
    new MutationObserver(() => lengths.push(list.children.length)).observe(list, {
      childList: true,
    });
  });
  await page.locator("#title").pressSequentially(" again");
  await answer(page);
  assert.ok(Math.min(...(await page.evaluate(() => lengths.concat(lengths[0] ?? 0)))) > 0);
});

test("the matches go into a hidden field, and leave it with the draft", async (t) => {
  const { page } = await openWith(t, form('matches-field="#matches"'));
  const { matches, shown } = await ask(page, DUPLICATE.title);
  assert.deepEqual(
    (await page.inputValue("#matches")).split(", "),
    matches.slice(0, shown).map(({ id }) => id),
  );
  await page.click("[type=reset]");
  await answer(page);
  assert.equal(await page.inputValue("#matches"), "");
});

test("every string can be replaced, and dates and plurals follow the page's language", async (t) => {
  const { page } = await openWith(t, `<div lang="de">${form()}</div>`);
  await page.locator("deja-bug").evaluate((hint) => {
    hint.strings = {
      warning: "Schon gemeldet?",
      openAdvice: "<b>{id}</b> ist offen.",
      open: "Offen",
      timesReported: { one: "einmal", other: "{count}-mal" },
      topic: "Thema",
    };
  });
  const { topic_name } = await ask(page, ORIGINAL_TITLE);
  assert.match(
    await page.innerText("deja-bug .summary"),
    /^Schon gemeldet\?\s+<b>#262<\/b> ist offen\.$/,
  );
  assert.match(
    await page.locator("deja-bug .facts").first().innerText(),
    /^Offen\s+#262\s+vor .+\s+\d+-mal$/,
  );
  assert.equal(await page.textContent("deja-bug .topic"), `Thema${topic_name}`);
});

test("it takes the page's properties and parts, and fits a phone from right to left", async (t) => {
  const css =
    "deja-bug { --dejabug-height: 200px; --dejabug-warning: rgb(1, 2, 3) } ::part(heading) { color: rgb(4, 5, 6) }";
  const { page } = await openWith(
    t,
    `<link rel="stylesheet" href="own.css"><div dir="rtl">${form()}</div>`,
    {
      files: { "own.css": () => css },
      browser: { viewport: { width: 320, height: 600 } },
    },
  );
  await ask(page, ORIGINAL_TITLE);
  const style = (part) =>
    page
      .locator(`deja-bug .${part}`)
      .evaluate((it) => ({ ...getComputedStyle(it), ...it.getBoundingClientRect().toJSON() }));
  assert.equal((await style("heading")).color, "rgb(4, 5, 6)");
  assert.equal((await style("icon")).backgroundColor, "rgb(1, 2, 3)");
  assert.equal((await style("panel")).height, 200);
  assert.ok((await style("icon")).left > (await style("heading")).left);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 320);
});

for (const [look, css, browser] of [
  ["light", "", {}],
  ["dark", "html { background: #111; color: #eee; color-scheme: dark }", { colorScheme: "dark" }],
  ["forced colours", "", { forcedColors: "active" }],
]) {
  test(`axe finds nothing in any state, in ${look}`, async (t) => {
    const files = { "own.css": () => css };
    const { page } = await openWith(t, `<link rel="stylesheet" href="own.css">${form()}`, {
      files,
      browser,
    });
    assert.deepEqual(await violations(page, "form"), []);
    for (const title of ["xkqj wvbn", "sync is slow", FIXED.title, ORIGINAL_TITLE]) {
      await ask(page, title);
      assert.deepEqual(await violations(page, "form"), [], title);
    }
  });
}

test("on a tracker with a template, a circle of links and other scripts", async (t) => {
  const TEMPLATE = "### Steps to reproduce\n<!-- Be brief -->\n### Expected behaviour\n";
  const own = [
    { id: "a", title: "Marmalade gauge spins backwards", duplicate_of: ["b"], status: "duplicate" },
    { id: "b", title: "Marmalade gauge turns the wrong way", duplicate_of: ["c"], status: "open" },
    { id: "c", title: "The marmalade gauge is reversed", duplicate_of: ["a"], status: "duplicate" },
    { id: "arrow", title: "Formatter breaks node->next into two lines" },
    { id: "cjk", title: "无法导出带有表格的笔记" },
  ];
  const reports = [...(await sampleReports()).slice(0, 80), ...own].map((report) => ({
    ...report,
    body: TEMPLATE + (report.body ?? ""),
    url: `https://tracker.example/${report.id}`,
  }));
  const { page } = await pagesOf(open, await train(t, reports))(t, form());

  await t.test("the template alone shows nothing", async () => {
    await page.fill(".body", TEMPLATE);
    assert.deepEqual((await answer(page)).matches, []);
  });

  await t.test("symbols and ideographs are searchable", async () => {
    assert.equal((await ask(page, "node->next")).matches[0].id, "arrow");
    assert.equal((await ask(page, "导出表格")).matches[0].id, "cjk");
  });

  await t.test(
    "a circle is one row that leads to its live report, by the keyboard too",
    async () => {
      await ask(page, own[0].title);
      assert.deepEqual(
        await page.locator("deja-bug .title", { hasText: /marmalade/i }).allInnerTexts(),
        [own[1].title],
      );

      await page
        .context()
        .route("https://tracker.example/**", (route) => route.fulfill({ body: "" }));
      await page.evaluate(() =>
        addEventListener("dejabug:follow", ({ detail }) => errors.push(detail.id)),
      );
      await page.press(".body", "Tab");
      const [tab] = await Promise.all([
        page.context().waitForEvent("page"),
        page.keyboard.press("Enter"),
      ]);
      await tab.waitForURL("https://tracker.example/b");
      assert.deepEqual(await page.evaluate(() => errors), ["b"]);
      assert.equal(await page.inputValue("#title"), own[0].title);
    },
  );
});

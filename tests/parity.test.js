import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { test } from "node:test";
import { answer, checkInPage, loadDetector, startBrowser } from "./support/browser.js";
import {
  check,
  filesOf,
  inRepository,
  parseReports,
  run,
  serve,
  train,
} from "./support/dejabug.js";

const open = startBrowser();

const TRACKER = "../shared/trackers/jquery.jsonl.xz";
// More than the 4,096 reports of one segment.
const HISTORY = 5000;
const DRAFTS = 200;
// Filed after those, in other words than its original.
const DUPLICATE_ID = "5987";
const TOLERANCE = 1e-3;

const skip = !existsSync(inRepository(TRACKER)) && `${TRACKER} is absent`;

test("load() and dejabug check give the same matches on real drafts", { skip }, async (t) => {
  const reports = parseReports(await run("xz", ["-dc", inRepository(TRACKER)]));
  const bundle = await train(t, reports.slice(0, HISTORY));
  assert.ok((await filesOf(bundle)).segments.length >= 2);

  const page = await open(t, await serve(t, bundle));
  await loadDetector(page, "cpu");
  await page.evaluate(() => detector.complete);

  let withMatches = 0;
  for (const { id, title, body } of reports.slice(HISTORY, HISTORY + DRAFTS)) {
    const [native, browser] = await Promise.all([
      check(bundle, { title, body }),
      checkInPage(page, { title, body }),
    ]);
    assertSameMatches(browser.matches, native.matches, `report ${id}`);
    if (native.matches.length > 0) withMatches++;
  }
  assert.ok(withMatches > DRAFTS * 0.9, `only ${withMatches} drafts had matches to compare`);

  for (const backend of ["cpu", "webgpu"]) {
    await t.test(`and a duplicate that is typed into the form warns, on ${backend}`, async (t) => {
      const { title, body, duplicate_of } = reports.find(({ id }) => id === DUPLICATE_ID);
      const page = await open(t, `${await serve(t, bundle)}?backend=${backend}`);
      await page.locator("#title").pressSequentially(title);
      await page.fill("#description", body);
      const result = await answer(page);
      assert.deepEqual(
        [result.backend, result.warn, result.matches[0].id],
        [backend, true, duplicate_of[0]],
      );
    });
  }
});

function assertSameMatches(actual, expected, draft) {
  const list = (matches) => matches.map(({ id, probability }) => `${id}:${probability}`).join(" ");
  const message = `${draft}\n browser ${list(actual)}\n native  ${list(expected)}`;
  const near = (a, b) => Math.abs(a.probability - b.probability) <= TOLERANCE;

  assert.equal(actual.length, expected.length, message);
  for (const [rank, match] of actual.entries()) {
    assert.ok(near(match, expected[rank]), message);
    // Near ties may change places, and one with the last match may change who is listed.
    const twin = expected.find(({ id }) => id === match.id);
    assert.ok(near(match, twin ?? expected.at(-1)), message);
    if (twin) assert.deepEqual({ ...match, probability: 0 }, { ...twin, probability: 0 }, message);
  }
  // Unlikely matches are all within the tolerance of each other, so ties alone would excuse any list.
  const shared = actual.filter(({ id }) => expected.some((match) => match.id === id));
  assert.ok(shared.length >= expected.length - 1, message);
}

import assert from "node:assert/strict";
import { cp, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import {
  answer,
  ask,
  checkInPage,
  firstError,
  loadDetector,
  startBrowser,
} from "./support/browser.js";
import { filesOf, program, run, scratchFolder, train } from "./support/dejabug.js";
import { generatedHistory, OLDEST } from "./support/history.js";
import { heldBack, host } from "./support/host.js";

const open = startBrowser();

// More than the 4,096 reports of one segment.
const REPORTS = 4200;

const hasOldest = ({ matches }) => matches.some(({ id }) => id === OLDEST.id);

test("a bundle of several segments", async (t) => {
  const bundle = await train(t, generatedHistory(REPORTS));
  const { ledger, segments } = await filesOf(bundle);
  assert.ok(segments.length >= 2);

  async function openHeldBack(t) {
    const oldest = heldBack();
    const { url } = await host(t, bundle, { files: { [segments.at(-1)]: oldest } });
    return { page: await open(t, url), release: oldest.release };
  }

  for (const backend of ["cpu", "webgpu"]) {
    await t.test(
      `answers from the first, and is complete at the last, on ${backend}`,
      async (t) => {
        const { page, release } = await openHeldBack(t);
        await loadDetector(page, backend);
        const early = await checkInPage(page, OLDEST);
        assert.deepEqual([early.complete, hasOldest(early)], [false, false]);
        assert.equal(
          await page.evaluate(() => Promise.race([detector.complete, "not yet"])),
          "not yet",
        );

        release();
        await page.evaluate(() => detector.complete);
        const late = await checkInPage(page, OLDEST);
        assert.deepEqual([late.complete, hasOldest(late), late.backend], [true, true, backend]);
      },
    );
  }

  await t.test("is checked again by the element as they arrive", async (t) => {
    const { page, release } = await openHeldBack(t);
    assert.equal(hasOldest(await ask(page, OLDEST.title, { complete: false })), false);
    assert.equal(await page.innerText("deja-bug .progress"), "Loading older reports…");

    release();
    await answer(page);
    assert.equal(await page.locator("deja-bug .title").first().innerText(), OLDEST.title);
    assert.equal(await page.innerText("deja-bug .progress"), "");
  });

  for (const [part, name] of [
    ["its ledger", ledger],
    ["an older one", segments.at(-1)],
  ]) {
    await t.test(`follows a deploy that takes ${part} away in mid-load`, async (t) => {
      const live = await scratchFolder(t);
      await cp(bundle, live, { recursive: true });
      const news = join(await scratchFolder(t), "news.csv");
      await writeFile(news, `id,title\n${OLDEST.id},Redeployed walrus banner\n`);
      const files = { [name]: () => run(program, ["update", live, news]).then(() => null) };

      const page = await open(t, (await host(t, live, { files })).url);
      const { matches } = await ask(page, "Redeployed walrus banner");
      assert.equal(matches[0].title, "Redeployed walrus banner");
    });
  }

  await t.test("reports a missing older one, and answers from the rest", async (t) => {
    const { url } = await host(t, bundle, { files: { [segments.at(-1)]: () => null } });
    const page = await open(t, url);
    await page.focus("#title");
    assert.match(await firstError(page), new RegExp(`${segments.at(-1)}: HTTP 404`));

    await page.evaluate(() => errors.splice(0));
    const { matches } = await ask(page, generatedHistory(REPORTS).at(-1).title, {
      complete: false,
    });
    assert.ok(matches.length > 0);
    assert.equal(await page.innerText("deja-bug .progress"), "Older reports are missing");
  });
});

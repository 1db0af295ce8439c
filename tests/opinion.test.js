import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { ask, checkInPage, loadDetector, startBrowser } from "./support/browser.js";
import {
  check,
  filesOf,
  inRepository,
  program,
  run,
  sampleBundle,
  scratchFolder,
} from "./support/dejabug.js";
import { DUPLICATE, FIXED, ORIGINAL_TITLE } from "./support/drafts.js";
import { ADDED, nextVersion } from "./support/history.js";
import { host, pageWith } from "./support/host.js";

const open = startBrowser();

const TINY_BERT = "google/bert_uncased_L-2_H-128_A-2";
const FORM = '<input id="title"><deja-bug title-field="#title" backend="webgpu"></deja-bug>';

const refineInPage = (page) => page.evaluate((draft) => detector.refine(draft), DUPLICATE);

test("a bundle without a second opinion has none of its code", async () => {
  const { opinion, site } = await filesOf(sampleBundle());
  assert.deepEqual([opinion, site.filter((name) => name.includes("opinion"))], [undefined, []]);
});

test("a bundle with a second opinion", async (t) => {
  const bundle = join(await scratchFolder(t), "bundle");
  const sample = inRepository("crates/cli/sample/reports.jsonl");
  await run(program, [
    "train",
    sample,
    "--out",
    bundle,
    "--teacher=none",
    "--pair-model",
    TINY_BERT,
  ]);
  const { opinion, segments } = await filesOf(bundle);

  await t.test("fetches it last, and on WebGPU it agrees with the native result", async (t) => {
    const { url, requests } = await host(t, bundle);
    const page = await open(t, url);
    await loadDetector(page, "webgpu");
    await page.evaluate(
      () => new Promise((resolve) => detector.addEventListener("opinion", resolve)),
    );
    const names = requests.map(({ name }) => name);
    assert.deepEqual(names.slice(-opinion.length).sort(), opinion.toSorted());
    assert.ok(segments.every((name) => names.includes(name)));

    const [first, refined, native] = [
      await checkInPage(page, DUPLICATE),
      await refineInPage(page),
      await check(bundle, DUPLICATE),
    ];
    assert.deepEqual(
      [first.second_opinion, refined.second_opinion, refined.backend],
      [false, true, "webgpu"],
    );
    const distance = ({ matches }) =>
      Math.max(
        ...native.matches.map((it, at) => Math.abs(it.probability - matches[at].probability)),
      );
    assert.deepEqual(
      refined.matches.map(({ id }) => id),
      native.matches.map(({ id }) => id),
    );
    assert.ok(
      distance(refined) < 1e-4 && distance(first) > 1e-3,
      `${distance(refined)} ${distance(first)}`,
    );
  });

  await t.test(
    "refines the answer that the element already shows, after an update too",
    async (t) => {
      const site = await host(t, bundle, { files: { "form.html": pageWith(FORM) } });
      const page = await open(t, `${site.url}form.html`);
      await ask(page, DUPLICATE.title);
      await page.waitForFunction(() => results.at(-1).second_opinion);
      const results = await page.evaluate(() => window.results);
      assert.equal(results[0].second_opinion, false);
      assert.equal(results.at(-1).matches[0].title, ORIGINAL_TITLE);

      site.bundle = await nextVersion(t, bundle, FIXED);
      await page.evaluate(() => dispatchEvent(new Event("online")));
      await page.fill("#title", ADDED.title);
      await page.waitForFunction(
        (id) => results.some((it) => it.second_opinion && it.matches[0].id === id),
        ADDED.id,
      );
    },
  );

  await t.test("does not fetch it without a GPU", async (t) => {
    const { url, timesFetched } = await host(t, bundle);
    const page = await open(t, url);
    const stayed = page.waitForEvent("console", (it) => /staying on the CPU/.test(it.text()));
    await Promise.all([stayed, loadDetector(page, "auto")]);
    assert.deepEqual([await refineInPage(page), timesFetched(opinion[0])], [null, 0]);
  });

  await t.test("keeps its first answers if a part is damaged", async (t) => {
    const { url } = await host(t, bundle, {
      files: { [opinion[0]]: (bytes) => bytes.subarray(0, 99) },
    });
    const page = await open(t, url);
    const gaveUp = page.waitForEvent("console", (it) =>
      /second opinion failed.*damaged/.test(it.text()),
    );
    await Promise.all([gaveUp, loadDetector(page, "webgpu")]);
    assert.equal(await refineInPage(page), null);
    assert.equal((await checkInPage(page, DUPLICATE)).matches[0].title, ORIGINAL_TITLE);
  });
});

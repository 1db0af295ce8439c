// The whole way on each real tracker: fill it, sync, warn in its own form, change it, sync again.

import assert from "node:assert/strict";
import { readFile, stat } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { answer, startBrowser } from "../support/browser.js";
import {
  check,
  parseReports,
  program,
  run,
  sampleReports,
  scratchFolder,
} from "../support/dejabug.js";
import { startGitea } from "./gitea.js";
import { startRedmine } from "./redmine.js";
import { startTrac } from "./trac.js";

const open = startBrowser();
// More than a page of any of them.
const reports = (await sampleReports()).filter((it) => it.status !== "duplicate").slice(0, 120);
const components = new Set(reports.map((it) => it.component));
const DRAFT = {
  title: "Card form rejects a valid card number with fifteen digits",
  body: "I cannot pay for the subscription, since the form calls my card number invalid.",
};

for (const [name, start] of Object.entries({
  Redmine: startRedmine,
  Gitea: startGitea,
  Trac: startTrac,
})) {
  test(name, async (t) => {
    const began = Date.now();
    const tracker = await start(t, components);
    const { bundle, fields } = tracker;
    const filed = [];
    for (const report of reports) filed.push({ ...report, id: await tracker.file(report) });

    const scratch = await scratchFolder(t);
    const withToken = (token) => ({
      env: { ...process.env, ...(token && { [tracker.token[0]]: token }) },
    });
    const asUser = withToken(tracker.token?.[1]);
    const sync = (options = [], as = asUser) =>
      run(program, ["sync", tracker.url, "--out", bundle, "--work", scratch, ...options], as);
    const manifest = join(bundle, "manifest.json");
    const pulled = async () => {
      const lines = parseReports(await readFile(join(scratch, "reports.jsonl"), "utf8"));
      return Object.fromEntries(lines.map((it) => [it.id, it]));
    };
    const found = async (report) => (await check(bundle, report)).matches;

    await t.test(
      "sync brings every report with its text, time, component and address",
      async () => {
        await sync(["--teacher", "none", ...(tracker.options ?? [])]);
        const all = await pulled();
        const essence = ({ id, title, component, labels }) => [id, title, component ?? labels[0]];
        assert.deepEqual(Object.values(all).map(essence), filed.map(essence));
        const { body, status, created, url } = all[filed[0].id];
        assert.deepEqual([body, status], [filed[0].body, "open"]);
        assert.ok(began < Date.parse(created) && Date.parse(created) < Date.now(), created);
        assert.ok((await (await fetch(url)).text()).includes(filed[0].title));
      },
    );

    await t.test("its own form warns of a duplicate, and gets the component", async (t) => {
      const { form } = JSON.parse(await readFile(manifest));
      assert.match(form.new_report, tracker.form);
      const address = form.new_report.replace("&component={component}", "").replace("{title}", "");
      const page = await open(t, address.replace("{body}", encodeURIComponent(DRAFT.body)));
      page.setDefaultTimeout(30_000);
      await tracker.signIn?.(page);
      await page.locator("deja-bug").waitFor();
      assert.equal(await page.inputValue(fields.body), DRAFT.body);

      const original = filed.find((it) => it.title.startsWith("Card form rejects"));
      const warning = page
        .locator("deja-bug [part~=warning]")
        .getByRole("link", { name: original.title });
      await page.locator(fields.title).pressSequentially(DRAFT.title, { delay: 30 });
      assert.equal((await answer(page)).matches[0].id, original.id);
      await warning.waitFor();
      assert.equal(await tracker.component(page), original.component);
      assert.equal(await page.locator(`${fields.title}:focus`).inputValue(), DRAFT.title);
      if (process.env.SCREENSHOTS)
        await page.screenshot({
          path: join(process.env.SCREENSHOTS, `${name}.png`),
          fullPage: true,
        });

      await tracker.redraw?.(page);
      await warning.waitFor();
      assert.equal(await page.locator("deja-bug").count(), 1);
      assert.equal(await tracker.component(page), original.component);

      await page.click(fields.send);
      await page.waitForURL(/\/\d+(#.*)?$/);
      await sync();
      const sent = Object.values(await pulled()).at(-1);
      assert.deepEqual(
        [sent.title, sent.component ?? sent.labels[0]],
        [DRAFT.title, original.component],
      );
      filed.push(sent);
    });

    await t.test("with nothing new it writes nothing", async () => {
      const times = () =>
        Promise.all(
          [manifest, join(scratch, "reports.jsonl")].map(async (it) => (await stat(it)).mtimeMs),
        );
      const before = await times();
      await sync();
      assert.deepEqual(await times(), before);
    });

    await t.test(
      "the bundle follows what is fixed, linked, discussed, deleted and hidden",
      async () => {
        const [fixed, committed, duplicate, original, discussed, deleted, ...others] =
          filed.slice(10);
        const hidden = others.slice(0, tracker.hidings.length);
        await tracker.fix(fixed.id);
        await tracker.fixByCommit?.(committed.id);
        await tracker.link(duplicate.id, original.id);
        await tracker.comment(discussed.id, "Seen on a <zeppelin> & a boat too.");
        await tracker.commentPrivately?.(discussed.id, "The customer is Initech.");
        await tracker.delete(deleted.id);
        for (const [at, { id }] of hidden.entries()) await tracker.hidings[at](id);
        await sync();

        const all = await pulled();
        assert.equal(Object.keys(all).length, filed.length - 1 - hidden.length);
        const [match] = await found(fixed);
        assert.deepEqual([match.id, match.status, match.fixed_in], [fixed.id, "fixed", "2.4"]);
        assert.ok(Date.parse(all[fixed.id].resolved) >= Date.parse(all[fixed.id].created));
        assert.equal((await found(committed))[0].status, tracker.fixByCommit ? "fixed" : "open");
        assert.deepEqual(all[duplicate.id].duplicate_of, [original.id]);
        const [group] = await found(duplicate);
        assert.deepEqual([group.id, group.reports], [original.id, 2]);
        assert.deepEqual(
          all[discussed.id].comments.map((it) => it.body),
          ["Seen on a <zeppelin> & a boat too."],
        );
        for (const gone of [deleted, ...hidden]) {
          assert.ok(
            (await found(gone)).every((it) => it.id !== gone.id),
            gone.title,
          );
        }
      },
    );

    if (!tracker.token) return;
    await t.test(
      "a wrong token fails, and a private project is pulled only on request",
      async () => {
        await assert.rejects(sync([], withToken("0".repeat(40))), /is valid and may read it/);
        const pull = (...more) =>
          run(program, ["pull", tracker.privateUrl, ...(tracker.options ?? []), ...more], asUser);
        await assert.rejects(pull(), /--private-repository/);
        assert.deepEqual(
          parseReports(await pull("--private-repository")).map((it) => it.private_repository),
          [true],
        );
      },
    );
  });
}

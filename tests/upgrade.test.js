// Pages whose caches hold scripts that are older than the bundle.

import assert from "node:assert/strict";
import { cp, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { ask, startBrowser } from "./support/browser.js";
import { filesOf, inRepository, program, run, scratchFolder } from "./support/dejabug.js";
import { ORIGINAL_TITLE } from "./support/drafts.js";
import { host } from "./support/host.js";

const open = startBrowser();
const FIXTURE = inRepository("crates/cli/tests/cli/format-1");
const OLD_WORKER = "worker-0123456789abcdef.js";

test("a bundle of format 1, after an update,", async (t) => {
  const bundle = await scratchFolder(t);
  await cp(join(FIXTURE, "bundle"), bundle, { recursive: true });
  const manifest = JSON.parse(await readFile(join(bundle, "manifest.json")));
  await writeFile(
    join(bundle, "manifest.json"),
    JSON.stringify({ ...manifest, site: [OLD_WORKER] }),
  );
  await writeFile(join(bundle, OLD_WORKER), "throw new Error('it reads only format 1')");
  for (const _ of ["migrates", "keeps the old name"]) {
    await run(program, ["update", bundle, join(FIXTURE, "export.jsonl")]);
  }
  const { worker, cpuWasm } = await filesOf(bundle);
  const oldScript = (code) => String(code).replaceAll(worker, OLD_WORKER);

  async function assertAnswers(t, files) {
    const { url, timesFetched } = await host(t, bundle, {
      files: { "dejabug.js": oldScript, ...files },
    });
    const { matches, warn } = await ask(await open(t, url), ORIGINAL_TITLE);
    assert.deepEqual([matches[0].title, warn], [ORIGINAL_TITLE, true]);
    assert.deepEqual([timesFetched(OLD_WORKER), timesFetched(worker)], [1, 1]);
  }

  await t.test("answers a cached dejabug.js that asks for its old worker", (t) => assertAnswers(t));

  await t.test("answers when that worker is cached too, and its wasm is gone", async (t) => {
    const code = await readFile(join(bundle, worker), "utf8");
    await assertAnswers(t, { [OLD_WORKER]: () => code.replaceAll(cpuWasm, "cpu-gone.wasm") });
  });
});

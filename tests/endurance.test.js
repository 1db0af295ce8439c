import assert from "node:assert/strict";
import { test } from "node:test";
import { answer, ask, startBrowser } from "./support/browser.js";
import { sampleBundle, sampleReports } from "./support/dejabug.js";
import { DUPLICATE, ORIGINAL_TITLE } from "./support/drafts.js";
import { form, pagesOf } from "./support/pages.js";

const openWith = pagesOf(startBrowser(), sampleBundle());

test("a megabyte pasted into the body is answered by its start", async (t) => {
  const { page } = await openWith(t, form());
  await ask(page, DUPLICATE.title);
  await page.focus(".body");
  await page.keyboard.insertText(
    `${DUPLICATE.body}\n${`${"retrying ".repeat(100)}\n`.repeat(1200)}`,
  );
  assert.equal((await answer(page)).matches[0].title, ORIGINAL_TITLE);
});

test("ten thousand checks leave memory flat, in the worker and in the page", async (t) => {
  const inWorker = () => {
    const instantiate = WebAssembly.instantiate;
    WebAssembly.instantiate = async (...args) => {
      const made = await instantiate(...args);
      self.memory = made.instance.exports.memory;
      return made;
    };
  };
  const { page } = await openWith(t, form(), { inWorker });
  await ask(page, DUPLICATE.title);
  const devtools = await page.context().newCDPSession(page);
  const titles = (await sampleReports()).map(({ title }) => title);

  async function memoryAfter(first, end) {
    await page.evaluate(
      async ([titles, first, end]) => {
        const field = document.querySelector("#title");
        for (let at = first; at < end; at++) {
          field.value = `${titles[at % titles.length]} ${at}`;
          field.dispatchEvent(new Event("input"));
          await new Promise((resolve) =>
            addEventListener("dejabug:result", resolve, { once: true }),
          );
        }
        results.splice(0);
      },
      [titles, first, end],
    );
    await devtools.send("HeapProfiler.collectGarbage");
    return {
      wasm: await page.workers()[0].evaluate(() => memory.buffer.byteLength),
      heap: (await devtools.send("Runtime.getHeapUsage")).usedSize,
      nodes: (await devtools.send("Memory.getDOMCounters")).nodes,
    };
  }

  const early = await memoryAfter(0, 1000);
  const late = await memoryAfter(1000, 10_000);
  t.diagnostic(JSON.stringify({ early, late }));
  assert.ok(
    late.wasm - early.wasm <= 1 << 17 &&
      late.heap - early.heap < 1 << 18 &&
      late.nodes - early.nodes < 200,
  );
});

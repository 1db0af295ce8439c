import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { inRepository, program, run, sampleReports, scratchFolder } from "./support/dejabug.js";

const BENCHMARK = "../shared/replay/replay.py";
const skip = !existsSync(inRepository(BENCHMARK)) && `${BENCHMARK} is absent`;
const HOUR_MS = 3_600_000;

/** The sample as a living tracker, whose reports are resolved after an hour to six weeks. */
async function livingSample() {
  return (await sampleReports()).map((report, at) => {
    const resolved = new Date(Date.parse(report.created) + (1 + ((at * 37) % 1000)) * HOUR_MS);
    const time = resolved.toISOString().replace(".000", "");
    return { ...report, resolved: report.status === "open" ? null : time };
  });
}

test("dejabug eval gives the figures of the benchmark's own scorer", { skip }, async (t) => {
  const file = join(await scratchFolder(t), "sample.jsonl");
  await writeFile(file, (await livingSample()).map((it) => `${JSON.stringify(it)}\n`).join(""));
  await run("xz", ["--keep", file]);

  const json = async (command, ...args) =>
    JSON.parse(await run(command, [...args, "--teacher", "none"]));
  const benchmark = (...options) =>
    json("python3", inRepository(BENCHMARK), "run", `${file}.xz`, "--dejabug", program, ...options);
  const theirs = { false: await benchmark(), true: await benchmark("--stale", "24") };
  const ours = (await json(program, "eval", file, "--json")).runs.filter(
    (it) => it.detector === "dejabug",
  );
  assert.equal(ours.length, 5);

  for (const { stale, draft, ...figures } of ours) {
    const expected = Object.entries(theirs[stale][draft]).filter(
      ([name]) => !/^(topic|component|dropped)/.test(name),
    );
    assert.equal(expected.length, 12);
    for (const [name, rounded] of expected) {
      const value = figures[name].value ?? figures[name];
      assert.ok(
        Math.abs(value - rounded) < 0.001,
        `${stale} ${draft} ${name}: ${value} is not ${rounded}`,
      );
    }
  }
});

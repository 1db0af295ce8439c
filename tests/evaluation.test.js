import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { copyFile, mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { inRepository, program, run } from "./support/dejabug.js";

const BENCHMARK = "../shared/bench/replay.py";
const skip = !existsSync(inRepository(BENCHMARK)) && `${BENCHMARK} is absent`;

test("dejabug eval gives the figures of the benchmark's own scorer", { skip }, async (t) => {
  const folder = await mkdtemp(join(tmpdir(), "dejabug-"));
  t.after(() => rm(folder, { recursive: true }));
  const file = join(folder, "sample.jsonl");
  await copyFile(inRepository("crates/cli/sample/reports.jsonl"), file);
  await run("xz", ["--keep", file]);

  const json = async (command, ...args) =>
    JSON.parse(await run(command, [...args, "--teacher", "none"]));
  const theirs = await json(
    "python3",
    inRepository(BENCHMARK),
    "run",
    `${file}.xz`,
    "--dejabug",
    program,
  );
  const { runs } = await json(program, "eval", file, "--json");

  for (const mode of ["full", "title"]) {
    const { duplicates, topic_nmi, topics, ...figures } = theirs[mode];
    const ours = runs.find(
      (it) => it.detector === "dejabug" && !it.stale && it.title_only === (mode === "title"),
    );
    assert.equal(ours.duplicates, duplicates);
    assert.equal(Object.keys(figures).length, 10);
    for (const [name, rounded] of Object.entries(figures)) {
      const { value } = ours[name];
      assert.ok(Math.abs(value - rounded) < 0.001, `${mode} ${name}: ${value} is not ${rounded}`);
    }
  }
});

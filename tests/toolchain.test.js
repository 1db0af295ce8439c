import assert from "node:assert/strict";
import { writeFile } from "node:fs/promises";
import { delimiter, join } from "node:path";
import { test } from "node:test";
import { inRepository, run, scratchFolder } from "./support/dejabug.js";

for (const [tool, version, message] of [
  ["rustc", "rustc 1.99.0 (0 2026-10-01)", /^error: dejabug needs Rust 1\.100 .* has 1\.99\.0/],
  ["node", "v24.9.0", /^error: dejabug needs Node\.js 26 .* has 24\.9\.0/],
]) {
  test(`an older ${tool} is named before any work`, async (t) => {
    const folder = await scratchFolder(t);
    await writeFile(join(folder, tool), `#!/bin/sh\necho '${version}'\n`, { mode: 0o755 });
    const env = { ...process.env, PATH: folder + delimiter + process.env.PATH };
    await assert.rejects(run(inRepository("scripts/build"), [], { env }), { stderr: message });
  });
}

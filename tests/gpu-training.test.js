// Training through wgpu, on the software adapter that comes with Debian's Chromium.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { check, program, run, scratchFolder } from "./support/dejabug.js";

const CHROMIUM = "/usr/lib/chromium";
const DRIVER = `${CHROMIUM}/vk_swiftshader_icd.json`;
// The default build has no GPU code, which would take most of the time that the tests may.
const skip =
  !(process.env.DEJABUG_HAS_GPU && existsSync(DRIVER)) &&
  "scripts/test-install --features gpu runs this";

async function trainWith(t, drivers) {
  const folder = await scratchFolder(t);
  const [file, bundle] = [join(folder, "bugs.csv"), join(folder, "bundle")];
  const things = "menu icon tab link font page list grid note card file form".split(" ");
  await writeFile(
    file,
    ["title", ...things.flatMap((it) => [`${it} hangs`, `${it} blinks`])].join("\n"),
  );
  const env = { ...process.env, ...drivers };
  await run(program, ["train", file, "--out", bundle, "--teacher", "none", "--device", "gpu"], {
    env,
  });
  return bundle;
}

test("a bundle that was trained on a GPU finds a report", { skip }, async (t) => {
  const bundle = await trainWith(t, { LD_LIBRARY_PATH: CHROMIUM, VK_DRIVER_FILES: DRIVER });
  const { matches } = await check(bundle, { title: "blinks font", body: "" });
  assert.equal(matches[0].title, "font blinks");
  assert.ok(matches[0].probability > 2 * matches[1].probability);
});

test("--device gpu without an adapter names the way out", {
  skip: process.platform !== "linux",
}, async (t) => {
  await assert.rejects(
    trainWith(t, { VK_DRIVER_FILES: "none", __EGL_VENDOR_LIBRARY_FILENAMES: "none" }),
    /error: the GPU cannot be used .*--device cpu/,
  );
});

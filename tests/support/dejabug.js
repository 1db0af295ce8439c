// The dejabug program and the bundles it writes.

import { execFile, spawn } from "node:child_process";
import { existsSync } from "node:fs";
import { cp, mkdtemp, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { promisify } from "node:util";

export const inRepository = (path) => join(import.meta.dirname, "../..", path);

export const program = process.env.DEJABUG ?? inRepository("target/release/dejabug");

export function sampleBundle() {
  const bundle = process.env.DEJABUG_SAMPLE ?? inRepository("target/test/sample");
  if (!existsSync(join(bundle, "manifest.json"))) {
    throw new Error(`no bundle in ${bundle}; run scripts/test, or set DEJABUG_SAMPLE`);
  }
  return bundle;
}

export async function run(command, args, options) {
  const { stdout } = await promisify(execFile)(command, args, { maxBuffer: Infinity, ...options });
  return stdout;
}

export function parseReports(text) {
  return text
    .split("\n")
    .filter(Boolean)
    .map((line) => JSON.parse(line));
}

export async function sampleReports() {
  return parseReports(await readFile(inRepository("crates/cli/sample/reports.jsonl"), "utf8"));
}

/** A folder outside the checkout that lasts as long as the test. */
export async function scratchFolder(t) {
  const folder = await mkdtemp(join(tmpdir(), "dejabug-"));
  t.after(() => rm(folder, { recursive: true }));
  return folder;
}

async function reportFile(t, reports) {
  const folder = await scratchFolder(t);
  const file = join(folder, "reports.jsonl");
  await writeFile(file, reports.map((report) => `${JSON.stringify(report)}\n`).join(""));
  return { file, bundle: join(folder, "bundle") };
}

/** A copy of a bundle after an update, which lasts as long as the test. */
export async function updated(t, earlier, reports) {
  const { file, bundle } = await reportFile(t, reports);
  await cp(earlier, bundle, { recursive: true });
  await run(program, ["update", bundle, file]);
  return bundle;
}

/** Trains a bundle that lasts as long as the test. */
export async function train(t, reports) {
  const { file, bundle } = await reportFile(t, reports);
  await run(program, ["train", file, "--out", bundle, "--teacher", "none", "--seed", "1"]);
  return bundle;
}

export async function check(bundle, { title, body }) {
  const draft = [`--title=${title}`, `--body=${body}`];
  return JSON.parse(await run(program, ["check", bundle, ...draft, "--json"]));
}

/** Runs `dejabug serve` as long as the test, and gives its URL. */
export async function serve(t, bundle, command = program) {
  const server = spawn(command, ["serve", bundle, "--port", "0"], {
    stdio: ["ignore", "pipe", "inherit"],
  });
  t.after(() => server.kill());
  for await (const line of createInterface(server.stdout)) {
    const url = line.match(/http:\/\/127\.0\.0\.1:\d+\//);
    if (url) return url[0];
  }
  throw new Error("dejabug serve ended without printing a URL");
}

/** The hashed names in a bundle. */
export async function filesOf(bundle) {
  const names = await readdir(bundle);
  const manifest = JSON.parse(await readFile(join(bundle, "manifest.json")));
  return {
    ...manifest,
    worker: manifest.site.find((name) => name.startsWith("worker-")),
    cpuWasm: names.find((name) => name.startsWith("cpu-")),
    webGpuBuild: names.filter((name) => name.startsWith("webgpu-")),
  };
}

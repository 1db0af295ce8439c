// dejabug, transformers.js with MiniLM, and MiniSearch, in one browser.

import { existsSync, mkdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { buildSync } from "esbuild";
import { type Browser, chromium, type Page } from "playwright-core";
import type { Draft, Manifest } from "../web/src/types";
import { timed } from "./commands.ts";
import { megabytes, printTable, quantile, rounded } from "./figures.ts";
import { Host } from "./host.ts";
import type { Contender, bench as inPage } from "./page.ts";
import { onSlowCpu } from "./throttle.ts";
import { inRepository, parseLines, type Tracker, tracker, work } from "./trackers.ts";

declare const bench: typeof inPage;
declare const counts: { memory: WebAssembly.Memory; dispatches: number; readBacks: number };

const PEER_MODEL = "Xenova/all-MiniLM-L6-v2";
const PEER_FILES = [
  "config.json",
  "tokenizer.json",
  "tokenizer_config.json",
  "onnx/model_quantized.onnx",
];
const SLOW_NETWORK = { bitsASecond: 10e6, latencyMs: 40 };
const DRAFTS = 150;
const COLD_RUNS = 5;

/** Runs in dejabug's worker before its own code. */
const COUNTING = `
  self.counts = { dispatches: 0, readBacks: 0 };
  const watch = (owner, name, after) => {
    const original = owner?.[name];
    if (original) owner[name] = function (...args) { return after(original.apply(this, args)); };
  };
  watch(WebAssembly, "instantiate", async (made) => ((counts.memory ??= (await made).instance.exports.memory), made));
  watch(self.GPUComputePassEncoder?.prototype, "dispatchWorkgroups", () => void counts.dispatches++);
  watch(self.GPUBuffer?.prototype, "mapAsync", (mapped) => (counts.readBacks++, mapped));`;

export async function benchBrowser(): Promise<void> {
  await prepare();
  const executablePath = process.env.CHROMIUM ?? "/usr/bin/chromium";
  const browser = await chromium.launch({ executablePath, args: ["--enable-unsafe-webgpu"] });
  console.log(`\nChromium ${browser.version()}`);
  const trackers = [
    tracker("hadoop", 20_000),
    tracker("eclipse-platform", 15_000),
    tracker("eclipse-platform", 115_000),
  ];
  const columns: Map<string, string>[] = [];
  for (const subject of trackers)
    columns.push(await measure(browser, subject, columns.length === 0));
  await browser.close();

  const measures = [...new Set(columns.flatMap((column) => [...column.keys()]))];
  printTable(
    ["", ...trackers.map(({ name }) => name)],
    measures.map((name) => [name, ...columns.map((column) => column.get(name) ?? "")]),
  );
}

async function prepare(): Promise<void> {
  for (const file of PEER_FILES.filter((file) => !existsSync(work(`minilm/${file}`)))) {
    const response = await fetch(
      `${process.env.HF_ENDPOINT ?? "https://huggingface.co"}/${PEER_MODEL}/resolve/main/${file}`,
    );
    if (!response.ok) throw new Error(`${response.url}: HTTP ${response.status}`);
    mkdirSync(dirname(work(`minilm/${file}`)), { recursive: true });
    writeFileSync(work(`minilm/${file}`), await response.bytes());
  }
  buildSync({
    entryPoints: [inRepository("bench/page.ts")],
    bundle: true,
    format: "esm",
    outfile: work("page.js"),
  });
  const element = '<deja-bug title-field="#title" body-field="#body" backend="cpu"></deja-bug>';
  writeFileSync(
    work("page.html"),
    `<textarea id="title"></textarea><textarea id="body"></textarea>${element}<script type="module" src="page.js"></script>`,
  );
}

/** The slow contenders and the slow network are measured only `inFull`. */
async function measure(
  browser: Browser,
  subject: Tracker,
  inFull: boolean,
): Promise<Map<string, string>> {
  if (!existsSync(subject.bundle)) timed("train", subject.file, "--out", subject.bundle);
  const history = parseLines(readFileSync(subject.file, "utf8"));
  writeFileSync(
    work("history.json"),
    JSON.stringify(
      history.map(({ id, title, body }) => ({ id, title, body: body.slice(0, 4000) })),
    ),
  );
  const modules = inRepository("bench/node_modules");
  const folders = {
    bundle: subject.bundle,
    work: work(""),
    models: work(""),
    transformers: join(modules, "@huggingface/transformers/dist"),
    runtime: join(modules, "onnxruntime-web/dist"),
    minisearch: join(modules, "minisearch/dist/es"),
  };
  const host = await new Host(folders, (path, bytes) =>
    path.startsWith("/bundle/worker-") ? `{${COUNTING}}${bytes}` : bytes,
  ).start();
  const size = history.length;
  // The element does not answer a draft that has not changed.
  const drafts: Draft[] = [
    ...new Map(subject.later.map(({ title, body }) => [title, { title, body }])).values(),
  ];
  const figures = new Map<string, string>();

  async function withPage<T>(run: (page: Page) => Promise<T>): Promise<T> {
    const page = await browser.newPage();
    page.setDefaultTimeout(0);
    await page.goto(`${host.url}/work/page.html`);
    // A new tab keeps the browser's other processes busy for a while.
    await page.waitForTimeout(1000);
    return run(page).finally(() => page.close());
  }
  async function firstAnswer(contender: Contender, runs: number, isSlow = false): Promise<string> {
    const times: number[] = [];
    for (const draft of drafts.slice(0, runs)) {
      const time = (page: Page) =>
        page.evaluate((args) => bench.first(...args), [contender, size, draft] as const);
      times.push(
        await withPage((page) => (isSlow ? onSlowCpu(browser, () => time(page)) : time(page))),
      );
    }
    return `${rounded(quantile(times, 0.5))} ms`;
  }
  const open = (page: Page, contenders: Contender[], backend?: "webgpu") =>
    page.evaluate((args) => bench.open(...args), [contenders, size, backend] as const);
  const race = (page: Page, drafts: Draft[]) =>
    page.evaluate((drafts) => bench.race(drafts), drafts);

  await withPage(async (page) => {
    await open(page, ["dejabug", "element", "peer"]);
    // Other reports for each, so that every draft is new.
    const kinds = {
      "whole draft": drafts.slice(0, DRAFTS),
      title: drafts.slice(DRAFTS).map(({ title }) => ({ title })),
    };
    for (const [kind, drafts] of Object.entries(kinds).slice(
      history.at(-1)?.body === "" && !inFull ? 1 : 0,
    )) {
      for (const [contender, times] of Object.entries(await race(page, drafts)))
        figures.set(`Check, ${kind}: ${contender}`, spread(times));
    }
    const memory = await page.workers()[0]?.evaluate(() => counts.memory.buffer.byteLength);
    figures.set("The worker's wasm memory", megabytes(memory ?? Number.NaN));
    if (!inFull) return;
    await open(page, ["miniSearch"]);
    for (const [kind, drafts] of Object.entries(kinds)) {
      figures.set(
        `Check, ${kind}: miniSearch`,
        spread((await race(page, drafts.slice(0, 30))).miniSearch ?? []),
      );
    }
  });

  const manifest: Manifest = JSON.parse(
    readFileSync(join(subject.bundle, "manifest.json"), "utf8"),
  );
  const index = [manifest.ledger, ...manifest.segments].reduce(
    (sum, name) => sum + statSync(join(subject.bundle, name)).size,
    0,
  );
  const runtime = host.bytes(/^\/bundle\/(dejabug|worker|cpu|model|words)/);
  figures.set("Script, wasm and model, gzipped: dejabug", megabytes(runtime));
  figures.set(
    "Script, wasm and model, gzipped: peer",
    megabytes(host.bytes(/^\/(transformers|runtime|models)/)),
  );
  figures.set(
    "Before the first answer: dejabug",
    megabytes(runtime + host.bytes(new RegExp(`manifest|ledger|${manifest.segments[0]}`))),
  );
  figures.set("Index, a report", `${rounded(index / size)} bytes`);

  for (const contender of ["dejabug", "peer"] as const) {
    figures.set(`First answer: ${contender}`, await firstAnswer(contender, COLD_RUNS));
    if (!inFull) continue;
    host.network = SLOW_NETWORK;
    figures.set(`First answer, throttled: ${contender}`, await firstAnswer(contender, 1, true));
    host.network = undefined;
  }

  await withPage(async (page) => {
    await browser.startTracing(page, { categories: ["disabled-by-default-devtools.timeline"] });
    await open(page, ["element"]);
    await race(page, drafts.slice(0, 30));
    figures.set(
      "Longest task of the main thread",
      `${rounded(longestTask(await browser.stopTracing()))} ms`,
    );
  });
  if (inFull) {
    await withPage(async (page) => {
      await open(page, ["dejabug"], "webgpu");
      const read = () => page.workers()[0]?.evaluate(() => [counts.dispatches, counts.readBacks]);
      const [before = []] = [await read(), await race(page, drafts.slice(0, 1))] as const;
      const [dispatches, readBacks] = ((await read()) ?? []).map(
        (count, at) => count - (before[at] ?? 0),
      );
      figures.set("A WebGPU check", `${dispatches} dispatches, ${readBacks} read-backs`);
      figures.set("The WebGPU build, gzipped", megabytes(host.bytes(/^\/bundle\/webgpu/)));
    });
  }
  host.close();
  return figures;
}

/** The median, and the 95th percentile. */
function spread(times: number[]): string {
  return `${rounded(quantile(times, 0.5))} ms (${rounded(quantile(times, 0.95))})`;
}

/** By the thread's own clock, which stands still while the worker has its core. */
function longestTask(trace: Buffer): number {
  const events: {
    name: string;
    pid: number;
    tid: number;
    tdur?: number;
    args?: { name?: string };
  }[] = JSON.parse(`${trace}`).traceEvents;
  const threads = events.filter(({ args }) => args?.name === "CrRendererMain");
  const tasks = events.filter(
    ({ name, pid, tid }) =>
      name === "RunTask" && threads.some((it) => it.pid === pid && it.tid === tid),
  );
  return Math.max(...tasks.map(({ tdur = 0 }) => tdur)) / 1000;
}

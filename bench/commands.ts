// Times the program. Each command is run once, as a user would.

import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, mkdtempDisposableSync, readFileSync, rmSync } from "node:fs";
import { EXPORTS, writeExport } from "./exports.ts";
import { megabytes, printTable, rounded } from "./figures.ts";
import { inRepository, PROGRAM, repeated, shared, tracker, work, writeLines } from "./trackers.ts";

/** The most reports that an input may have. */
const LARGEST = Number(process.env.LARGEST ?? Infinity);

export function timed(...args: string[]): { seconds: number; bytes: number } {
  const start = performance.now();
  const run = spawnSync("time", ["-f", "%M", "-o", work("memory"), PROGRAM, ...args], {
    stdio: ["ignore", "ignore", "pipe"],
  });
  if (run.status !== 0) throw new Error(`dejabug ${args.join(" ")}: ${run.error ?? run.stderr}`);
  return {
    seconds: (performance.now() - start) / 1000,
    bytes: 1024 * Number(readFileSync(work("memory"), "utf8")),
  };
}

function cell(...args: string[]): string {
  const { seconds, bytes } = timed(...args);
  return `${rounded(seconds)} s, ${megabytes(bytes)}`;
}

/** Speeds are by the unpacked size. Packing a million reports would take minutes, and is left out. */
export function benchImport(): void {
  const reports = shared("hadoop");
  const counts = [10_000, 100_000, 1_000_000].filter((count) => count <= LARGEST);
  const rows = Object.entries(EXPORTS).map(([name, format]) => {
    const cells = counts.map((count) => {
      if (format.pack && count > 100_000) return "";
      using folder = mkdtempDisposableSync(work("export-"));
      const { file, size } = writeExport(format, repeated(reports, count), folder.path);
      const { seconds, bytes } = timed("import", file);
      return `${rounded(seconds)} s, ${megabytes(size / seconds)}/s, ${megabytes(bytes)}`;
    });
    return [name, ...cells];
  });
  printTable(["`import`", ...counts.map((count) => `${count.toLocaleString("en")} reports`)], rows);
}

export function benchCommands(): void {
  const sizes = [
    ["hadoop", 400],
    ["hadoop", 20_000],
    ["eclipse-platform", 115_000],
    ["eclipse-platform", 1_000_000],
  ] as const;
  const trackers = sizes
    .filter(([, count]) => count <= LARGEST)
    .map(([name, count]) => tracker(name, count));
  const columns = trackers.map(({ file, bundle, later }) => {
    const lines = later.map((report) =>
      JSON.stringify({ ...report, status: "open", duplicate_of: [] }),
    );
    const hundred = writeLines(work("hundred.jsonl"), lines.slice(0, 100));
    const trained = cell("train", file, "--out", bundle);
    rmSync(work("copy"), { recursive: true, force: true });
    cpSync(bundle, work("copy"), { recursive: true });
    return {
      "`train`": trained,
      "`update`, 100 reports": cell("update", work("copy"), hundred),
      "`update`, the whole export": cell("update", work("copy"), file),
      "`check`": cell("check", bundle, `--title=${later[0]?.title}`),
      "`replay`, 100 reports": cell("replay", bundle, hundred),
      "`scan`, 100 reports": cell("scan", bundle, hundred),
      "`topics`": cell("topics", bundle),
    } as Record<string, string>;
  });
  const commands = Object.keys(columns[0] ?? {});
  printTable(
    ["", ...trackers.map(({ name }) => name)],
    commands.map((command) => [command, ...columns.map((column) => column[command] ?? "")]),
  );
}

/** It needs sentence-transformers in the Python that `PYTHON` names. */
export function benchTraining(): void {
  const { file, bundle } = tracker("jquery", 9696);
  const embedding = execFileSync(
    process.env.PYTHON ?? "python3",
    [inRepository("bench/embed.py"), file],
    { encoding: "utf8" },
  );
  const rows = [
    ["sentence-transformers, only embedding", `${rounded(Number(embedding))} s`],
    ["`train`", cell("train", file, "--out", bundle)],
  ];
  printTable(["", "jquery, 9,696"], rows);
}

// Times the program. Each command is run once, as a user would.

import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, readFileSync, rmSync, statSync } from "node:fs";
import { megabytes, printTable, rounded } from "./figures.ts";
import {
  inRepository,
  PROGRAM,
  type Report,
  repeated,
  shared,
  tracker,
  work,
  writeLines,
} from "./trackers.ts";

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

const quoted = (text: string) => `"${text.replaceAll('"', '""')}"`;
const escaped = (text: string) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;");

/** Each export's first line, a line for each report, and its last line. */
const EXPORTS: Record<string, [string, (report: Report) => string, string]> = {
  "Report file": ["", (report) => JSON.stringify(report), ""],
  "GitHub's JSON": [
    "[",
    ({ id, title, body, created }) =>
      `${JSON.stringify({ number: id, title, body, state: "open", created_at: created })},`,
    "[]]",
  ],
  "Jira's CSV": [
    "Summary,Issue key,Status,Created,Description,Outward issue link (Duplicate)",
    ({ id, title, body, created, duplicate_of: [original = ""] }) =>
      [title, id, "Open", new Date(created).toUTCString().slice(5, 22), body, original]
        .map(quoted)
        .join(),
    "",
  ],
  "Bugzilla's XML": [
    "<bugzilla>",
    ({ id, title, body, created }) =>
      `<bug><bug_id>${id}</bug_id><creation_ts>${created}</creation_ts><short_desc>${escaped(title)}</short_desc>` +
      `<long_desc isprivate="0"><thetext>${escaped(body)}</thetext></long_desc></bug>`,
    "</bugzilla>",
  ],
};

export function benchImport(): void {
  const [reports, counts] = [shared("hadoop"), [10_000, 100_000, 1_000_000]];
  const rows = Object.entries(EXPORTS).map(([name, [first, line, last]]) => {
    const cells = counts.map((count) => {
      function* lines() {
        yield first;
        for (const report of repeated(reports, count)) yield line(report);
        yield last;
      }
      const file = writeLines(work("export"), lines());
      const { seconds, bytes } = timed("import", file);
      const speed = megabytes(statSync(file).size / seconds);
      rmSync(file);
      return `${rounded(seconds)} s, ${speed}/s, ${megabytes(bytes)}`;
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
    .filter(([, count]) => count <= Number(process.env.LARGEST ?? Infinity))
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

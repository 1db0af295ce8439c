// The benchmark's inputs, made once in target/bench.

import { execFileSync } from "node:child_process";
import { closeSync, existsSync, mkdirSync, openSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

export const inRepository = (path: string) => join(import.meta.dirname, "..", path);
export const PROGRAM = inRepository("target/release/dejabug");

/** Reports that are kept from training, to be checked and added. */
const LATER = 300;

export interface Report {
  id: string;
  title: string;
  body: string;
  created: string;
  status?: string | null;
  duplicate_of: string[];
}

export interface Tracker {
  name: string;
  /** The report file of the history. */
  file: string;
  /** Where its bundle is, or goes. */
  bundle: string;
  later: Report[];
}

export function work(name: string): string {
  mkdirSync(inRepository("target/bench"), { recursive: true });
  return inRepository(`target/bench/${name}`);
}

export function parseLines(text: string): Report[] {
  return text
    .split("\n")
    .filter(Boolean)
    .map((line) => JSON.parse(line));
}

export function shared(name: string): Report[] {
  const path = inRepository(`../shared/trackers/${name}.jsonl.xz`);
  return parseLines(execFileSync("xz", ["-dc", path], { maxBuffer: Infinity, encoding: "utf8" }));
}

export function writeLines(path: string, lines: Iterable<string>): string {
  const file = openSync(path, "w");
  for (const line of lines) writeFileSync(file, `${line}\n`);
  closeSync(file);
  return path;
}

/** So many reports: the tracker's own, and past its end the same again under new ids and dates. */
export function* repeated(reports: Report[], count: number): Generator<Report> {
  for (let at = 0; at < count; at++) {
    const [report, round] = [
      reports[at % reports.length] as Report,
      Math.floor(at / reports.length),
    ];
    if (count <= reports.length) yield report;
    else {
      const renamed = (id: string) => `${id}-${round}`;
      const created = new Date(Date.UTC(2000, 0, 1, 0, 10 * at)).toISOString();
      yield {
        ...report,
        id: renamed(report.id),
        created,
        duplicate_of: report.duplicate_of.map(renamed),
      };
    }
  }
}

/** The oldest `count` reports of a shared tracker, or of that tracker repeated. */
export function tracker(name: string, count: number): Tracker {
  const [file, bundle, later] = ["jsonl", "bundle", "later"].map((kind) =>
    work(`${name}-${count}.${kind}`),
  ) as [string, string, string];
  if (!existsSync(later)) {
    const lines = Array.from(repeated(shared(name), count + LATER), (report) =>
      JSON.stringify(report),
    );
    writeLines(file, lines.slice(0, count));
    writeLines(later, lines.slice(count));
  }
  return {
    name: `${name}, ${count.toLocaleString("en")}`,
    file,
    bundle,
    later: parseLines(readFileSync(later, "utf8")),
  };
}

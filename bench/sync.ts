// Times `sync` against a GitHub and a Redmine on loopback, less the time that they take to answer.

import { execFile } from "node:child_process";
import { once } from "node:events";
import { rmSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { promisify } from "node:util";
import { printTable, quantile, rounded } from "./figures.ts";
import { PROGRAM, type Report, shared, work } from "./trackers.ts";

const REPORTS = 20_000;
const RUNS = 5;

interface Issue extends Report {
  number: number;
  updated: string;
  comments?: { body: string; created: string }[];
}

type Api = (issues: Issue[], url: URL, body: string) => unknown;

const github: Api = (issues, _, body) => {
  const { query, variables } = JSON.parse(body);
  const count = Number(query.match(/issues\(first: (\d+)/)?.[1]);
  if (!count) return { data: { repository: { visibility: "PUBLIC" } } };
  const since = variables.since && new Date(variables.since).toISOString();
  const rest = issues.filter((it) => it.number > Number(variables.after) && !(it.updated < since));
  const node = (it: Issue) => ({
    number: it.number,
    updatedAt: it.updated,
    ...(query.includes("body") && {
      title: it.title,
      body: it.body,
      url: `https://example.org/acme/app/issues/${it.number}`,
      createdAt: it.created,
      state: it.status === "open" ? "OPEN" : "CLOSED",
      comments: { nodes: it.comments ?? [] },
    }),
  });
  const pageInfo = { hasNextPage: rest.length > count, endCursor: `${rest[count - 1]?.number}` };
  return { data: { repository: { issues: { nodes: rest.slice(0, count).map(node), pageInfo } } } };
};

/** Its list has whole issues, and so is the longest of any tracker's. */
const redmine: Api = (issues, { pathname, searchParams }) => {
  const named = (name: string) => ({ id: 1, name });
  const issue = (it: Issue) => ({
    id: it.number,
    project: named("App"),
    tracker: named("Bug"),
    author: named("Reporter"),
    status: { ...named("State"), is_closed: it.status !== "open" },
    subject: it.title,
    description: it.body,
    is_private: false,
    created_on: it.created,
    updated_on: it.updated,
    relations: [],
  });
  const number = Number(pathname.match(/\d+/)?.[0] ?? searchParams.get("issue_id")?.slice(2));
  const rest = issues.slice(issues.findLastIndex((it) => it.number < number) + 1);
  const [first] = rest;
  if (!pathname.startsWith("/issues/") || !first) {
    return { total_count: rest.length, issues: rest.slice(0, 100).map(issue) };
  }
  const journals = (first.comments ?? []).map((it) => ({ notes: it.body, created_on: it.created }));
  return { issue: { ...issue(first), journals } };
};

/** Files 60 reports, rewords 20, closes 19 and deletes one, which has the tracker listed twice. */
function change(issues: Issue[], later: Issue[], run: number): void {
  const updated = new Date().toISOString();
  issues.push(...later.splice(0, 60).map((it) => ({ ...it, updated })));
  for (let at = 0; at < 39; at++) {
    const issue = issues[500 * at + run] as Issue;
    const edit = at < 20 ? { title: `${issue.title} again` } : { status: "closed" };
    Object.assign(issue, edit, { updated });
  }
  issues.splice(REPORTS / 2, 1);
}

async function measure(kind: string, path: string, api: Api, all: Issue[]): Promise<string[]> {
  const [issues, later] = [structuredClone(all.slice(0, REPORTS)), all.slice(REPORTS)];
  let serving = 0;
  const server = createServer(async (request, response) => {
    const [body, start] = [await text(request), performance.now()];
    response.end(JSON.stringify(api(issues, new URL(request.url ?? "", "http://host"), body)));
    serving += performance.now() - start;
  }).listen(0, "127.0.0.1");
  await once(server, "listening");

  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/${path}`;
  const bundle = work("synced");
  for (const it of [bundle, `${bundle}.work`]) rmSync(it, { recursive: true, force: true });
  async function sync(): Promise<number> {
    serving = 0;
    const start = performance.now();
    const args = ["sync", url, "--tracker", kind, "--out", bundle];
    await promisify(execFile)(PROGRAM, args, {
      env: { ...process.env, GH_ENTERPRISE_TOKEN: "any" },
    });
    return (performance.now() - start - serving) / 1000;
  }

  await sync();
  const [changed, unchanged]: [number[], number[]] = [[], []];
  for (let run = 0; run < RUNS; run++) {
    change(issues, later, run);
    changed.push(await sync());
    unchanged.push(await sync());
  }
  server.close();
  return [changed, unchanged].map((times) => `${rounded(quantile(times, 0.5))} s`);
}

export async function benchSync(): Promise<void> {
  const all = shared("hadoop").map((it, at) => ({ ...it, number: at + 1, updated: it.created }));
  printTable(
    ["`sync` of `hadoop`, 20,000", "100 changes", "Nothing new"],
    [
      ["GitHub", ...(await measure("github", "acme/app", github, all))],
      ["Redmine", ...(await measure("redmine", "projects/app", redmine, all))],
    ],
  );
}

// Writes reports in each form that `import` reads.

import { execFileSync } from "node:child_process";
import { mkdirSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { type Report, writeLines } from "./trackers.ts";

interface Format {
  /** The first line, a line for each report, and the last line. */
  lines: [string, (report: Report) => string, string];
  /** The file that has those. */
  path?: string;
  /** The other files that go with it. */
  beside?: Record<string, string>;
  /** A shell command that packs the files of its folder into `../packed`. */
  pack?: string;
}

const quoted = (text: string) => `"${text.replaceAll('"', '""')}"`;
const escaped = (text: string) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;");
const member = (value: object) => `${JSON.stringify(value)},`;

const JIRA = "Summary,Issue key,Status,Created,Description,Outward issue link (Duplicate)";
const FRENCH_JIRA =
  "Résumé,Clé de ticket,État,Création,Description,Lien de ticket sortant (Duplicate)";
const FRENCH_DATE = new Intl.DateTimeFormat("fr", { dateStyle: "medium", timeStyle: "short" });

function jiraCells(report: Report, date = (it: Date) => it.toUTCString().slice(5, 22)): string[] {
  const { id, title, body, created, duplicate_of: originals } = report;
  return [title, id, "Open", date(new Date(created)), body, originals[0] ?? ""];
}

const JIRA_CSV: Format["lines"] = [JIRA, (report) => jiraCells(report).map(quoted).join(), ""];

/** Jira's table between two pieces of XML. */
function sheet(start: string, row: (cells: string[]) => string, end: string): Format["lines"] {
  return [start + row(JIRA.split(",")), (report) => row(jiraCells(report).map(escaped)), end];
}

const relationship = (kind: string, target: string) =>
  `<Relationships><Relationship Id="a" Target="${target}" ` +
  `Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/${kind}"/></Relationships>`;

const ZIP = "python3 -m zipfile -c ../packed *";
const TAR = "tar -czf ../packed *";
const HOME = "https://example.org/acme/app";

export const EXPORTS: Record<string, Format> = {
  "Report file": { lines: ["", (report) => JSON.stringify(report), ""] },
  "GitHub's JSON": {
    lines: [
      "[",
      ({ id, title, body, created }) =>
        member({ number: id, title, body, state: "open", created_at: created }),
      "[]]",
    ],
  },
  "Jira's CSV": { lines: JIRA_CSV },
  "Jira's CSV in French": {
    lines: [FRENCH_JIRA, (report) => jiraCells(report, FRENCH_DATE.format).map(quoted).join(), ""],
  },
  "Bugzilla's XML": {
    lines: [
      "<bugzilla>",
      ({ id, title, body, created }) =>
        `<bug><bug_id>${id}</bug_id><creation_ts>${created}</creation_ts><short_desc>${escaped(title)}</short_desc>` +
        `<long_desc isprivate="0"><thetext>${escaped(body)}</thetext></long_desc></bug>`,
      "</bugzilla>",
    ],
  },
  "Mantis's CSV": {
    lines: [
      "Id,Date Submitted,View Status,Summary,Description,Status,Resolution",
      ({ id, title, body, created }) =>
        [id, created, "public", title, body, "new", "open"].map(quoted).join(),
      "",
    ],
  },
  "Mantis's XML": {
    lines: [
      "<mantis>",
      ({ id, title, body, created }) =>
        `<issue><id>${id}</id><date_submitted>${created}</date_submitted><view_state id="10">public</view_state>` +
        `<summary>${escaped(title)}</summary><description>${escaped(body)}</description></issue>`,
      "</mantis>",
    ],
  },
  "SourceForge's JSON": {
    lines: [
      '{"closed_status_names": "closed", "tickets": [',
      ({ id, title, body, created }) =>
        member({
          ticket_num: id,
          summary: title,
          description: body,
          status: "open",
          private: false,
          created_date: created,
        }),
      "[]]}",
    ],
  },
  "Bitbucket's zip": {
    lines: [
      '{"issues": [',
      ({ id, title, body, created }) =>
        member({ id, title, kind: "bug", content: body, status: "new", created_on: created }),
      "[]]}",
    ],
    path: "db-2.0.json",
    pack: ZIP,
  },
  "GitHub's migration archive": {
    lines: [
      "[",
      ({ id, title, body, created }) =>
        member({
          type: "issue",
          url: `${HOME}/issues/${id}`,
          repository: HOME,
          title,
          body,
          created_at: created,
        }),
      "[]]",
    ],
    path: "issues_000001.json",
    pack: TAR,
  },
  "GitLab's project export": {
    lines: [
      "",
      ({ id, title, body, created }) =>
        JSON.stringify({ iid: id, title, description: body, state: "opened", created_at: created }),
      "",
    ],
    path: "tree/project/issues.ndjson",
    pack: TAR,
  },
  "`.xlsx`": {
    lines: sheet(
      "<worksheet><sheetData>",
      (cells) =>
        `<row>${cells.map((it) => `<c t="inlineStr"><is><t>${it}</t></is></c>`).join("")}</row>`,
      "</sheetData></worksheet>",
    ),
    path: "xl/worksheets/a.xml",
    beside: {
      "_rels/.rels": relationship("officeDocument", "xl/workbook.xml"),
      "xl/workbook.xml": '<workbook><sheets><sheet name="Bugs" r:id="a"/></sheets></workbook>',
      "xl/_rels/workbook.xml.rels": relationship("worksheet", "worksheets/a.xml"),
    },
    pack: ZIP,
  },
  "`.ods`": {
    lines: sheet(
      '<office:spreadsheet><table:table table:name="Bugs">',
      (cells) => {
        const cell = (text: string) =>
          `<table:table-cell office:value-type="string"><text:p>${text}</text:p></table:table-cell>`;
        return `<table:table-row>${cells.map(cell).join("")}</table:table-row>`;
      },
      "</table:table></office:spreadsheet>",
    ),
    path: "content.xml",
    beside: {
      mimetype: "application/vnd.oasis.opendocument.spreadsheet",
      "META-INF/manifest.xml": "<manifest:manifest/>",
    },
    pack: ZIP,
  },
  "Excel's XML": {
    lines: sheet(
      '<Workbook xmlns="urn:schemas-microsoft-com:office:spreadsheet"><Worksheet><Table>',
      (cells) => `<Row>${cells.map((it) => `<Cell><Data>${it}</Data></Cell>`).join("")}</Row>`,
      "</Table></Worksheet></Workbook>",
    ),
  },
  "`.csv.gz`": { lines: JIRA_CSV, pack: "gzip -c * > ../packed" },
  "`.csv.bz2`": { lines: JIRA_CSV, pack: "bzip2 -c * > ../packed" },
  "`.csv.xz`": { lines: JIRA_CSV, pack: "xz -1 -c * > ../packed" },
};

/** Gives the file to import, and the size of the reports in it before they were packed. */
export function writeExport(
  { lines: [first, line, last], path = "export", beside = {}, pack }: Format,
  reports: Iterable<Report>,
  folder: string,
): { file: string; size: number } {
  const files = join(folder, "files");
  const place = (name: string) => {
    mkdirSync(dirname(join(files, name)), { recursive: true });
    return join(files, name);
  };
  function* lines() {
    yield first;
    for (const report of reports) yield line(report);
    yield last;
  }
  const file = writeLines(place(path), lines());
  for (const [name, text] of Object.entries(beside)) writeFileSync(place(name), text);
  if (pack) execFileSync("sh", ["-c", pack], { cwd: files });
  return { file: pack ? join(folder, "packed") : file, size: statSync(file).size };
}

// The address of the tracker's own form, from the manifest's template of it.

import type { Manifest } from "../types";

/** Servers allow a request 8 kB, and some count its headers in. */
const LONGEST_URL = 6000;
/**
 * A reporter who is signed out goes to a page that has the address in its own, encoded once more.
 * GitHub allows that one 8,191 bytes, of which the page's own part takes under a hundred.
 */
const LONGEST_ENCODED_URL = 8000;

export interface Report {
  title: string;
  body: string;
  /** Empty unless it is sure. */
  component: string;
}

export function trackerOf({ form }: Manifest): string | undefined {
  return /^https?:\/\//i.test(form.new_report ?? "") ? (form.new_report ?? undefined) : undefined;
}

export function trackerAddress(template: string, report: Report): string {
  const form = report.component ? template : withoutComponent(template);
  return form.replace(/\{(title|body|component)\}/g, (_, field: keyof Report) =>
    encoded(report[field]),
  );
}

export function fits(template: string, report: Report): boolean {
  const address = trackerAddress(template, { ...report, body: report.body.slice(0, LONGEST_URL) });
  return address.length <= LONGEST_URL && encoded(address).length <= LONGEST_ENCODED_URL;
}

/** Whether the whole body arrives. Some forms have no field that an address can fill with it. */
export function carries(template: string, report: Report): boolean {
  return fits(template, report) && (template.includes("{body}") || !report.body);
}

/** The report with as much of its body as fits, and then `note`. */
export function shortened(template: string, report: Report, note: string): Report {
  const kept = [...report.body.slice(0, LONGEST_URL)];
  const cut = () => ({ ...report, body: `${kept.join("")}\n\n${note}` });
  while (kept.length > 0 && !fits(template, cut())) kept.length = Math.floor(0.95 * kept.length);
  return cut();
}

/** A tracker may refuse an empty component, or take it in place of its default. */
function withoutComponent(template: string): string {
  return template.replace(/\?([^#]*)/, (_, query: string) => {
    const parameters = query.split("&").filter((parameter) => !parameter.includes("{component}"));
    return `?${parameters.join("&")}`;
  });
}

/** Unlike encodeURIComponent, it takes half of a surrogate pair, and leaves nothing that a server would encode. */
function encoded(text: string): string {
  return `${new URLSearchParams({ "": text })}`
    .slice(1)
    .replaceAll("+", "%20")
    .replaceAll("*", "%2A");
}

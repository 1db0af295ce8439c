import type { Match } from "../types";
import { part } from "./dom";
import { strings } from "./strings";

const DAY_MS = 86_400_000;
const DAYS_IN = [
  ["year", 365.25],
  ["month", 30.44],
  ["day", 1],
] as const;

export function matchRow(match: Match): HTMLLIElement {
  const facts = part("div", "facts");
  if (match.status) {
    facts.append(part("span", `status ${match.status}`, strings.status[match.status]));
  }
  facts.append(part("bdi", "id", strings.id(match.id)));
  if (match.created) facts.append(age(match.created));
  facts.append(part("span", "reports", strings.timesReported(match.reports)));
  return part("li", "match", title(match), facts);
}

function title({ title, url }: Match): HTMLElement {
  const text = part("bdi", "title-text", title);
  if (!url || !/^https?:\/\//i.test(url)) return part("span", "title", text);

  // A new tab, or following the link would lose the draft.
  const link = { href: url, target: "_blank", rel: "noopener noreferrer" };
  return Object.assign(part("a", "title", text), link);
}

function age(created: string): HTMLTimeElement {
  const days = (Date.now() - Date.parse(created)) / DAY_MS;
  const largest = DAYS_IN.find(([, length]) => days >= length);
  const text = largest ? strings.age(Math.floor(days / largest[1]), largest[0]) : strings.today;
  return Object.assign(part("time", "age", text), { dateTime: created });
}

import type { Detector } from "../detector";
import { part } from "../element/dom";
import { displayId, displayTitle } from "../element/strings";
import type { Listing, TopicSummary } from "../types";
import { TopicMap, topicHue } from "./map";
import { facts, find, whyPage, withAllReports } from "./page";

/** The ratio of a topic's recent share to its earlier one from which it is rising, or falling. */
const CLEAR_CHANGE = 1.4;
/** A change of fewer reports than this may be chance. */
const FEWEST_FOR_CHANGE = 8;

const sum = (counts: number[]) => counts.reduce((total, count) => total + count, 0);
const counted = (count: number) => count.toLocaleString("en");

withAllReports(async (detector) => {
  const overview = await detector.overview();
  const { topics, span } = overview;
  const map = new TopicMap(overview);
  const recentShare = sum(topics.map(recent)) / sum(topics.map(({ size }) => size));
  const entries = topics.map((topic, number) => entry(topic, number, recentShare));
  find("#list").append(...entries);

  for (const details of entries) {
    details.ontoggle = () => {
      if (details.open) for (const other of entries) other.open = other === details;
      const chosen = entries.findIndex(({ open }) => open);
      map.choose(chosen < 0 ? undefined : chosen);
    };
  }
  find("canvas").onclick = (event) => {
    const details = entries[map.topicAt(event) ?? -1];
    for (const other of entries) other.open = other === details && !other.open;
    details?.scrollIntoView({ block: "nearest" });
  };
  showTips(map, detector);

  if (span) {
    const [first, last] = span.map((time) =>
      new Date(time).toLocaleDateString("en", { month: "short", year: "numeric" }),
    );
    find("#span").textContent = `Trends run from ${first} to ${last}.`;
  }
  return `${counted(overview.points.length / 3)} reports in ${topics.length} topics, learnt from their words alone.`;
});

/** Its reports in the last quarter of the history. */
function recent({ trend }: TopicSummary): number {
  return sum(trend.slice(-trend.length / 4));
}

function entry(topic: TopicSummary, number: number, recentShare: number): HTMLDetailsElement {
  const bars = topic.trend.map((count) => {
    const bar = part("span", "");
    bar.style.blockSize = `${(100 * count) / Math.max(1, ...topic.trend)}%`;
    return bar;
  });
  const expected = recentShare * topic.size;
  const ratio =
    Math.abs(recent(topic) - expected) < FEWEST_FOR_CHANGE ? 1 : recent(topic) / expected;
  const change =
    ratio >= CLEAR_CHANGE ? " · rising" : ratio <= 1 / CLEAR_CHANGE ? " · falling" : "";

  const label = part(
    "span",
    "label",
    part("bdi", "name", topic.name),
    part("span", "size", `${counted(topic.size)} reports${change}`),
  );
  const details = part(
    "details",
    "",
    part("summary", "", label, part("span", "trend", ...bars)),
    part("p", "words", ...topic.words.map((word) => part("bdi", "word", word))),
    part(
      "h2",
      "",
      topic.most_duplicated.length > 0 ? "Most duplicated" : "No duplicates are linked",
    ),
    ...topic.most_duplicated.map(duplicated),
  );
  details.style.setProperty("--hue", `${topicHue(number)}`);
  return details;
}

function duplicated(report: Listing): HTMLElement {
  const title = Object.assign(part("a", "", part("bdi", "", displayTitle(report))), {
    href: whyPage(report.id),
  });
  return part("div", "duplicated", title, part("p", "facts", ...facts(report)));
}

function showTips(map: TopicMap, detector: Detector): void {
  const [canvas, tip] = [find("canvas"), find("#tip")];
  let shown: number | undefined;
  canvas.onpointerleave = () => {
    shown = undefined;
    tip.hidden = true;
  };
  canvas.onpointermove = async (event) => {
    const point = map.pointAt(event);
    if (point === shown) return;
    shown = point;
    const report = point === undefined ? null : await detector.reportAt(point);
    if (point !== shown) return;
    tip.hidden = !report;
    if (report)
      tip.replaceChildren(part("b", "", displayId(report.id)), " ", part("bdi", "", report.title));
  };
}

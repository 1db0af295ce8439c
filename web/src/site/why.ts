import type { Detector } from "../detector";
import { part } from "../element/dom";
import { displayTitle } from "../element/strings";
import type { AttendedWord, Listing } from "../types";
import { button, facts, find, withAllReports } from "./page";

const MOST_SUGGESTIONS = 6;

/** One of the two columns. */
interface Side {
  input: HTMLInputElement;
  section: HTMLElement;
}

const sides = [...document.querySelectorAll("section")].map((section) => ({
  section,
  input: find<HTMLInputElement>("input", section),
})) as [Side, Side];
const [first, second] = sides;

withAllReports(async (detector) => {
  const start = async () => {
    const asked = new URLSearchParams(location.hash.slice(1));
    first.input.value = asked.get("first") ?? (await mostDuplicated(detector));
    second.input.value =
      asked.get("second") ?? (await suggestions(detector, first.input.value))[0]?.id ?? "";
    await show(detector);
  };
  addEventListener("hashchange", start);
  for (const { input } of sides) input.oninput = () => show(detector);
  await start();
  return "Two reports side by side, with the network's attention drawn over their words.";
});

async function mostDuplicated(detector: Detector): Promise<string> {
  const originals = (await detector.overview()).topics.flatMap((topic) => topic.most_duplicated);
  return (
    (originals.sort((a, b) => b.reports - a.reports)[0] ?? (await detector.reportAt(0)))?.id ?? ""
  );
}

/** The report that has this id and the others of its group, or nothing for any other text. */
async function lookUp(detector: Detector, text: string): Promise<Listing[]> {
  const group = await detector.group(text.trim());
  return group.length > 0 ? group : detector.group(text.trim().replace(/^#/, ""));
}

/** A report's most similar known duplicates, and then the reports that it resembles. */
async function suggestions(detector: Detector, text: string): Promise<Listing[]> {
  const [report, ...duplicates] = await lookUp(detector, text);
  const { matches } = await detector.check({ title: report?.title ?? text });
  const others = matches.filter(
    ({ id }) => ![report, ...duplicates].some((known) => known?.id === id),
  );
  const rate = async (other: Listing) => ({
    other,
    ...(await detector.explain(report?.title ?? text, other.title)),
  });
  const rated = await Promise.all(duplicates.slice(0, 2 * MOST_SUGGESTIONS).map(rate));
  const nearest = rated.sort((a, b) => b.probability - a.probability).map(({ other }) => other);
  return [...nearest.slice(0, MOST_SUGGESTIONS / 2), ...others].slice(0, MOST_SUGGESTIONS);
}

async function show(detector: Detector): Promise<void> {
  const texts = [first.input.value, second.input.value] as const;
  const reports = await Promise.all(texts.map(async (text) => (await lookUp(detector, text))[0]));
  const { titles, probability } = await detector.explain(
    reports[0]?.title ?? texts[0],
    reports[1]?.title ?? texts[1],
  );
  const others = await suggestions(detector, texts[0]);
  if (sides.some(({ input }, at) => input.value !== texts[at])) return;

  for (const [at, { section }] of sides.entries()) {
    const [report, words = []] = [reports[at], titles[at]];
    find(".facts", section).replaceChildren(...(report ? facts(report) : []));
    find(".self", section).replaceChildren(...heat(words, "self_attention"));
    find(".conditional", section).replaceChildren(...heat(words, "conditional_attention"));
  }
  const isPair = titles.every((words) => words.length > 0);
  find<HTMLMeterElement>("meter").value = isPair ? probability : 0;
  find("#similarity").textContent = isPair
    ? `By the titles alone, the network rates them ${Math.round(100 * probability)}% alike.`
    : "Give two reports to compare.";

  const choose = ({ id }: Listing) => {
    second.input.value = id;
    show(detector);
  };
  find("#others").hidden = others.length === 0;
  find("#others").replaceChildren(
    part("span", "", "Compare the first with"),
    ...others.map((report) => button(displayTitle(report), () => choose(report))),
  );
}

function heat(
  words: AttendedWord[],
  attention: Exclude<keyof AttendedWord, "word">,
): (Node | string)[] {
  const strongest = Math.max(Number.MIN_VALUE, ...words.map((word) => word[attention]));
  return words.flatMap((word) => {
    const mark = part("span", "", word.word);
    mark.title = `${Math.round(100 * word[attention])}% of the attention`;
    mark.style.setProperty("--heat", `${word[attention] / strongest}`);
    return [mark, " "];
  });
}

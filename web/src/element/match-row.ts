import type { Listing, Match } from "../types";
import { part } from "./dom";
import { displayId, type Wording } from "./strings";

export function matchRow(match: Match, wording: Wording): HTMLLIElement {
  const facts = part("div", "facts");
  if (match.status) facts.append(part("span", `status ${match.status}`, wording.say(match.status)));
  facts.append(part("bdi", "id", displayId(match.id)));
  if (match.created) {
    facts.append(
      Object.assign(part("time", "age", wording.age(match.created)), { dateTime: match.created }),
    );
  }
  facts.append(part("span", "reports", wording.say("timesReported", { count: match.reports })));

  // The words are those of the group's closest report, which need not be the one that is shown.
  const { pieces, absent } = marked(match.title, match.words);
  if (absent.length > 0) {
    const words = absent.flatMap((word) => [" ", part("mark", "word", word)]);
    facts.append(part("bdi", "words", wording.say("alsoMatched"), ...words));
  }
  return part("li", "match", linked(match, part("bdi", "title-text", ...pieces)), facts);
}

/** A link to the report, if it has an http(s) address. */
export function linked({ url }: Listing, text: Node | string): HTMLElement {
  if (!url || !/^https?:\/\//i.test(url)) return part("span", "title", text);

  // A new tab, or following the link would lose the draft.
  const link = { href: url, target: "_blank", rel: "noopener noreferrer" };
  return Object.assign(part("a", "title", text), link);
}

function marked(title: string, words: string[]): { pieces: (Node | string)[]; absent: string[] } {
  const absent = new Set(words);
  const pieces = title.split(/(\s+)/).flatMap((chunk) => {
    const [, before = "", word = "", after = ""] =
      chunk.match(/^([^\p{L}\p{N}]*)(.*?)([^\p{L}\p{N}]*)$/su) ?? [];
    const found = words.find((other) => other.toLowerCase() === word.toLowerCase());
    if (!found) return chunk;
    absent.delete(found);
    return [before, part("mark", "word", word), after];
  });
  return { pieces, absent: [...absent] };
}

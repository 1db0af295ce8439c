import type { Listing, Match } from "../types";
import { part } from "./dom";
import { displayId, displayTitle } from "./strings";
import type { Wording } from "./wording";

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
  const { pieces, absent } = marked(displayTitle(match), match.words);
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
  if (words.length === 0) return { pieces: [title], absent: [] };
  const longestFirst = [...words].sort((a, b) => b.length - a.length);
  const any = longestFirst.map((word) => word.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&")).join("|");
  // What lies between the words comes at the even places.
  const pieces = title.split(new RegExp(`(${any})`, "i"));
  // These are not in the pattern above, which would then take milliseconds to compile for each row.
  const isWord = (at: number) =>
    at % 2 === 1 &&
    !/[\p{L}\p{N}]$/u.test(pieces.slice(0, at).join("")) &&
    !/^[\p{L}\p{N}]/u.test(pieces.slice(at + 1).join(""));
  const found = pieces.filter((_, at) => isWord(at)).map((word) => word.toLowerCase());
  return {
    pieces: pieces.map((piece, at) => (isWord(at) ? part("mark", "word", piece) : piece)),
    absent: words.filter((word) => !found.includes(word.toLowerCase())),
  };
}

import type { Match, Result } from "../types";
import { type IconName, icon, part } from "./dom";
import { matchRow } from "./match-row";
import { displayId, displayTitle, type Strings } from "./strings";
import { Wording } from "./wording";

/** What is shown in place of an answer. */
type Note = "idle" | "busy" | "unavailable";
type State = Note | "none" | "partial" | "similar" | "warning";

const STATE_ICONS: Record<State, IconName> = {
  idle: "search",
  busy: "search",
  none: "tick",
  partial: "dash",
  similar: "copies",
  warning: "alert",
  unavailable: "dash",
};

// A screen reader speaks in a pause of the typing, not at every key.
const ANNOUNCE_DELAY_MS = 700;
/** How long the answer to an earlier draft may stay, for a backend that is slow enough to mislead. */
const STALE_MS = 500;

/** The element's shadow tree. Its size never depends on what it shows. */
export class View {
  readonly #icon = part("span", "icon");
  readonly #heading = part("p", "heading");
  readonly #advice = part("p", "advice");
  readonly #list = part("ol", "matches");
  readonly #topic = part("span", "topic");
  readonly #progress = part("span", "progress");
  readonly #live = part("p", "live");
  readonly #panel = part(
    "div",
    "panel",
    part("div", "summary", this.#icon, part("div", "message", this.#heading, this.#advice)),
    this.#list,
    part("div", "footer", this.#topic, this.#progress),
  );
  readonly #onFollow: (match: Match) => void;
  #state?: State;
  #listed = "";
  #content: Note | Result = "idle";
  /** The reports that an answer lacks have failed to load. */
  #isStuck = false;
  #isHeld = false;
  #pending?: ReturnType<typeof setTimeout>;
  #announcement?: ReturnType<typeof setTimeout>;
  wording = new Wording();

  constructor(root: ShadowRoot, onFollow: (match: Match) => void) {
    this.#onFollow = onFollow;
    this.#live.setAttribute("role", "status");
    // Constructed, because a strict CSP refuses a <style> element.
    const styles = new CSSStyleSheet();
    styles.replaceSync(ELEMENT_CSS);
    root.adoptedStyleSheets = [styles];
    root.append(this.#panel, this.#live);
  }

  show(content: Note | Result, isStuck = false): void {
    clearTimeout(this.#pending);
    this.#pending = undefined;
    this.#content = content;
    this.#isStuck = isStuck;
    this.#render();
  }

  /** The draft has changed. The answer to the last one stays for a moment, or it would flicker. */
  showPending(isEmpty: boolean): void {
    this.noteHold(false);
    if (this.#content === "unavailable") return;
    if (isEmpty) this.show("idle");
    else if (typeof this.#content === "string") this.show("busy");
    else this.#pending ??= setTimeout(() => this.show("busy"), STALE_MS);
    if (this.#pending) this.#panel.classList.add("pending");
  }

  /** Why nothing was sent stays through any answer, until the draft changes or is sent. */
  noteHold(isHeld: boolean): void {
    if (isHeld === this.#isHeld) return;
    this.#isHeld = isHeld;
    this.#render();
  }

  reword(wording: Wording): void {
    this.wording = wording;
    this.#render();
  }

  #render(): void {
    const { wording } = this;
    const content = this.#content;
    const result = typeof content === "string" ? undefined : content;
    const matches = result?.matches.slice(0, result.shown) ?? [];
    const [best] = matches;
    const state = stateOf(content);

    const values = {
      count: matches.length,
      id: best && displayId(best.id),
      version: best?.fixed_in,
    };
    // No English flashes by while a translation is on its way.
    const say = (name: keyof Strings) =>
      state === "idle" && wording.translation ? "" : wording.say(name, values);
    const heading = say(state);
    const advice = say(this.#isHeld ? "held" : detailOf(state, best));
    this.#show(state, heading, advice, matches);
    if (this.#isHeld) this.#announce(`${heading}. ${advice}`, 0);
    else this.#announce(best ? `${heading}: ${displayTitle(best)}. ${advice}` : "");

    if (result?.topic_name) {
      this.#topic.append(say("topic"), part("bdi", "topic-name", result.topic_name));
    }
    if (result && !result.complete) {
      this.#progress.textContent = say(this.#isStuck ? "lostSegment" : "incomplete");
    }
  }

  #show(state: State, heading: string, advice: string, matches: Match[]): void {
    if (state !== this.#state) this.#icon.replaceChildren(icon(STATE_ICONS[state]));
    this.#state = state;
    this.#panel.setAttribute("part", `panel ${state}`);
    this.#panel.className = `panel ${state}${this.#pending ? " pending" : ""}`;
    this.#heading.textContent = heading;
    this.#advice.textContent = advice;
    this.#topic.replaceChildren();
    this.#progress.replaceChildren();

    // Rebuilding the same rows would take the focus from a link among them.
    const listed = JSON.stringify(matches.map(({ id, reports }) => [id, reports]));
    if (listed === this.#listed && this.#list.matches(":focus-within")) return;
    this.#listed = listed;
    this.#list.replaceChildren(...matches.map((match) => this.#row(match)));
    this.#list.setAttribute("aria-label", this.wording.say("list"));
    // The keyboard scrolls the list by its links, or else by the list itself.
    this.#list.tabIndex = this.#list.querySelector("a") ? -1 : 0;
  }

  #row(match: Match): HTMLElement {
    const row = matchRow(match, this.wording);
    for (const type of ["click", "auxclick"] as const) {
      row
        .querySelector("a")
        ?.addEventListener(type, ({ button }) => button < 2 && this.#onFollow(match));
    }
    return row;
  }

  #announce(text: string, delay = ANNOUNCE_DELAY_MS): void {
    clearTimeout(this.#announcement);
    if (text === this.#live.textContent) return;
    this.#announcement = setTimeout(() => {
      this.#live.textContent = text;
    }, delay);
  }
}

function stateOf(content: Note | Result): State {
  if (typeof content === "string") return content;
  if (content.shown > 0) return content.warn ? "warning" : "similar";
  return content.complete ? "none" : "partial";
}

/** Only a warning is sure enough to advise about one report. */
function detailOf(state: State, best?: Match): keyof Strings {
  if (state !== "warning") return state === "busy" ? "idleDetail" : `${state}Detail`;
  return `${best?.fixed_in ? "fixedIn" : (best?.status ?? "unknown")}Advice`;
}

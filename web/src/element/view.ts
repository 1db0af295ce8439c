import type { Match, Result } from "../types";
import { type IconName, icon, part } from "./dom";
import { matchRow } from "./match-row";
import { displayId, displayTitle, type Strings, Wording } from "./strings";

type State = "idle" | "busy" | "none" | "similar" | "warning" | "unavailable";

const STATE_ICONS: Record<State, IconName> = {
  idle: "search",
  busy: "search",
  none: "tick",
  similar: "copies",
  warning: "alert",
  unavailable: "dash",
};

// A screen reader speaks in a pause of the typing, not at every key.
const ANNOUNCE_DELAY_MS = 700;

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
  #incompleteNote: keyof Strings = "incomplete";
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

  showIdle(): void {
    this.#showNote("idle", "idleDetail");
  }

  /** An earlier answer stays until the next one comes, or the list would flicker. */
  showBusy(): void {
    if (this.#state === "idle") this.#showNote("busy", "idleDetail");
    this.#panel.classList.add("pending");
  }

  showUnavailable(): void {
    this.#showNote("unavailable", "unavailableDetail");
  }

  showResult(result: Result): void {
    const { wording } = this;
    const matches = result.matches.slice(0, result.shown);
    const [best] = matches;
    if (best) {
      const state = result.warn ? "warning" : "similar";
      const heading = wording.say(state, { count: matches.length });
      const advice = wording.say(`${best.status ?? "unknown"}Advice`, { id: displayId(best.id) });
      this.#show(state, heading, advice, matches);
      this.#announce(`${heading}: ${displayTitle(best)}. ${advice}`);
    } else {
      this.#showNote("none", "noneDetail");
    }

    if (result.topic_name) {
      this.#topic.append(wording.say("topic"), part("bdi", "topic-name", result.topic_name));
    }
    if (!result.complete) this.#progress.textContent = wording.say(this.#incompleteNote);
  }

  noteLostSegment(): void {
    this.#incompleteNote = "lostSegment";
    if (this.#progress.textContent) this.#progress.textContent = this.wording.say("lostSegment");
  }

  noteHold(): void {
    this.#advice.textContent = this.wording.say("held");
    this.#announce(`${this.#heading.textContent}. ${this.#advice.textContent}`, 0);
  }

  #showNote(state: State, detail: keyof Strings): void {
    this.#show(state, this.wording.say(state), this.wording.say(detail), []);
    this.#announce("");
  }

  #show(state: State, heading: string, advice: string, matches: Match[]): void {
    if (state !== this.#state) this.#icon.replaceChildren(icon(STATE_ICONS[state]));
    this.#state = state;
    this.#panel.setAttribute("part", `panel ${state}`);
    this.#panel.className = `panel ${state}`;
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

import type { Match, Result } from "../types";
import { type IconName, icon, part } from "./dom";
import { matchRow } from "./match-row";
import { strings } from "./strings";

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

// Constructed, because a strict CSP refuses a <style> element.
const styles = new CSSStyleSheet();
styles.replaceSync(ELEMENT_CSS);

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
  #state?: State;
  #listed = "";
  #incompleteNote = strings.incomplete;
  #announcement?: ReturnType<typeof setTimeout>;

  constructor(root: ShadowRoot) {
    this.#list.setAttribute("aria-label", strings.list);
    this.#live.setAttribute("role", "status");
    root.adoptedStyleSheets = [styles];
    root.append(this.#panel, this.#live);
  }

  showIdle(): void {
    this.#show("idle", strings.idle, strings.idleDetail);
    this.#announce("");
  }

  /** An earlier answer stays until the next one comes, or the list would flicker. */
  showBusy(): void {
    if (this.#state === "idle") this.#show("busy", strings.busy, strings.idleDetail);
    this.#panel.classList.add("pending");
  }

  showUnavailable(): void {
    this.#show("unavailable", strings.unavailable, strings.unavailableDetail);
    this.#announce("");
  }

  showResult(result: Result): void {
    const matches = result.matches.slice(0, result.shown);
    const [best] = matches;
    if (best) {
      const heading = result.warn ? strings.warning : strings.similar(matches.length);
      const advice = strings.advice[best.status ?? "unknown"](strings.id(best.id));
      this.#show(result.warn ? "warning" : "similar", heading, advice, matches);
      this.#announce(`${heading}: ${best.title}. ${advice}`);
    } else {
      this.#show("none", strings.none, strings.noneDetail);
      this.#announce("");
    }

    if (result.topic_name) {
      this.#topic.append(strings.topic, part("bdi", "topic-name", result.topic_name));
    }
    if (!result.complete) this.#progress.textContent = this.#incompleteNote;
  }

  noteLostSegment(): void {
    this.#incompleteNote = strings.lostSegment;
    if (this.#progress.textContent) this.#progress.textContent = this.#incompleteNote;
  }

  #show(state: State, heading: string, advice: string, matches: Match[] = []): void {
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
    if (listed !== this.#listed) this.#list.replaceChildren(...matches.map(matchRow));
    this.#listed = listed;
  }

  #announce(text: string): void {
    clearTimeout(this.#announcement);
    if (text === this.#live.textContent) return;
    this.#announcement = setTimeout(() => {
      this.#live.textContent = text;
    }, ANNOUNCE_DELAY_MS);
  }
}

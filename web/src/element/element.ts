import type { Detector } from "../detector";
import type { Draft, Match, Result } from "../types";
import { DraftFields, isEmpty } from "./draft-fields";
import { findFields, isField, setValue } from "./find-fields";
import { LatestCheck } from "./latest-check";
import { sharedDetector } from "./shared-detector";
import { type Strings, Wording } from "./strings";
import { SubmitHold } from "./submit-hold";
import { SuggestedField } from "./suggested-field";
import { View } from "./view";

declare global {
  interface HTMLElementTagNameMap {
    "deja-bug": DejaBugElement;
  }
  interface GlobalEventHandlersEventMap {
    "dejabug:result": CustomEvent<Result>;
    "dejabug:follow": CustomEvent<Match>;
    "dejabug:error": CustomEvent<Error>;
  }
}

// So that a server which renders the page can import this.
const Base = globalThis.HTMLElement ?? Object;

/** `<deja-bug>`: watches a form's fields and shows the reports that the draft resembles. */
export class DejaBugElement extends Base {
  static observedAttributes = ["title-field", "body-field", "bundle", "backend", "strings"];

  readonly #hold = new SubmitHold(this);
  readonly #topic = new SuggestedField(this, "topic-field");
  readonly #component = new SuggestedField(this, "component-field");
  readonly #view = new View(this.attachShadow({ mode: "open" }), (match) => {
    this.#hold.markSeen();
    this.#fire("dejabug:follow", match);
  });
  #connection?: AbortController;

  /** The strings that replace the element's own. The attribute holds them as JSON. */
  get strings(): Partial<Strings> | undefined {
    return JSON.parse(this.getAttribute("strings") ?? "null") ?? undefined;
  }

  set strings(strings: Partial<Strings> | string | undefined) {
    this.setAttribute(
      "strings",
      typeof strings === "string" ? strings : JSON.stringify(strings ?? null),
    );
  }

  connectedCallback(): void {
    // A property that was set before the element was defined hides the accessor.
    if (Object.hasOwn(this, "strings")) {
      const { strings } = this;
      Reflect.deleteProperty(this, "strings");
      this.strings = strings;
    }
    this.#connection?.abort();
    this.#connection = new AbortController();
    try {
      this.#view.wording = new Wording(this.strings, this.closest<HTMLElement>("[lang]")?.lang);
      this.#view.showIdle();
      this.#watch(this.#connection.signal);
    } catch (error) {
      this.#connection.abort();
      this.#fail(error);
    }
  }

  disconnectedCallback(): void {
    this.#connection?.abort();
    this.#connection = undefined;
  }

  attributeChangedCallback(_name: string, before: string | null, after: string | null): void {
    if (this.#connection && before !== after) this.connectedCallback();
  }

  #watch(signal: AbortSignal): void {
    let checks: LatestCheck | undefined;
    const start = () => {
      checks ??= this.#start(signal);
      return checks;
    };

    this.#pass([]);
    this.#topic.watch(signal);
    this.#component.watch(signal);
    this.#hold.watch(signal, () => this.#view.noteHold());
    new DraftFields(this).watch(signal, {
      onFocus: start,
      onDraft: (draft) => {
        if (isEmpty(draft)) this.#suggest();
        if (!start().request(draft)) return;
        if (isEmpty(draft)) this.#view.showIdle();
        else this.#view.showBusy();
      },
    });
  }

  #start(signal: AbortSignal): LatestCheck {
    const detector = sharedDetector(this.getAttribute("bundle"), this.getAttribute("backend"));
    this.#view.wording.prepare();
    const checks = new LatestCheck(detector, signal, {
      onResult: (result, draft) => this.#show(result, draft),
      onError: (error) => this.#fail(error),
    });

    const reportLostSegment = ({ complete }: Detector) =>
      complete.catch((error) => {
        if (signal.aborted) return;
        this.#view.noteLostSegment();
        this.#report(error);
      });
    // A detector that never opens is reported by `checks`.
    detector.then(reportLostSegment, () => {});
    return checks;
  }

  #show(result: Result, draft: Draft): void {
    if (isEmpty(draft)) this.#view.showIdle();
    else this.#view.showResult(result);
    this.#suggest(result);
    this.#pass(result.matches.slice(0, result.shown), result.warn);
    this.#fire("dejabug:result", result);
  }

  #suggest({ topic_name: topic, component }: Partial<Result> = {}): void {
    // A topic's name is its words, best first, and an option may fit just one of them.
    this.#topic.suggest(topic ? [topic, ...topic.split(",")] : []);
    // The label "area: editor" is "Editor" in a form.
    this.#component.suggest(component ? [component, component.replace(/^\w+ ?[-:/]+/, "")] : []);
  }

  /** Hands what is shown on to the form. */
  #pass(matches: Match[], isWarning = false): void {
    this.#hold.setWarning(isWarning);
    const ids = matches.map(({ id }) => id).join(", ");
    for (const field of findFields(this, "matches-field").filter(isField)) setValue(field, ids);
  }

  #fail(error: unknown): void {
    this.#view.showUnavailable();
    this.#hold.setWarning(false);
    this.#report(error);
  }

  #report(error: unknown): void {
    console.warn("dejabug:", error);
    this.#fire("dejabug:error", error);
  }

  #fire(type: string, detail: unknown): void {
    this.dispatchEvent(new CustomEvent(type, { detail, bubbles: true, composed: true }));
  }
}

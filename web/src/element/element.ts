import type { Detector } from "../detector";
import { codeFolder, readJson } from "../files";
import type { Match, Result } from "../types";
import { NO_DRAFT, watchDraft } from "./draft-fields";
import { FilledFields } from "./filled-fields";
import { findFields } from "./find-fields";
import { checkLatest } from "./latest-check";
import { sharedDetector } from "./shared-detector";
import type { Strings } from "./strings";
import { SubmitHold } from "./submit-hold";
import { View } from "./view";
import { Wording } from "./wording";

declare global {
  interface HTMLElementTagNameMap {
    "deja-bug": DejaBugElement;
  }
  interface GlobalEventHandlersEventMap {
    "dejabug:result": CustomEvent<Result>;
    "dejabug:hold": CustomEvent<Result>;
    "dejabug:follow": CustomEvent<Match>;
    "dejabug:error": CustomEvent<Error>;
  }
}

const SELECTORS = [
  "title-field",
  "body-field",
  "topic-field",
  "component-field",
  "matches-field",
  "hold-buttons",
];

// So that a server which renders the page can import this.
const Base = globalThis.HTMLElement ?? Object;

/** `<deja-bug>`: watches a form's fields and shows the reports that the draft resembles. */
export class DejaBugElement extends Base {
  static observedAttributes = [...SELECTORS, "bundle", "backend"];

  readonly #view = new View(this.attachShadow({ mode: "open" }), (match) => {
    this.#hold?.markSeen();
    this.#fire("dejabug:follow", match);
  });
  #connection?: AbortController;
  #hold?: SubmitHold;
  /** The language and the strings that the view's wording was made from. */
  #worded?: string;
  #lacksTranslation = false;
  #reported?: unknown;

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
    this.#view.show("idle");
    try {
      // One that does not parse is reported here, and not at each look.
      for (const attribute of SELECTORS) findFields(this, attribute);
      this.#watch(this.#connection.signal);
    } catch (error) {
      this.#giveUp(error);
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
    const view = this.#view;
    let draft = NO_DRAFT;
    let result: Result | undefined;
    let detector: Detector | undefined;
    let check: (() => void) | undefined;
    const isEmpty = () => !draft.title && !draft.body;

    const filled = new FilledFields(this, signal, () => look());
    const hold = new SubmitHold(this, signal, {
      onAttempt: () => {
        look();
        filled.write();
      },
      onHold: () => {
        view.noteHold(true);
        this.#fire("dejabug:hold", result);
      },
      onSend: () => {
        view.noteHold(false);
        filled.write(true);
      },
    });
    this.#hold = hold;

    const onAnswer = (answer: Result | Error) => {
      const failure = answer instanceof Error ? answer : detector?.failure;
      result = answer instanceof Error ? undefined : answer;
      view.show(result ? (isEmpty() ? "idle" : result) : "unavailable", Boolean(failure));
      filled.set(result ?? {});
      if (result) filled.write();
      if (failure) this.#report(failure);
      if (result && draft !== NO_DRAFT) this.#fire("dejabug:result", result);
      hold.judge(
        result?.warn ? result.matches[0]?.id : undefined,
        Boolean(failure || result?.complete),
      );
    };

    const look = watchDraft(this, signal, {
      onTouch: () => {
        if (this.#lacksTranslation) this.#worded = undefined;
        if (detector) return;
        try {
          detector = sharedDetector(this, signal);
          check = checkLatest(detector, signal, () => draft, onAnswer);
          view.wording.prepare();
        } catch (error) {
          this.#giveUp(error);
        }
      },
      onNewReport: () => {
        hold.startOver();
        filled.startOver();
      },
      onLook: (latest) => {
        this.#reword();
        if (latest !== draft && !signal.aborted) {
          draft = latest;
          view.showPending(isEmpty());
          filled.set(isEmpty() ? {} : undefined);
          hold.wait();
          check?.();
        }
        // Not during the page's event: a framework would render its old state over what was just typed.
        setTimeout(() => filled.write());
      },
    });
    look();
  }

  /** Follows `strings` and the page's language, which may change at any time. */
  async #reword(): Promise<void> {
    const language = (this.closest("[lang]") ?? document.documentElement).getAttribute("lang");
    const strings = this.getAttribute("strings");
    const key = `${language} ${strings}`;
    if (key === this.#worded) return;
    this.#worded = key;
    this.#lacksTranslation = false;

    const wording = new Wording(strings, language, (error) => this.#report(error));
    this.#view.reword(wording);
    if (!wording.translation) return;
    try {
      wording.translate(
        await readJson(wording.translation, codeFolder(this.getAttribute("bundle"))),
      );
    } catch (error) {
      wording.translate({});
      this.#lacksTranslation = true;
      this.#report(error);
    }
    if (key === this.#worded) this.#view.reword(wording);
  }

  /** For a mistake in the attributes, which no retry mends. */
  #giveUp(error: unknown): void {
    this.#connection?.abort();
    this.#view.show("unavailable");
    this.#report(error);
  }

  #report(error: unknown): void {
    if (error === this.#reported) return;
    this.#reported = error;
    console.warn("dejabug:", error);
    this.#fire("dejabug:error", error);
  }

  #fire(type: string, detail: unknown): void {
    this.dispatchEvent(new CustomEvent(type, { detail, bubbles: true, composed: true }));
  }
}

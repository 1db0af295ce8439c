import type { Detector } from "../detector";
import type { Result } from "../types";
import { DraftFields, isEmpty } from "./draft-fields";
import { LatestCheck } from "./latest-check";
import { sharedDetector } from "./shared-detector";
import { TopicField } from "./topic-field";
import { View } from "./view";

declare global {
  interface HTMLElementTagNameMap {
    "deja-bug": DejaBugElement;
  }
  interface GlobalEventHandlersEventMap {
    "dejabug:result": CustomEvent<Result>;
    "dejabug:error": CustomEvent<Error>;
  }
}

/** `<deja-bug>`: watches a form's fields and shows the reports that the draft resembles. */
export class DejaBugElement extends HTMLElement {
  static observedAttributes = ["title-field", "body-field", "bundle", "backend"];

  readonly #view = new View(this.attachShadow({ mode: "open" }));
  readonly #topic = new TopicField(this);
  #connection?: AbortController;

  connectedCallback(): void {
    this.#connection?.abort();
    this.#connection = new AbortController();
    this.#view.showIdle();
    try {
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

    this.#topic.watch(signal);
    new DraftFields(this).watch(signal, {
      onFocus: start,
      onDraft: (draft) => {
        if (isEmpty(draft)) this.#topic.suggest(null);
        if (!start().request(draft)) return;
        if (isEmpty(draft)) this.#view.showIdle();
        else this.#view.showBusy();
      },
    });
  }

  #start(signal: AbortSignal): LatestCheck {
    const detector = sharedDetector(this.getAttribute("bundle"), this.getAttribute("backend"));
    const checks = new LatestCheck(detector, signal, {
      onResult: (result, draft) => {
        if (isEmpty(draft)) this.#view.showIdle();
        else this.#view.showResult(result);
        this.#topic.suggest(result.topic_name);
        this.#fire("dejabug:result", result);
      },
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

  #fail(error: unknown): void {
    this.#view.showUnavailable();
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

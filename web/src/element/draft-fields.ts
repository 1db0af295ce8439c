import type { Draft } from "../types";
import { findFields, isField, listen } from "./find-fields";

/** A busy page changes all the time, and is looked at no more often than this. */
const SETTLING_MS = 150;

interface Listener {
  onFocus(): void;
  onDraft(draft: Draft): void;
}

export function isEmpty({ title, body }: Draft): boolean {
  return !title && !body;
}

/** The form's title and body fields, read as a draft. */
export class DraftFields {
  readonly #host: HTMLElement;
  #hasWarned = false;

  constructor(host: HTMLElement) {
    this.#host = host;
  }

  /**
   * Calls `onDraft` when the text has changed, and at once if the title is prefilled. A body that is
   * filled before anyone has touched the form is its template, and no reason for a download.
   */
  watch(signal: AbortSignal, listener: Listener): void {
    let last: Draft = { title: "", body: "" };
    let isTouched = false;
    let isComposing = false;
    const read = () => {
      if (signal.aborted || isComposing) return;
      const draft = { title: this.#text("title-field"), body: this.#text("body-field") };
      isTouched ||= draft.title !== "";
      if (!isTouched || (draft.title === last.title && draft.body === last.body)) return;
      last = draft;
      listener.onDraft(draft);
    };
    const touch = () => {
      isTouched = true;
      listener.onFocus();
      read();
    };

    listen(this.#host, ["focusin", "input", "change", "compositionend"], signal, (event) => {
      if (event.type === "input") this.#warnIfLost(event);
      if (!this.#isTarget(event)) return;
      isComposing = (event as InputEvent).isComposing === true;
      touch();
    });
    // The fields are cleared only after the event.
    listen(this.#host, ["reset"], signal, () => setTimeout(read));

    // Frameworks add, fill and empty fields without any event.
    let isSettling = false;
    const page = new MutationObserver(() => {
      if (isSettling) return;
      isSettling = true;
      setTimeout(() => {
        isSettling = false;
        read();
      }, SETTLING_MS);
    });
    page.observe(this.#host.getRootNode(), {
      subtree: true,
      childList: true,
      attributeFilter: ["value"],
    });
    signal.addEventListener("abort", () => page.disconnect());

    if (this.#fields().some((field) => field.matches(":focus-within"))) touch();
    else read();
  }

  #fields(): HTMLElement[] {
    return [...findFields(this.#host, "title-field"), ...findFields(this.#host, "body-field")];
  }

  /** Fields may still appear, so a selector that finds none is a mistake only once someone types. */
  #warnIfLost({ target }: Event): void {
    const isOwnForm = (this.#host.closest("form") ?? document).contains(target as Node);
    if (this.#hasWarned || !isOwnForm || findFields(this.#host, "title-field").length > 0) return;
    this.#hasWarned = true;
    console.warn(
      `dejabug: title-field="${this.#host.getAttribute("title-field") ?? ""}" finds no field; it is a selector, such as "#title"`,
    );
  }

  #isTarget({ target }: Event): boolean {
    return this.#fields().some((field) => field.contains(target as Node));
  }

  #text(attribute: string): string {
    return findFields(this.#host, attribute).map(textOf).join("\n").trim();
  }
}

function textOf(field: HTMLElement): string {
  // biome-ignore lint/performance/useDomNodeTextContent: textContent runs an editor's lines together
  return isField(field) ? String(field.value) : field.innerText;
}

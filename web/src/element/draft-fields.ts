import type { Draft } from "../types";
import { findFields, listen } from "./find-fields";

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

  constructor(host: HTMLElement) {
    this.#host = host;
  }

  /** Calls `onDraft` when the text has changed, and at once if the fields are prefilled. */
  watch(signal: AbortSignal, listener: Listener): void {
    let last: Draft = { title: "", body: "" };
    const read = () => {
      if (signal.aborted) return;
      const draft = { title: this.#text("title-field"), body: this.#text("body-field") };
      if (draft.title === last.title && draft.body === last.body) return;
      last = draft;
      listener.onDraft(draft);
    };

    listen(this.#host, ["focusin"], signal, (event) => {
      if (!this.#isTarget(event)) return;
      listener.onFocus();
      // A script can fill a field without an event.
      read();
    });
    listen(this.#host, ["input", "change", "compositionend"], signal, (event) => {
      if (this.#isTarget(event) && !(event as InputEvent).isComposing) read();
    });
    // The fields are cleared only after the event.
    listen(this.#host, ["reset"], signal, () => setTimeout(read));

    if (this.#fields().some((field) => field.matches(":focus-within"))) listener.onFocus();
    read();
  }

  #fields(): HTMLElement[] {
    return [...findFields(this.#host, "title-field"), ...findFields(this.#host, "body-field")];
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
  return "value" in field ? String(field.value) : field.innerText;
}

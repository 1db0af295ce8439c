import type { Result } from "../types";
import { type Field, findFields, isField, isOwnForm, listen, setValue } from "./find-fields";
import { SuggestedField } from "./suggested-field";

/** The fields that the element writes. What the form sends from them is of the draft that it sends. */
export class FilledFields {
  readonly #host: HTMLElement;
  readonly #suggested: SuggestedField[];
  #ids = "";
  #toldIds?: string;
  /** For the topic and the component. None while the draft is being checked. */
  #names: string[][] = [];

  /** `look` brings the draft up to date. */
  constructor(host: HTMLElement, signal: AbortSignal, look: () => void) {
    this.#host = host;
    this.#suggested = (["topic-field", "component-field"] as const).map(
      (attribute) => new SuggestedField(host, attribute, signal),
    );

    // `form.submit()` and `new FormData(form)` fire no submit event.
    listen(host, ["formdata"], signal, ({ target, formData }) => {
      if (!isOwnForm(host, target)) return;
      look();
      const send = ({ name = "" }: Field, value?: string) => {
        if (value !== undefined && formData.has(name)) formData.set(name, value);
      };
      for (const field of this.#matchFields()) send(field, this.#ids);
      for (const [at, suggested] of this.#suggested.entries()) {
        const { field } = suggested;
        if (field && !this.#names[at]) send(field, suggested.valueFor(field, []));
      }
    });
  }

  /** Takes the answer to the draft: an empty one if there will be none, or none if it is on its way. */
  set(answer?: Partial<Result>): void {
    const { matches = [], shown, topic_name: topic, component } = answer ?? {};
    this.#ids = matches
      .slice(0, shown)
      .map(({ id }) => id)
      .join(", ");
    // A topic's name is its words, best first, and an option may fit just one of them.
    const topics = topic ? [topic, ...topic.split(",")] : [];
    // The label "area: editor" is "Editor" in a form.
    const components = component ? [component, component.replace(/^\w+ ?[-:/]+/, "")] : [];
    this.#names = answer ? [topics, components] : [];
  }

  /** An earlier suggestion stays during a check, or it would flicker, but it is not sent. */
  write(isSending = false): void {
    const isNews = this.#ids !== this.#toldIds;
    this.#toldIds = this.#ids;
    for (const field of this.#matchFields()) {
      if (isNews) setValue(field, this.#ids);
      // React empties a controlled field at each render, and an event might cause the next.
      else if (field.value !== this.#ids) field.value = this.#ids;
    }
    for (const [at, suggested] of this.#suggested.entries()) {
      const names = this.#names[at];
      if (names || isSending) suggested.suggest(names ?? [], isSending);
    }
  }

  startOver(): void {
    for (const suggested of this.#suggested) suggested.startOver();
  }

  #matchFields(): Field[] {
    return findFields(this.#host, "matches-field").filter(isField);
  }
}

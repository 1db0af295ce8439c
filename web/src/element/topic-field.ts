import { type Field, findFields, isField, listen, setValue } from "./find-fields";

/** The form's topic field. It takes suggestions until the reporter gives it a value. */
export class TopicField {
  readonly #host: HTMLElement;
  #suggestion?: { value: string; replaced: string };
  #edited = false;
  #writing = false;

  constructor(host: HTMLElement) {
    this.#host = host;
  }

  watch(signal: AbortSignal): void {
    listen(this.#host, ["input", "change"], signal, ({ target }) => {
      if (!this.#writing && target === this.#field()) this.#edited = true;
    });
    listen(this.#host, ["reset"], signal, ({ target }) => {
      if ((target as Node).contains(this.#field() ?? null)) this.#edited = false;
    });
  }

  /** Null, or a topic that fits no option, takes the last suggestion back. */
  suggest(topic: string | null): void {
    const field = this.#field();
    // A reporter who is in the field is about to type or choose.
    if (!field || this.#edited || field.matches(":focus")) return;

    const standing = field.value === this.#suggestion?.value ? this.#suggestion : undefined;
    if (!standing && !isUnset(field)) return;

    const replaced = standing?.replaced ?? field.value;
    const value = (topic && valueFor(field, topic)) || replaced;
    this.#suggestion = { value, replaced };
    this.#writing = true;
    setValue(field, value);
    this.#writing = false;
  }

  #field(): Field | undefined {
    return findFields(this.#host, "topic-field").find(isField);
  }
}

function isUnset(field: Field): boolean {
  if (field.value === "") return true;
  // A list shows its first option although nobody chose it.
  return (
    field instanceof HTMLSelectElement &&
    field.selectedIndex === 0 &&
    !field.options[0]?.defaultSelected
  );
}

/** A topic's name is its words, best first. An option fits the whole name or one of the words. */
function valueFor(field: Field, topic: string): string | undefined {
  if (!(field instanceof HTMLSelectElement)) return topic;

  const fold = (text: string) => text.trim().toLowerCase();
  const options = [...field.options].filter((option) => !option.matches(":disabled"));
  return [topic, ...topic.split(",")]
    .map(fold)
    .map((name) => options.find(({ label, value }) => fold(label) === name || fold(value) === name))
    .find((option) => option)?.value;
}

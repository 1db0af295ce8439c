import { type Field, findFields, isField, listen, setValue } from "./find-fields";

/** The form's topic or component. It takes suggestions until the reporter gives it a value. */
export class SuggestedField {
  readonly #host: HTMLElement;
  readonly #attribute: string;
  #suggestion?: { value: string; replaced: string };
  #edited = false;
  #writing = false;

  constructor(host: HTMLElement, attribute: "topic-field" | "component-field") {
    this.#host = host;
    this.#attribute = attribute;
  }

  watch(signal: AbortSignal): void {
    listen(this.#host, ["input", "change"], signal, ({ target }) => {
      if (!this.#writing && target === this.#field()) this.#edited = true;
    });
    listen(this.#host, ["reset"], signal, ({ target }) => {
      if ((target as Node).contains(this.#field() ?? null)) this.#edited = false;
    });
  }

  /** A list takes the first name that fits an option. If none does, the last suggestion is taken back. */
  suggest(names: string[]): void {
    const field = this.#field();
    // A reporter who is in the field is about to type or choose.
    if (!field || this.#edited || field.matches(":focus")) return;

    const standing = field.value === this.#suggestion?.value ? this.#suggestion : undefined;
    if (!standing && !isUnset(field)) return;

    const replaced = standing?.replaced ?? field.value;
    const value = valueFor(field, names) || replaced;
    this.#suggestion = { value, replaced };
    this.#writing = true;
    setValue(field, value);
    this.#writing = false;
  }

  #field(): Field | undefined {
    return findFields(this.#host, this.#attribute).find(isField);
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

function valueFor(field: Field, names: string[]): string | undefined {
  if (!(field instanceof HTMLSelectElement)) return names[0];

  const fold = (text: string) => text.trim().toLowerCase();
  const options = [...field.options].filter((option) => !option.matches(":disabled"));
  return names
    .map(fold)
    .map((name) => options.find(({ label, value }) => fold(label) === name || fold(value) === name))
    .find((option) => option)?.value;
}

import { recall, remember } from "../storage";
import { type Field, findFields, isField, listen, setValue } from "./find-fields";

/** Whose value the field has. It outlives the element, as that value does through routes and Back. */
interface Memory {
  suggested?: string;
  /** What the suggestion took the place of. */
  unset?: string;
  /** The reporter chose a value that looks unset. */
  isConfirmed?: boolean;
}

/** The form's topic or component. It takes suggestions until the reporter gives it a value. */
export class SuggestedField {
  readonly #host: HTMLElement;
  readonly #attribute: string;
  #memory: Memory = {};
  #isWriting = false;
  /** The names, and the field or list of options, that were last dealt with. */
  #done: [string[]?, Node?] = [];

  constructor(
    host: HTMLElement,
    attribute: "topic-field" | "component-field",
    signal: AbortSignal,
  ) {
    this.#host = host;
    this.#attribute = attribute;
    this.#memory = recall("sessionStorage", this.#key) ?? {};

    // Choosing the option that a list already shows fires no change.
    listen(host, ["input", "change", "mousedown", "keydown"], signal, (event) => {
      const field = this.field;
      if (this.#isWriting || !field?.contains(event.target as Node)) return;
      const { type, isTrusted, key = "Enter" } = event as KeyboardEvent;
      if (isList(field) ? /^(Enter| |Arrow)/.test(key) : isTrusted && type === "input")
        this.#remember(isUnset(field) ? { isConfirmed: true } : undefined);
    });
  }

  get field(): Field | undefined {
    return findFields(this.#host, this.#attribute).find(isField);
  }

  get #key(): string {
    return `${this.#attribute}=${this.#host.getAttribute(this.#attribute)}`;
  }

  startOver(): void {
    if (this.#memory.isConfirmed) this.#remember();
  }

  /** The first name that fits, or else what the field had before. Undefined if it is the reporter's. */
  valueFor(field: Field, names: string[]): string | undefined {
    const unset = this.#unsetValue(field);
    return unset === undefined ? unset : fit(field, names) || unset;
  }

  /** Writes once for the same names and field, so that it never fights a script over the value. */
  suggest(names: string[], isSending: boolean): void {
    const field = this.field;
    // A reporter who is in the field is about to type or choose.
    if (!field || (!isSending && field.matches(":focus"))) return;
    const options = field.lastChild ?? field;
    if (this.#done[0] === names && this.#done[1] === options) return;
    this.#done = [names, options];

    const [unset, suggested] = [this.#unsetValue(field), this.valueFor(field, names)];
    if (suggested === undefined) return;
    this.#remember(suggested === unset ? undefined : { suggested, unset });
    this.#isWriting = true;
    setValue(field, suggested);
    this.#isWriting = false;
  }

  #unsetValue(field: Field): string | undefined {
    const { suggested, unset, isConfirmed } = this.#memory;
    if (field.value === suggested) return unset;
    return isUnset(field) && !isConfirmed ? field.value : undefined;
  }

  #remember(memory?: Memory): void {
    this.#memory = memory ?? {};
    remember("sessionStorage", this.#key, memory);
  }
}

function isList(field: Field): field is HTMLSelectElement {
  return field instanceof HTMLSelectElement;
}

function isUnset(field: Field): boolean {
  // A list shows its first option although nobody chose it.
  const isFirst = isList(field) && field.selectedIndex === 0 && !field.options[0]?.defaultSelected;
  return field.value === "" || isFirst;
}

function fit(field: Field, names: string[]): string | undefined {
  if (!isList(field)) return names[0];

  const fold = (text: string) => text.trim().toLowerCase();
  const options = [...field.options].filter((option) => !option.matches(":disabled"));
  // By its text first, since values are often numbers, as a name may be.
  const find = (name: string) =>
    options.find(({ label }) => fold(label) === name) ??
    options.find(({ value }) => fold(value) === name);
  return names.map(fold).map(find).find(Boolean)?.value;
}

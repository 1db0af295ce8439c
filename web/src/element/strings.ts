// Everything that the element says to a reporter. A name in braces is filled in.

/** By the page's plural categories, of which `other` serves for any that is left out. */
export type Plural = { other: string } & { [Category in Intl.LDMLPluralRule]?: string };

const ENGLISH = {
  idle: "Has it been reported before?",
  idleDetail: "Similar reports appear here as you type. The search runs on your device.",
  busy: "Looking for similar reports…",
  none: "No similar reports",
  noneDetail: "Nothing like this has turned up so far. Carry on.",
  similar: { one: "1 similar report", other: "{count} similar reports" } as Plural | string,
  warning: "This may already be reported",
  held: "Have a look at this first. If yours is different, send it again.",
  unavailable: "Similar reports are unavailable",
  unavailableDetail: "You can write and send your report as usual.",

  openAdvice: "{id} is still open. If it is your bug, add your details there.",
  fixedAdvice: "{id} was fixed. Update first, and report it anyway if it is back.",
  closedAdvice: "{id} was closed. See why, and report it anyway if it is back or yours differs.",
  duplicateAdvice: "{id} was marked as a duplicate. See where it leads.",
  unknownAdvice: "Have a look at {id} before you send yours.",
  open: "Open",
  fixed: "Fixed",
  closed: "Closed",
  duplicate: "Duplicate",

  list: "Similar reports",
  timesReported: { one: "reported once", other: "reported {count} times" } as Plural | string,
  alsoMatched: "also matches",
  topic: "Topic",
  incomplete: "Loading older reports…",
  lostSegment: "Older reports are missing",
};

export type Strings = typeof ENGLISH;

const DAY_MS = 86_400_000;
const DAYS_IN = [
  ["year", 365.25],
  ["month", 30.44],
  ["day", 1],
] as const;

/** The strings of one element, in one language. */
export class Wording {
  readonly #strings: Strings;
  #plurals?: Intl.PluralRules;
  readonly #ages: Record<string, Intl.RelativeTimeFormat> = {};
  readonly #language: string;

  /** Without strings of the page's own, dates and plurals stay English too. */
  constructor(replaced?: Partial<Strings>, language?: string) {
    this.#strings = { ...ENGLISH, ...replaced };
    // Servers write pt_BR, which Intl refuses.
    this.#language =
      Intl.getCanonicalLocales((replaced && language?.replace("_", "-")) || "en")[0] ?? "en";
  }

  say(name: keyof Strings, values: { id?: string; count?: number } = {}): string {
    const forms = this.#strings[name];
    const category = () => this.#category(values.count ?? 0);
    const text = typeof forms === "string" ? forms : (forms[category()] ?? forms.other);
    return text.replace(/\{(id|count)\}/g, (_, key: "id" | "count") => `${values[key]}`);
  }

  age(created: string): string {
    const days = (Date.now() - Date.parse(created)) / DAY_MS;
    const [unit, length] = DAYS_IN.find(([, length]) => days >= length) ?? ["day", Infinity];
    // "Yesterday" is plain, but "last year" may have been last month.
    const count = -Math.floor(Math.max(days, 0) / length);
    this.#ages[unit] ??= new Intl.RelativeTimeFormat(this.#language, {
      numeric: unit === "day" ? "auto" : "always",
    });
    return this.#ages[unit].format(count, unit);
  }

  /** The browser takes most of a frame to load each kind of language data, so each gets a task of its own. */
  prepare(): void {
    setTimeout(() => this.#category(0));
    setTimeout(() => this.age("2000-01-01"));
  }

  #category(count: number): Intl.LDMLPluralRule {
    this.#plurals ??= new Intl.PluralRules(this.#language);
    return this.#plurals.select(count);
  }
}

export function displayId(id: string): string {
  return /^\d+$/.test(id) ? `#${id}` : id;
}

/** A report without a title goes by its id, since a bundle holds no line of its body. */
export function displayTitle({ id, title }: { id: string; title: string }): string {
  return title || displayId(id);
}

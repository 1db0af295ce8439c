import { ENGLISH, type Strings } from "./strings";

const DAY_MS = 86_400_000;
const DAYS_IN = [
  ["year", 365.25],
  ["month", 30.44],
  ["day", 1],
] as const;

interface Values {
  id?: string;
  count?: number;
  version?: string | null;
}

/** The strings of one element: the page's own, over a translation, over English. */
export class Wording {
  readonly #own: Partial<Strings> = {};
  #translated: Partial<Strings> = {};
  #plurals?: Intl.PluralRules;
  readonly #ages: Record<string, Intl.RelativeTimeFormat> = {};
  #language = "en";
  /** The file that is to be given to `translate`, until it is. */
  translation?: string;

  /** Whatever is wrong in `json` or `language` is reported and left out. */
  constructor(json?: string | null, language?: string | null, report?: (error: Error) => void) {
    const refuse = (what: string) => report?.(new Error(`${what} is not valid, and is ignored`));
    try {
      for (const [name, forms] of Object.entries(JSON.parse(json || "{}") ?? {})) {
        if (name in ENGLISH && isString(forms)) Object.assign(this.#own, { [name]: forms });
        else refuse(`strings.${name}`);
      }
    } catch {
      refuse("the JSON of strings");
    }
    try {
      // Servers write pt_BR, which Intl refuses.
      const locale = new Intl.Locale(language?.replaceAll("_", "-") || "en");
      if (LANGUAGES.includes(locale.language)) this.translation = `strings-${locale.language}.json`;
      // Among English strings, dates and plurals stay English too.
      if (this.translation || Object.keys(this.#own)[0]) this.#language = `${locale}`;
    } catch {
      refuse(`lang="${language}"`);
    }
    // The page's own words for a fixed report are better than another language's.
    this.#own.fixedInAdvice ??= this.#own.fixedAdvice;
  }

  translate(strings: Partial<Strings>): void {
    this.#translated = strings;
    this.translation = undefined;
  }

  say(name: keyof Strings, values: Values = {}): string {
    const forms = this.#own[name] ?? this.#translated[name] ?? ENGLISH[name];
    const category = () => this.#category(values.count ?? 0);
    const text = typeof forms === "string" ? forms : (forms[category()] ?? forms.other);
    return text.replace(/\{(\w+)\}/g, (whole, key: keyof Values) => `${values[key] ?? whole}`);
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

/** A text, or plural forms with one for `other`. */
function isString(forms: unknown): boolean {
  const isText = (form: unknown) => typeof form === "string";
  return isText(forms) || ("other" in Object(forms) && Object.values(Object(forms)).every(isText));
}

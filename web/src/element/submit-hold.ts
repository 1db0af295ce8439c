import { findFields, listen } from "./find-fields";

/** How long a warning must be on the screen to count as seen. */
const SEEN_AFTER_MS = 1500;

/** With `hold-submit`, holds a form's first submission once if a warning has not been seen. */
export class SubmitHold {
  readonly #host: HTMLElement;
  #isWarning = false;
  #isOnScreen = false;
  #isSpent = false;
  #timer?: ReturnType<typeof setTimeout>;

  constructor(host: HTMLElement) {
    this.#host = host;
  }

  watch(signal: AbortSignal, onHold: () => void): void {
    const screen = new IntersectionObserver(
      (entries) => {
        this.#isOnScreen = (entries.at(-1)?.intersectionRatio ?? 0) >= 0.5;
        this.#time();
      },
      { threshold: 0.5 },
    );
    screen.observe(this.#host);
    signal.addEventListener("abort", () => screen.disconnect());

    listen(this.#host, ["reset"], signal, (event) => {
      if (this.#isOwnForm(event)) this.#isSpent = false;
    });
    listen(this.#host, ["submit"], signal, (event) => {
      const isDue = this.#isWarning && !this.#isSpent && this.#host.hasAttribute("hold-submit");
      // Without a box on the page there is nothing to show, and the hold would be a mystery.
      if (!isDue || !this.#isOwnForm(event) || this.#host.getClientRects().length === 0) return;
      this.#isSpent = true;
      event.preventDefault();
      event.stopImmediatePropagation();
      this.#host.scrollIntoView({ block: "nearest" });
      onHold();
    });
  }

  setWarning(isWarning: boolean): void {
    this.#isWarning = isWarning;
    this.#time();
  }

  markSeen(): void {
    this.#isSpent ||= this.#isWarning;
  }

  #time(): void {
    if (this.#isWarning && this.#isOnScreen) {
      this.#timer ??= setTimeout(() => this.markSeen(), SEEN_AFTER_MS);
    } else {
      clearTimeout(this.#timer);
      this.#timer = undefined;
    }
  }

  #isOwnForm({ target }: Event): boolean {
    return findFields(this.#host, "title-field").some((field) => (target as Node).contains(field));
  }
}

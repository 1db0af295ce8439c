import { findFields, isOwnForm, listen } from "./find-fields";

/** How long a warning must be on the screen to count as seen. */
const SEEN_AFTER_MS = 1500;
/** How long a submission waits for its check. After a second, Safari lets it open no new tab. */
const LONGEST_WAIT_MS = 800;

interface Listener {
  /** The form is about to be sent, so the draft must be up to date. */
  onAttempt(): void;
  onHold(): void;
  onSend(): void;
}

/** With `hold-submit`, holds a submission for a warning that has not been seen, and never the next one. */
export class SubmitHold {
  readonly #host: HTMLElement;
  readonly #listener: Listener;
  readonly #seen = new Set<string | undefined>();
  /** The id that is warned of. */
  #warning?: string;
  #isChecking = false;
  #isOnScreen = false;
  /** A submission was held or is waiting, so the next one goes through. */
  #wasStopped = false;
  /** The second click of a double one, or a key that is kept down. */
  #isRepeat = false;
  /** What the reporter last clicked, or typed in. */
  #pressed?: HTMLButtonElement | null;
  #timer?: ReturnType<typeof setTimeout>;
  /** Holds or sends the submission that is waiting. */
  #decide?: () => void;

  constructor(host: HTMLElement, signal: AbortSignal, listener: Listener) {
    this.#host = host;
    this.#listener = listener;
    const screen = new IntersectionObserver(
      (entries) => {
        this.#isOnScreen = (entries.at(-1)?.intersectionRatio ?? 0) >= 0.5;
        this.#time();
      },
      { threshold: 0.5 },
    );
    screen.observe(host);
    signal.addEventListener("abort", () => screen.disconnect());

    listen(host, ["click", "keypress"], signal, (event) => {
      const isClick = event.type === "click";
      const button = (event.target as Element).closest?.<HTMLButtonElement>("button,input");
      const form = button?.form;
      this.#pressed = button;
      // Enter clicks the form's button too, with a count of none.
      if (!isClick || event.detail) {
        this.#isRepeat = event.detail > 1 || (event as KeyboardEvent).repeat;
        setTimeout(() => {
          this.#isRepeat = false;
        });
      }
      // A click is stopped before the page sees it, since its handler may lock the form or submit it unheard.
      // A button without a type may be an editor's, whose handler keeps it from submitting.
      if (isClick && button?.matches("[type=submit]") && form && canSubmit(form))
        this.#lets(event, form, button, () =>
          button.form ? button.click() : form.requestSubmit(),
        );
    });
    listen(host, ["submit"], signal, (event) => {
      const { submitter } = event;
      const form = event.target as HTMLFormElement;
      if (!this.#lets(event, form, submitter, () => form.requestSubmit(submitter))) return;
      this.#wasStopped = false;
      listener.onSend();
    });
  }

  /** The draft is being checked. */
  wait(): void {
    this.#isChecking = true;
  }

  /** Takes the answer to the draft, which more reports may still change unless it `isFinal`. */
  judge(warning: string | undefined, isFinal: boolean): void {
    if (warning !== this.#warning) {
      this.#warning = warning;
      this.#time();
    }
    this.#isChecking = !warning && !isFinal;
    if (!this.#isChecking) this.#decide?.();
  }

  markSeen(): void {
    this.#seen.add(this.#warning);
  }

  startOver(): void {
    this.#seen.clear();
    this.#wasStopped = false;
    this.#decide = undefined;
  }

  /** True if the host's own form is being sent, and may be. */
  #lets(
    event: Event,
    form: HTMLFormElement,
    button: HTMLElement | null,
    send: () => void,
  ): boolean {
    if (!isOwnForm(this.#host, form)) return false;
    this.#listener.onAttempt();
    const isUnseen = () => !this.#isChecking && this.#warning && !this.#seen.has(this.#warning);
    const isDue = this.#wasStopped ? this.#isRepeat : this.#isChecking || isUnseen();
    if (!isDue || !this.#guards(button)) {
      this.#decide = undefined;
      return true;
    }
    event.preventDefault();
    event.stopImmediatePropagation();
    if (this.#wasStopped) return false;

    this.#wasStopped = true;
    const decide = () => {
      if (this.#decide !== decide) return;
      this.#decide = undefined;
      if (isUnseen()) return this.#hold();
      this.#isRepeat = false;
      send();
    };
    this.#decide = decide;
    if (this.#isChecking) setTimeout(decide, LONGEST_WAIT_MS);
    else decide();
    return false;
  }

  #guards(button: HTMLElement | null): boolean {
    const host = this.#host;
    // Without a box on the page there is nothing to show, and the hold would be a mystery.
    if (!host.hasAttribute("hold-submit") || host.getClientRects().length === 0) return false;
    if (!button) return true;
    const named = findFields(host, "hold-buttons");
    return named[0] ? named.includes(button) : !/preview|formnovalidate/i.test(button.outerHTML);
  }

  #hold(): void {
    const pressed = this.#pressed;
    // A plain button may have disabled itself before it asked the form to submit.
    setTimeout(() => pressed?.removeAttribute("disabled"));
    this.markSeen();
    this.#host.scrollIntoView({ block: "nearest" });
    this.#listener.onHold();
  }

  #time(): void {
    clearTimeout(this.#timer);
    if (this.#isOnScreen) this.#timer = setTimeout(() => this.markSeen(), SEEN_AFTER_MS);
  }
}

// Not `form.matches(":valid")`, which a field named "matches" would hide.
function canSubmit(form: HTMLFormElement): boolean {
  return form.noValidate || !form.querySelector(":invalid");
}

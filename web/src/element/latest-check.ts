import type { Detector } from "../detector";
import type { Draft, Result } from "../types";

interface Listener {
  onResult(result: Result, draft: Draft): void;
  onError(error: unknown): void;
}

/**
 * Keeps one check in flight and only the latest draft waiting, so a slow backend never builds a
 * backlog. An answer to an older draft is dropped.
 */
export class LatestCheck {
  readonly #signal: AbortSignal;
  readonly #listener: Listener;
  #detector?: Detector;
  #draft?: Draft;
  #due = false;
  #running = false;
  #failedToOpen = false;

  constructor(opening: Promise<Detector>, signal: AbortSignal, listener: Listener) {
    this.#signal = signal;
    this.#listener = listener;
    opening.then(
      (detector) => {
        this.#detector = detector;
        detector.addEventListener("segment", () => this.#run(), { signal });
        this.#run();
      },
      (error) => {
        this.#failedToOpen = true;
        if (!signal.aborted) listener.onError(error);
      },
    );
  }

  /** False if no answer will come, because the bundle could not be opened. */
  request(draft: Draft): boolean {
    this.#draft = draft;
    this.#run();
    return !this.#failedToOpen;
  }

  async #run(): Promise<void> {
    this.#due = true;
    if (this.#running || !this.#detector) return;

    this.#running = true;
    while (this.#due && this.#draft && !this.#signal.aborted) {
      this.#due = false;
      const draft = this.#draft;
      const isCurrent = () => draft === this.#draft && !this.#signal.aborted;
      try {
        const result = await this.#detector.check(draft);
        if (isCurrent()) this.#listener.onResult(result, draft);
      } catch (error) {
        if (isCurrent()) this.#listener.onError(error);
      }
    }
    this.#running = false;
  }
}

import type { Detector } from "../detector";
import type { Draft, Result } from "../types";

/** The pause in typing after which a second opinion is asked for, in milliseconds. */
const PAUSE = 500;

interface Listener {
  onResult(result: Result, draft: Draft): void;
  onError(error: unknown): void;
}

/**
 * Keeps one check in flight and only the latest draft waiting, so a slow backend never builds a
 * backlog. An answer to an older draft is dropped. When typing pauses, a second opinion refines it.
 */
export class LatestCheck {
  readonly #signal: AbortSignal;
  readonly #listener: Listener;
  #detector?: Detector;
  #draft?: Draft;
  #due = false;
  #running = false;
  #failedToOpen = false;
  #pause?: ReturnType<typeof setTimeout>;
  #refining?: Promise<unknown>;

  constructor(opening: Promise<Detector>, signal: AbortSignal, listener: Listener) {
    this.#signal = signal;
    this.#listener = listener;
    opening.then(
      (detector) => {
        this.#detector = detector;
        detector.addEventListener("segment", () => this.#run(), { signal });
        detector.addEventListener("opinion", () => this.#refineSoon(), { signal });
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
    clearTimeout(this.#pause);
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
    this.#refineSoon();
  }

  #refineSoon(): void {
    clearTimeout(this.#pause);
    const draft = this.#draft;
    const isCurrent = () => draft === this.#draft && !this.#running && !this.#signal.aborted;
    const refine = async () => {
      const result =
        draft && isCurrent() && (await this.#detector?.refine(draft).catch(() => null));
      if (result && isCurrent()) this.#listener.onResult(result, draft);
    };
    this.#pause = setTimeout(() => {
      this.#refining = (this.#refining ?? Promise.resolve()).then(refine);
    }, PAUSE);
  }
}

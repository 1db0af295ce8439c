/** Runs jobs one after another, since an engine takes one call at a time. */
export class Turns {
  #last: Promise<unknown> = Promise.resolve();

  take<T>(job: () => Promise<T>): Promise<T> {
    const outcome = this.#last.then(job);
    this.#last = outcome.catch(() => {});
    return outcome;
  }

  /** Resolves once the jobs so far have ended. */
  idle(): Promise<unknown> {
    return this.#last;
  }
}

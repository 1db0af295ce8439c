// A Rust panic in an async call is a wasm trap. It surfaces as an uncaught error of the worker,
// and the call's promise never settles.

import { messageOf } from "../errors";

const pending = new Set<(trap: Error) => void>();
let lastTrap: Error | undefined;

/** For a worker only: in a page, the errors are the page's. */
export function catchTraps(): void {
  addEventListener("error", (event) => onTrap(event, event.error ?? event.message));
  addEventListener("unhandledrejection", (event) => onTrap(event, event.reason));
}

function onTrap(event: Event, thrown: unknown): void {
  // Otherwise the page hears of it and stops a worker that can still fall back to the CPU.
  event.preventDefault();
  const trap = new Error(`the engine crashed (${messageOf(thrown)})`);
  lastTrap = trap;
  // A healthy call on the CPU ends within the current task, so waiting for the next task spares
  // it from a trap of the WebGPU build.
  setTimeout(() => {
    for (const reject of pending) reject(trap);
    pending.clear();
  });
}

/** Settles as `call` does, or rejects if the wasm traps first. */
export function guard<T>(call: Promise<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    pending.add(reject);
    call.then(resolve, reject).finally(() => pending.delete(reject));
  });
}

/** The WebGPU build can also trap between calls, in a callback of its device. */
export function throwIfTrapped(): void {
  if (lastTrap) throw lastTrap;
}

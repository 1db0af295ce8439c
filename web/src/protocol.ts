// The messages between a detector and its worker. They only ever grow, since a cached script or the
// npm package may meet the worker of another version.

import type { BackendChoice, Draft, Explanation, Listing, Overview, Result } from "./types";

/** What a detector can ask its worker. */
export interface Calls {
  check(draft: Draft): Promise<Result>;
  refine(draft: Draft): Promise<Result | null>;
  explain(title: string, other: string): Promise<Explanation>;
  overview(): Promise<Overview>;
  group(id: string): Promise<Listing[]>;
  reportAt(point: number): Promise<Listing | null>;
}

/** Asks for whatever is missing or has changed. It ends in `complete` or `load-failed`. */
export interface Load {
  type: "load";
  bundle: string;
  backend: BackendChoice;
}

export type ToWorker = Load | { type: "call"; id: number; name: keyof Calls; args: unknown[] };

export type FromWorker =
  | { type: "ready" }
  | { type: "segment" }
  | { type: "complete" }
  | { type: "opinion" }
  | { type: "load-failed"; message: string }
  | { type: "gpu-not-worth-it" }
  | { type: "answer"; id: number; value: unknown }
  | { type: "call-failed"; id: number; message: string };

/** One end of their channel: a worker, its global scope, or a message port. */
export interface Port {
  onmessage: ((event: MessageEvent) => void) | null;
  onerror?: ((event: ErrorEvent) => void) | null;
  postMessage(message: unknown): void;
}

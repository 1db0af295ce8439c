// The messages between a detector and its worker.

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

export type ToWorker =
  | { type: "load"; bundle: string; backend: BackendChoice }
  | { type: "call"; id: number; name: keyof Calls; args: unknown[] };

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
  postMessage(message: unknown): void;
}

// The messages between a detector and its worker.

import type { BackendChoice, Draft, Result } from "./types";

export type ToWorker =
  | { type: "load"; bundle: string; backend: BackendChoice }
  | { type: "check"; id: number; draft: Draft };

export type FromWorker =
  | { type: "ready" }
  | { type: "segment" }
  | { type: "complete" }
  | { type: "load-failed"; message: string }
  | { type: "result"; id: number; result: Result }
  | { type: "check-failed"; id: number; message: string };

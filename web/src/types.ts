// What crosses from the wasm crate to the page is declared in Rust, and generated with the wasm.

import type { CheckResult } from "../wasm/cpu/dejabug_wasm.js";

export type {
  AttendedWord,
  CheckResult,
  Component,
  Draft,
  Explanation,
  Island,
  Listing,
  Manifest,
  Match,
  Overview,
  Status,
  TopicSummary,
} from "../wasm/cpu/dejabug_wasm.js";

export interface Result extends CheckResult {
  /** The backend that computed this result, which may not be the one asked for. */
  backend: Backend;
}

export type Backend = "cpu" | "webgpu";
export type BackendChoice = Backend | "auto";

export function isBackendChoice(value: unknown): value is BackendChoice {
  return value === "auto" || value === "cpu" || value === "webgpu";
}

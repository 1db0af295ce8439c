import type { CheckResult } from "../wasm/cpu/dejabug_wasm.js";

export type { Draft, Match } from "../wasm/cpu/dejabug_wasm.js";

export type Backend = "cpu" | "webgpu";
export type BackendChoice = Backend | "auto";

export interface Result extends CheckResult {
  /** The backend that computed this result, which may not be the one asked for. */
  backend: Backend;
}

export function isBackendChoice(value: unknown): value is BackendChoice {
  return value === "auto" || value === "cpu" || value === "webgpu";
}

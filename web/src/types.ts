// What crosses from the wasm crate to the page. Each mirrors the Rust type of the same name.

export interface Draft {
  title: string;
  body?: string;
  /** RFC 3339. Without it, the time of the bundle's newest report stands in. */
  created?: string;
}

export type Status = "open" | "fixed" | "closed" | "duplicate";

/** What is shown of a report. */
export interface Listing {
  id: string;
  title: string;
  url: string | null;
  status: Status | null;
  created: string | null;
  /** How often the bug was reported. */
  reports: number;
}

export interface Match extends Listing {
  probability: number;
  /** The words that made it match, if it is shown. They may be from another report of its group. */
  words: string[];
}

export interface CheckResult {
  /** The ten likeliest originals, best first. */
  matches: Match[];
  /** How many of them are worth a reporter's time. */
  shown: number;
  /** Whether the original is likely among the first three. */
  warn: boolean;
  topic: number | null;
  topic_name: string | null;
  /** False while older reports are still arriving. */
  complete: boolean;
  /** Whether the bundle's pair model had its say. */
  second_opinion: boolean;
}

export interface Result extends CheckResult {
  /** The backend that computed this result, which may not be the one asked for. */
  backend: Backend;
}

/** Each attention sums to one over a title. */
export interface AttendedWord {
  word: string;
  self_attention: number;
  conditional_attention: number;
}

export interface Explanation {
  titles: [AttendedWord[], AttendedWord[]];
  /** The network's own, which is one voice in the ranking. */
  probability: number;
}

export interface TopicSummary {
  name: string;
  words: string[];
  size: number;
  /** Its reports in each equal stretch of the history. */
  trend: number[];
  most_duplicated: Listing[];
}

export interface Island {
  x: number;
  y: number;
  radius: number;
}

export interface Overview {
  topics: TopicSummary[];
  /** When the oldest and the newest report were filed. */
  span: [string, string] | null;
  /** By topic. */
  islands: Island[];
  /** `x`, `y` and the topic of each report, or three NaNs. */
  points: Float32Array;
}

export interface Manifest {
  format: number;
  model: string;
  ledger: string;
  /** Newest first. */
  segments: string[];
  opinion?: string[];
  site: string[];
  form: { new_report: string | null; examples: Draft[] };
}

export type Backend = "cpu" | "webgpu";
export type BackendChoice = Backend | "auto";

export function isBackendChoice(value: unknown): value is BackendChoice {
  return value === "auto" || value === "cpu" || value === "webgpu";
}

export interface BundleFiles {
  model: string;
  ledger: string;
  /** Newest first. */
  segments: string[];
}

export interface Draft {
  title: string;
  body?: string;
  /** RFC 3339. Without it, the time of the bundle's newest report stands in. */
  created?: string;
}

export interface Match {
  id: string;
  title: string;
  url: string | null;
  status: "open" | "fixed" | "closed" | "duplicate" | null;
  created: string | null;
  /** How often the bug was reported. */
  reports: number;
  probability: number;
}

export interface CheckResult {
  matches: Match[];
  shown: number;
  warn: boolean;
  topic: number | null;
  topic_name: string | null;
  complete: boolean;
}

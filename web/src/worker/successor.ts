// A host may cache this script for a year, and it would then meet a bundle that it cannot read.

import { parseManifest, workerOf } from "../download";

/** The worker that came with this script's own bundle, if that is no longer this one. */
export function successor(folder: string, manifest: Uint8Array): URL | undefined {
  if (folder !== new URL(".", import.meta.url).href) return undefined;
  const name = workerOf(parseManifest(folder, manifest));
  const url = name ? new URL(name, folder) : undefined;
  return url?.href === import.meta.url ? undefined : url;
}

// Where a bundle's files are, and the small ones that the page reads itself.

import type { Manifest } from "./types";

/** A host that sends nothing for this long is asked again. */
export const SILENCE_MS = 30_000;

/** By default, this script's own. */
export function bundleFolder(bundle?: string | URL | null): string {
  if (!bundle && !WORKER_FILE)
    throw new Error('name the bundle\'s folder, as in bundle="/bundle/"');
  // In a variable, or a bundler would take the folder for one of its assets.
  const script = import.meta.url;
  const url = bundle ? new URL(bundle, document.baseURI) : new URL(".", script);
  if (!url.pathname.endsWith("/")) url.pathname += "/";
  return url.href;
}

/** Where the worker and the translations are: beside this script, or for the npm package in the bundle. */
export function codeFolder(bundle?: string | null): string {
  return bundleFolder(WORKER_FILE ? null : bundle);
}

export async function readJson<Value>(name: string, folder: string | URL): Promise<Value> {
  const url = new URL(name, folder);
  try {
    const response = await fetch(url, {
      cache: "no-cache",
      signal: AbortSignal.timeout(SILENCE_MS),
    });
    if (!response.ok) throw `HTTP ${response.status}`;
    return await response.json();
  } catch (cause) {
    throw new Error(`${url}: ${cause}; check the bundle's address, and CORS`);
  }
}

export function readManifest(folder: string | URL): Promise<Manifest> {
  return readJson("manifest.json", folder);
}

/** The name of a bundle's worker. Those of earlier workers follow it, and lead to it. */
export function workerOf({ site }: Manifest): string | undefined {
  return site?.find((name) => /^worker-\w+\.js$/.test(name));
}

import { messageOf } from "./errors";
import type { Manifest } from "./types";

export async function download(url: URL, cache: RequestCache = "default"): Promise<Uint8Array> {
  const unreachable = (error: unknown): never => {
    throw new Error(
      `${url} could not be fetched (${messageOf(error)}); check the connection, and CORS if the bundle is on another origin`,
    );
  };
  const advice = "check the bundle's address, and that its whole folder was uploaded";

  const response = await fetch(url, { cache }).catch(unreachable);
  if (!response.ok) throw new Error(`${url}: HTTP ${response.status}; ${advice}`);

  const bytes = new Uint8Array(await response.arrayBuffer().catch(unreachable));
  if (isWebPage(bytes)) throw new Error(`${url}: the host sent a web page instead; ${advice}`);
  return bytes;
}

// Some hosts answer a missing file with a page and status 200. The content type cannot tell,
// since other hosts give that type to every file they do not know.
function isWebPage(bytes: Uint8Array): boolean {
  return /^\s*<(!doctype|html)/i.test(new TextDecoder().decode(bytes.subarray(0, 64)));
}

/** The manifest is the one data file that keeps its name from one deploy to the next. */
export function downloadManifest(folder: string | URL): Promise<Uint8Array> {
  return download(new URL("manifest.json", folder), "no-cache");
}

export async function readManifest(folder: string | URL): Promise<Manifest> {
  return parseManifest(folder, await downloadManifest(folder));
}

export function parseManifest(folder: string | URL, bytes: Uint8Array): Manifest {
  try {
    return JSON.parse(new TextDecoder().decode(bytes));
  } catch (error) {
    throw new Error(`${folder}manifest.json is damaged (${messageOf(error)})`);
  }
}

/** The name of a bundle's worker. Those of earlier workers follow it, and lead to it. */
export function workerOf({ site }: Manifest): string | undefined {
  return site?.find((name) => /^worker-\w+\.js$/.test(name));
}

// A host may cache this script for a year, and a page may stay open for weeks. It would then meet a
// bundle that it cannot read.

import { messageOf } from "../errors";
import { workerOf } from "../files";
import type { Manifest } from "../types";
import { OWN_FOLDER } from "./builds";

/** The worker that came with this script's own bundle, if that is no longer this one. */
export function successor(folder: string, manifest: Uint8Array): URL | undefined {
  if (folder !== OWN_FOLDER) return undefined;
  const name = workerOf(parse(folder, manifest));
  const url = name ? new URL(name, folder) : undefined;
  return url?.pathname === new URL(import.meta.url).pathname ? undefined : url;
}

function parse(folder: string, manifest: Uint8Array): Manifest {
  try {
    return JSON.parse(new TextDecoder().decode(manifest));
  } catch (error) {
    throw new Error(`${folder}manifest.json is damaged (${messageOf(error)})`);
  }
}

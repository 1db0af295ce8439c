import { download } from "../download";
import type { Backend } from "../types";
import type { Build, Engine } from "./builds";
import { guard } from "./traps";

/** The files of a bundle that have arrived. */
export interface Bundle {
  manifest: Uint8Array;
  model: Uint8Array;
  words: Uint8Array;
  ledger: Uint8Array;
  /** Newest first. */
  segments: Uint8Array[];
  /** Where the parts of its second opinion are. */
  opinion: URL[];
}

/** Downloads only what the first answer needs. */
export async function downloadBundle(
  folder: string,
  manifest: Uint8Array,
  build: Build,
): Promise<{ bundle: Bundle; olderSegments: URL[] }> {
  const files = build.readManifest(manifest);
  const segmentUrls = files.segments.map((name) => new URL(name, folder));
  const [model, words, ledger, ...segments] = await Promise.all([
    download(new URL(files.model, folder)),
    download(new URL(files.words, folder)),
    download(new URL(files.ledger, folder)),
    ...segmentUrls.slice(0, 1).map((url) => download(url)),
  ]);
  const opinion = (files.opinion ?? []).map((name) => new URL(name, folder));
  return {
    bundle: { manifest, model, words, ledger, segments, opinion },
    olderSegments: segmentUrls.slice(1),
  };
}

export async function openEngine(build: Build, bundle: Bundle, backend: Backend): Promise<Engine> {
  const { manifest, model, words, ledger, segments } = bundle;
  const engine = await guard(build.Engine.open(manifest, model, words, ledger, backend));
  for (const segment of segments) engine.addSegment(segment);
  return engine;
}

/** Downloads in order, with the next one under way while each is used. */
export async function* inOrder(urls: URL[]): AsyncGenerator<Uint8Array> {
  let next: Promise<Uint8Array> | undefined;
  for (const [at, url] of urls.entries()) {
    const bytes = await (next ?? download(url));
    const following = urls[at + 1];
    next = following && download(following);
    // Its failure is met when it is its turn.
    next?.catch(() => {});
    yield bytes;
  }
}

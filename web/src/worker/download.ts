import { messageOf } from "../errors";
import { SILENCE_MS } from "../files";

const ADVICE = "check the bundle's address, and that its whole folder was uploaded";

/** Gives up on a host that is silent, but never on one that is only slow. */
async function download(url: URL, cache: RequestCache): Promise<Uint8Array> {
  const silence = new AbortController();
  let timer: ReturnType<typeof setTimeout> | undefined;
  const listen = () => {
    clearTimeout(timer);
    timer = setTimeout(() => silence.abort(new Error("the host is silent")), SILENCE_MS);
  };

  const chunks: BlobPart[] = [];
  let response: Response;
  try {
    listen();
    response = await fetch(url, { cache, signal: silence.signal });
    const write = (chunk: BlobPart) => {
      listen();
      chunks.push(chunk);
    };
    await response.body?.pipeTo(new WritableStream({ write }));
  } catch (error) {
    throw new Error(
      `${url} could not be fetched (${messageOf(error)}); check the connection, and CORS if the bundle is on another origin`,
    );
  } finally {
    clearTimeout(timer);
  }

  if (!response.ok) throw new Error(`${url}: HTTP ${response.status}; ${ADVICE}`);
  const bytes = new Uint8Array(await new Blob(chunks).arrayBuffer());
  if (isWebPage(bytes)) throw new Error(`${url}: the host sent a web page instead; ${ADVICE}`);
  return bytes;
}

// Some hosts answer a missing file with a page and status 200. The content type cannot tell,
// since other hosts give that type to every file they do not know.
function isWebPage(bytes: Uint8Array): boolean {
  return /^\s*<(!doctype|html)/i.test(new TextDecoder().decode(bytes.subarray(0, 64)));
}

/** The manifest is the one data file that keeps its name from one deploy to the next. */
export function downloadManifest(
  folder: string,
  cache: RequestCache = "no-cache",
): Promise<Uint8Array> {
  return download(new URL("manifest.json", folder), cache);
}

/**
 * The files of a folder that are named by their hash. Each is downloaded once, and is taken from
 * the browser's cache whatever the host's headers say of its age.
 */
export class HashedFiles {
  readonly folder: string;
  readonly #files = new Map<string, Promise<Uint8Array>>();

  constructor(folder: string) {
    this.folder = folder;
  }

  /** Starts the downloads, whose failures `use` meets. */
  prefetch(names: string[]): void {
    for (const name of names) this.#get(name).catch(() => {});
  }

  /** Hands files to `read`. If it refuses them, the cache may hold damaged ones, so it gets the host's. */
  async use<Names extends string[], Value>(
    names: [...Names],
    read: (...files: { [At in keyof Names]: Uint8Array }) => Value | Promise<Value>,
  ): Promise<Value> {
    const all = (cache?: RequestCache) =>
      Promise.all(names.map((name) => this.#get(name, cache))) as Promise<Parameters<typeof read>>;
    const files = await all();
    try {
      return await read(...files);
    } catch {
      for (const name of names) this.#files.delete(name);
      return read(...(await all("reload")));
    }
  }

  keepOnly(names: string[]): void {
    for (const name of this.#files.keys()) if (!names.includes(name)) this.#files.delete(name);
  }

  #get(name: string, cache: RequestCache = "force-cache"): Promise<Uint8Array> {
    const url = new URL(name, this.folder);
    const file =
      this.#files.get(name) ??
      download(url, cache)
        // The cache may hold the host's error too.
        .catch(() => download(url, "reload"))
        .catch((error) => {
          this.#files.delete(name);
          throw error;
        });
    this.#files.set(name, file);
    return file;
  }
}

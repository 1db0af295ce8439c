// A static host on loopback that gzips everything, counts what it sends, and can be slow.

import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { extname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { gzipSync } from "node:zlib";

const TYPES: Record<string, string> = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".mjs": "text/javascript",
  ".wasm": "application/wasm",
};

export interface Network {
  bitsASecond: number;
  latencyMs: number;
}

export class Host {
  url = "";
  network?: Network;
  /** The gzipped size of each file that was asked for, in order. */
  readonly sent = new Map<string, number>();
  readonly #gzipped = new Map<string, Buffer>();
  readonly #server;
  /** When the shared line is free again. */
  #busyUntil = 0;

  /** `folders` are served under their names. `edit` may change a file. */
  constructor(
    folders: Record<string, string>,
    edit: (path: string, bytes: Buffer) => Buffer | string,
  ) {
    this.#server = createServer(async ({ url: path = "" }, response) => {
      const [, folder = "", ...rest] = path.split("/");
      try {
        const bytes =
          this.#gzipped.get(path) ??
          gzipSync(edit(path, readFileSync(join(folders[folder] ?? "", ...rest))));
        this.#gzipped.set(path, bytes);
        this.sent.set(path, bytes.length);
        await this.#delay(bytes.length);
        const type = TYPES[extname(path)] ?? "application/octet-stream";
        response.writeHead(200, { "Content-Type": type, "Content-Encoding": "gzip" }).end(bytes);
      } catch {
        response.writeHead(404).end();
      }
    });
  }

  async start(): Promise<this> {
    await once(this.#server.listen(0, "127.0.0.1"), "listening");
    this.url = `http://127.0.0.1:${(this.#server.address() as AddressInfo).port}`;
    return this;
  }

  close(): void {
    this.#server.close();
    this.#server.closeAllConnections();
  }

  bytes(pattern: RegExp): number {
    return [...this.sent].reduce((sum, [path, size]) => sum + (pattern.test(path) ? size : 0), 0);
  }

  async #delay(size: number): Promise<void> {
    if (!this.network) return;
    const start = Math.max(this.#busyUntil, performance.now() + this.network.latencyMs);
    this.#busyUntil = start + (8000 * size) / this.network.bitsASecond;
    await sleep(this.#busyUntil - performance.now());
  }
}

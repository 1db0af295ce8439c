// Runs a tracker's server on loopback for as long as a test.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";

export class Server {
  #child;

  /** A free port and an empty folder. The server is stopped before the folder goes. */
  static async reserve(t) {
    const server = new Server();
    const probe = createServer().listen(0, "127.0.0.1");
    await once(probe, "listening");
    server.port = probe.address().port;
    server.origin = `http://127.0.0.1:${server.port}`;
    probe.close();
    server.folder = await mkdtemp(join(tmpdir(), "dejabug-"));
    t.after(async () => {
      if (server.#child?.kill("SIGKILL")) await once(server.#child, "exit");
      await rm(server.folder, { recursive: true });
    });
    return server;
  }

  /** Returns once it answers. */
  async start(command, args, options) {
    this.#child = spawn(command, args, { ...options, stdio: ["ignore", "pipe", "pipe"] });
    let log = "";
    for (const stream of [this.#child.stdout, this.#child.stderr]) {
      stream.on("data", (text) => (log = (log + text).slice(-4000)));
    }
    await once(this.#child, "spawn");
    while (!(await fetch(this.origin).then(Boolean, () => false))) {
      if (this.#child.exitCode !== null) throw new Error(`${command} ended:\n${log}`);
      await setTimeout(200);
    }
  }

  /** A function that calls its JSON API with these headers, and throws unless that succeeds. */
  api(root, headers) {
    return async (method, path, body) => {
      const response = await fetch(`${this.origin}${root}${path}`, {
        method,
        headers: { ...headers, "Content-Type": "application/json" },
        body: JSON.stringify(body),
      });
      const text = await response.text();
      if (!response.ok) throw new Error(`${method} ${path}: ${response.status} ${text}`);
      return text.trim() ? JSON.parse(text) : undefined;
    };
  }
}

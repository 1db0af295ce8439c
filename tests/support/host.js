// A static host that is as awkward as real ones: a sub-path, a strict CSP, no type for wasm.

import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { text } from "node:stream/consumers";
import { filesOf } from "./dejabug.js";

const SUB_PATH = "/project/bugs/";
export const CSP = "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; img-src data:";
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css" };

/**
 * Serves a bundle as long as the test, and records every request.
 *
 * `files` maps a name, or "*", to a function from the stored bytes to those to send, to null for a 404,
 * or to another status. The host's `files` and `bundle` can be changed while it runs.
 * `inWorker` is a function that runs in the worker before its own code.
 */
export async function host(t, bundle, { files = {}, inWorker, csp = CSP, headers: sent } = {}) {
  const edits = { ...files };
  if (inWorker) edits[(await filesOf(bundle)).worker] = (code) => `(${inWorker})();${code}`;

  const requests = [];
  const server = createServer(async (request, response) => {
    const { method, url, headers } = request;
    const name = url.split("?")[0].slice(SUB_PATH.length) || "index.html";
    requests.push({ method, url, headers, name, body: await text(request) });

    const stored = await readFile(join(site.bundle, name)).catch(() => null);
    const edit = edits[name] ?? edits["*"];
    const content = edit ? await edit(stored, name) : stored;
    if (content === null || !url.startsWith(SUB_PATH)) return response.writeHead(404).end();
    if (typeof content === "number") return response.writeHead(content).end();
    response.writeHead(200, {
      "Content-Type": TYPES[extname(name)] ?? "application/octet-stream",
      "Access-Control-Allow-Origin": "*",
      ...(csp && { "Content-Security-Policy": csp }),
      ...sent,
    });
    response.end(content);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => {
    server.close();
    server.closeAllConnections();
  });

  const site = {
    bundle,
    files: edits,
    url: `http://127.0.0.1:${server.address().port}${SUB_PATH}`,
    requests,
    timesFetched: (name) => requests.filter((request) => request.name === name).length,
  };
  return site;
}

export const unavailable = () => 503;

/** An entry of `files` that answers only after its `release()`, which may give a status. */
export function heldBack() {
  const { promise, resolve } = Promise.withResolvers();
  return Object.assign((bytes) => promise.then((status) => status ?? bytes), { release: resolve });
}

/** Entries of `files` for a bundle whose form has other settings. */
export function withForm(form) {
  return {
    "manifest.json": (bytes) =>
      JSON.stringify({ ...JSON.parse(bytes), form: { examples: [], ...form } }),
  };
}

/** An entry of `files` for a page of the test's own. */
export function pageWith(body, script = "dejabug.js") {
  return () => `<!doctype html><meta charset="utf-8"><link rel="icon" href="data:,">
    <script type="module" src="${script}"></script>${body}`;
}

// A static host that is as awkward as real ones: a sub-path, a strict CSP, no type for wasm.

import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { text } from "node:stream/consumers";
import { filesOf } from "./dejabug.js";

const SUB_PATH = "/project/bugs/";
const CSP = "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; img-src data:";
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css" };

/**
 * Serves a bundle as long as the test, and records every request.
 *
 * `files` maps a name to a function from the stored bytes to those to send, or to null for a 404.
 * `inWorker` is a function that runs in the worker before its own code.
 */
export async function host(t, bundle, { files = {}, inWorker, csp = CSP } = {}) {
  const edits = { ...files };
  if (inWorker) edits[(await filesOf(bundle)).worker] = (code) => `(${inWorker})();${code}`;

  const requests = [];
  const server = createServer(async (request, response) => {
    const { method, url, headers } = request;
    const name = url.split("?")[0].slice(SUB_PATH.length) || "index.html";
    requests.push({ method, url, headers, name, body: await text(request) });

    const stored = await readFile(join(bundle, name)).catch(() => null);
    const content = edits[name] ? await edits[name](stored) : stored;
    if (content === null || !url.startsWith(SUB_PATH)) return response.writeHead(404).end();
    response.writeHead(200, {
      "Content-Type": TYPES[extname(name)] ?? "application/octet-stream",
      "Access-Control-Allow-Origin": "*",
      ...(csp && { "Content-Security-Policy": csp }),
    });
    response.end(content);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => {
    server.close();
    server.closeAllConnections();
  });

  return {
    url: `http://127.0.0.1:${server.address().port}${SUB_PATH}`,
    requests,
    timesFetched: (name) => requests.filter((request) => request.name === name).length,
  };
}

/** An entry of `files` for a page of the test's own. */
export function pageWith(body, script = "dejabug.js") {
  return () => `<!doctype html><meta charset="utf-8"><link rel="icon" href="data:,">
    <script type="module" src="${script}"></script>${body}`;
}

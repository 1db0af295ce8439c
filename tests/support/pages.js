// Pages of the tests' own, around the element.

import { build } from "esbuild";
import { inRepository } from "./dejabug.js";
import { host, pageWith } from "./host.js";

export const element = (attributes = "") =>
  `<deja-bug title-field="#title" body-field=".body" topic-field="#topic" ${attributes}></deja-bug>`;

export const form = (attributes) => `<form method="dialog">
  <input id="title" aria-label="Title"><textarea class="body" aria-label="Body"></textarea>
  ${element(attributes)}
  <input id="topic" aria-label="Topic"><input type="hidden" id="matches"><input type="reset"><button>Send</button>
</form>`;

/** Gives a function that opens a page with the given body beside a bundle. */
export function pagesOf(open, bundle) {
  return async (t, body, { files, browser, ...options } = {}) => {
    const site = await host(t, bundle, {
      files: { "index.html": pageWith(body), ...files },
      ...options,
    });
    return Object.assign(site, { page: await open(t, site.url, browser) });
  };
}

/** A script and the packages that it imports, as one file. */
export async function bundled(contents) {
  const { outputFiles } = await build({
    stdin: { contents, resolveDir: inRepository("") },
    define: { "process.env.NODE_ENV": '"production"' },
    bundle: true,
    write: false,
  });
  return outputFiles[0].text;
}

/** A form with every field that the element writes. The element is below the fold. */
export const sendingForm = (attributes = "") => `<form method="dialog">
  <input id="title" name="title"><button id="send" type="submit">Send</button>
  <input id="topic" name="topic"><input id="component" name="component">
  <input type="hidden" id="ids" name="ids">${"<br>".repeat(90)}
  ${element(`component-field="#component" matches-field="#ids" ${attributes}`)}
</form>`;

/** Runs in the page, and keeps what its forms send in `window.sent`. */
export function recordSubmissions() {
  window.sent = [];
  addEventListener("submit", ({ target }) => sent.push(Object.fromEntries(new FormData(target))));
}

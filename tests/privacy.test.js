import assert from "node:assert/strict";
import { test } from "node:test";
import { answer, sendPastHold, startBrowser } from "./support/browser.js";
import { filesOf, sampleBundle } from "./support/dejabug.js";
import { DUPLICATE, OTHER } from "./support/drafts.js";
import { host } from "./support/host.js";

const open = startBrowser();
const sample = sampleBundle();

for (const backend of ["cpu", "webgpu"]) {
  test(`no request carries or depends on the draft, on ${backend}`, async (t) => {
    const { url, requests } = await host(t, sample, {
      // The page's own CSP would hide an attempt to reach another host.
      files: { "index.html": (html) => String(html).replace("Content-Security-Policy", "") },
      csp: null,
    });
    const address = `${url}?backend=${backend}`;

    async function requestsFor(draft) {
      const page = await open(t, address);
      const seenByBrowser = [];
      page.context().on("request", (request) => seenByBrowser.push(request.url()));
      await page.locator("#title").pressSequentially(draft.title);
      await page.fill("#description", draft.body);
      assert.equal((await answer(page)).backend, backend);
      await sendPastHold(page);
      await page.locator("#notice:not(:empty)").waitFor();

      assert.equal(page.url(), address);
      assert.deepEqual(
        seenByBrowser.filter((requested) => !requested.startsWith(url)),
        [],
      );
      // Closed first, so that whatever is sent on leaving is counted.
      await page.context().close();
      return requests.splice(0).sort((a, b) => a.url.localeCompare(b.url));
    }

    const first = await requestsFor(DUPLICATE);
    assert.deepEqual(await requestsFor(OTHER), first);

    const { model } = await filesOf(sample);
    assert.ok(
      first.some(({ name }) => name === model),
      "the worker's requests are among those seen",
    );
    for (const { method, body, name, url: path } of first) {
      assert.equal(method, "GET");
      assert.equal(body, "");
      if (name !== "index.html") assert.doesNotMatch(path, /\?/);
    }
  });
}

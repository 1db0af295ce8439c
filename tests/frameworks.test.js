import assert from "node:assert/strict";
import { test } from "node:test";
import { answer, ask, startBrowser } from "./support/browser.js";
import { sampleBundle } from "./support/dejabug.js";
import { ORIGINAL_TITLE } from "./support/drafts.js";
import { bundled, pagesOf } from "./support/pages.js";

const openWith = pagesOf(startBrowser(), sampleBundle());

// Each keeps the fields' values in its own state, shows that, and can clear it without an event.
const FORM = `(h, state, set, on) => h("form", {}, [
  h("input", { id: "title", value: state.title, [on]: (event) => set({ title: event.target.value }) }),
  h("deja-bug", { "title-field": "#title", "topic-field": "#topic", strings: { warning: "Known" } }),
  h("input", { id: "topic", value: state.topic, [on]: (event) => set({ topic: event.target.value }) }),
  h("output", {}, state.topic),
  h("button", { type: "button", onClick: () => set({ title: "" }) }, "Clear"),
])`;

const APPS = {
  React: `import { createElement, useState } from "react";
    import { createRoot } from "react-dom/client";
    const h = (tag, props, children = []) => createElement(tag, props, ...[children].flat());
    function App() {
      const [state, setState] = useState({ title: "", topic: "" });
      return (${FORM})(h, state, (change) => setState((old) => ({ ...old, ...change })), "onChange");
    }
    createRoot(document.querySelector("main")).render(h(App));`,
  Vue: `import { createApp, h, reactive } from "vue";
    const state = reactive({ title: "", topic: "" });
    createApp(() => (${FORM})(h, state, (change) => Object.assign(state, change), "onInput")).mount("main");`,
};

for (const [framework, app] of Object.entries(APPS)) {
  test(`it reads and writes the state of a ${framework} form`, async (t) => {
    const script = await bundled(app);
    const body = '<main></main><script type="module" src="app.js"></script>';
    const { page } = await openWith(t, body, { files: { "app.js": () => script } });

    const { topic_name } = await ask(page, ORIGINAL_TITLE);
    assert.equal(await page.innerText("deja-bug .heading"), "Known");
    await page.locator("output", { hasText: topic_name }).waitFor();

    await page.evaluate(() => results.splice(0));
    await page.getByText("Clear").click();
    assert.deepEqual((await answer(page)).matches, []);
    assert.deepEqual(await page.pageErrors(), []);
  });
}

import assert from "node:assert/strict";
import { test } from "node:test";
import { answer, ask, startBrowser } from "./support/browser.js";
import { sampleBundle } from "./support/dejabug.js";
import { FIXED, ORIGINAL_TITLE } from "./support/drafts.js";
import { bundled, pagesOf } from "./support/pages.js";

const openWith = pagesOf(startBrowser(), sampleBundle());

// Each keeps the fields' values in its own state, which outlives the form's route, and changes them
// without an event.
const APP = `(h, state, set, on) => {
  const field = (name, props) =>
    h("input", { id: name, name, value: state[name], [on]: (event) => set({ [name]: event.target.value }), ...props });
  const button = (label, change) => h("button", { type: "button", onClick: () => set(change) }, label);
  const onSubmit = (event) => {
    event.preventDefault();
    window.sent = { ...state, ids: new FormData(event.target).get("ids"), read: event.target.ids.value };
    set({ title: "", topic: "" });
  };
  return state.isAway ? button("Return", { isAway: false }) : h("form", { onSubmit }, [
    field("title"),
    field("topic"),
    h("deja-bug", {
      "title-field": "#title", "topic-field": "#topic", "matches-field": "#ids", "hold-submit": "",
      strings: { warning: "Known" }, style: { marginTop: "200vh" },
    }),
    field("ids", { type: "hidden" }),
    h("output", {}, state.topic),
    button("Clear", { title: "" }),
    button("Render", { renders: state.renders + 1 }),
    button("Leave", { isAway: true }),
    h("button", {}, "Send"),
  ]);
}`;
const STATE = '{ title: "", topic: "", ids: "", renders: 0, isAway: false }';

const APPS = {
  React: `import { createElement, useState } from "react";
    import { createRoot } from "react-dom/client";
    const h = (tag, props, children = []) => createElement(tag, props, ...[children].flat());
    function App() {
      const [state, setState] = useState(${STATE});
      return (${APP})(h, state, (change) => setState((old) => ({ ...old, ...change })), "onChange");
    }
    createRoot(document.querySelector("main")).render(h(App));`,
  Vue: `import { createApp, h, reactive } from "vue";
    const state = reactive(${STATE});
    createApp(() => (${APP})(h, state, (change) => Object.assign(state, change), "onInput")).mount("main");`,
};

for (const [framework, app] of Object.entries(APPS)) {
  test(`in a ${framework} form`, async (t) => {
    const script = await bundled(app);
    const body = '<main></main><script type="module" src="app.js"></script>';
    const { page } = await openWith(t, body, { files: { "app.js": () => script } });
    // Without scrolling, so that the warning stays unseen.
    const click = (name) => page.getByRole("button", { name }).dispatchEvent("click");
    const enter = async () => {
      await page.press("#title", "Enter");
      return page.evaluate(() => [holds.splice(0).length, window.sent?.title]);
    };

    await t.test("it reads and writes the state", async () => {
      const { topic_name } = await ask(page, ORIGINAL_TITLE);
      assert.equal(await page.innerText("deja-bug .heading"), "Known");
      await page.locator("output", { hasText: topic_name }).waitFor();
      // What the element writes makes the app render, which must not undo an edit.
      for (const title of ["", FIXED.title, ORIGINAL_TITLE]) {
        await ask(page, title);
        assert.equal(await page.inputValue("#title"), title);
      }

      await page.evaluate(() => results.splice(0));
      await click("Clear");
      assert.deepEqual((await answer(page)).matches, []);
    });

    await t.test("a suggestion is still one after the route was left", async () => {
      const before = await ask(page, FIXED.title);
      await click("Leave");
      await click("Return");
      const { topic_name } = await ask(page, ORIGINAL_TITLE);
      assert.notEqual(topic_name, before.topic_name);
      assert.equal(await page.innerText("output"), topic_name);
    });

    await t.test("a controlled hidden field sends the ids after a render", async () => {
      await page.fill("#topic", "mine");
      await enter();
      await click("Render");
      await enter();
      const { ids, read, topic } = await page.evaluate(() => sent);
      assert.deepEqual([ids, read, topic], ["262", "262", "mine"]);
    });

    await t.test("a second report gets a topic and a hold", async () => {
      await page.evaluate(() => delete window.sent);
      const { topic_name } = await ask(page, ORIGINAL_TITLE);
      assert.equal(await page.innerText("output"), topic_name);
      assert.deepEqual(await enter(), [1, undefined]);
      assert.deepEqual(await enter(), [0, ORIGINAL_TITLE]);
    });
    assert.deepEqual(await page.pageErrors(), []);
  });
}

// What becomes of a draft on the bundle's own site.

import assert from "node:assert/strict";
import { test } from "node:test";
import {
  answer,
  ask,
  hasValue,
  sendPastHold,
  shows,
  stallChecks,
  startBrowser,
  stopClock,
} from "./support/browser.js";
import { filesOf, sampleBundle } from "./support/dejabug.js";
import { DUPLICATE, FIXED, GIBBERISH, ORIGINAL_TITLE } from "./support/drafts.js";
import { host, unavailable, withForm } from "./support/host.js";

const open = startBrowser();
const sample = sampleBundle();
const { site: siteFiles } = await filesOf(sample);

const TRACKER = "https://tracker.example/new?title={title}&component={component}&body={body}";
const CONTINUE = { name: "Continue on tracker.example" };

async function openSite(t, { files, new_report = TRACKER, examples = [] } = {}) {
  const site = await host(t, sample, {
    files: { ...withForm({ new_report, examples }), ...files },
  });
  const page = await open(t, site.url, { permissions: ["clipboard-read", "clipboard-write"] });
  // Before any script, so that no tab opens and nothing leaves the machine.
  await page.addInitScript(recordTabs);
  await page.evaluate(recordTabs);
  return { ...site, page };
}

function recordTabs() {
  window.tabs = [];
  window.open = (address) => tabs.push(address);
}

async function openedTab(page) {
  return new URL(await (await page.waitForFunction(() => tabs.shift())).jsonValue());
}

async function type(page, { title, body }) {
  await page.fill("#description", body);
  return ask(page, title);
}

async function continueWith(page, draft) {
  await type(page, draft);
  await sendPastHold(page);
  return openedTab(page);
}

const fields = (page) =>
  Promise.all(["#title", "#description", "#topic"].map((id) => page.inputValue(id)));
const clipboard = (page) => page.evaluate(() => navigator.clipboard.readText());

test("a draft", async (t) => {
  const { page, url } = await openSite(t, { examples: [FIXED] });
  const { topic_name } = await type(page, DUPLICATE);
  const draft = [DUPLICATE.title, DUPLICATE.body, topic_name];
  const click = (role, name) => page.getByRole(role, { name, exact: true }).click();

  await t.test("outlives a reload, the page's links and Back, and is checked again", async () => {
    for (const leaveAndReturn of [
      () => page.reload(),
      () => click("link", "Why").then(() => click("link", "Report")),
      () => click("link", "Topics").then(() => page.goBack()),
    ]) {
      await leaveAndReturn();
      await shows(page, "warning");
      assert.deepEqual(await fields(page), draft);
    }
  });

  await t.test("is kept for its tab alone", async () => {
    const other = await page.context().newPage();
    await other.goto(url);
    assert.deepEqual(await fields(other), ["", "", ""]);
    await other.close();
    const { cookies, origins } = await page.context().storageState({ indexedDB: true });
    assert.deepEqual([cookies, origins], [[], []]);
  });

  await t.test("comes back after Clear, a second Clear, or an example", async () => {
    for (const lose of [
      () => page.dblclick("[type=reset]"),
      () => click("button", FIXED.title).then(() => hasValue(page, "#title", FIXED.title)),
    ]) {
      await lose();
      await click("button", "Undo");
      await hasValue(page, "#topic", topic_name);
      assert.deepEqual(await fields(page), draft);
    }
  });

  await t.test("keeps a suggested topic a suggestion, and the reporter's own its own", async () => {
    await page.reload();
    const other = await type(page, { title: FIXED.title, body: "" });
    assert.equal(await page.inputValue("#topic"), other.topic_name);

    await page.fill("#topic", "mine");
    await page.reload();
    await answer(page);
    assert.equal(await page.inputValue("#topic"), "mine");
  });

  await t.test("leaves nothing behind once it is cleared", async () => {
    await click("button", "Clear");
    await answer(page);
    assert.equal(await page.evaluate(() => sessionStorage.length), 0);
  });
});

test("the tracker's form", async (t) => {
  const { page } = await openSite(t);
  await page.fill("#topic", " ");

  await t.test("gets the draft as it was typed, whatever is in it", async () => {
    for (const draft of [
      { title: "a&labels=x #1 {body} 100% + 日本語", body: "line\n$& 😀 {component}" },
      { title: "xkqj ".repeat(80).trim(), body: "    indented(code)\n\tmore *\n" },
    ]) {
      const { title, body } = Object.fromEntries((await continueWith(page, draft)).searchParams);
      assert.deepEqual({ title, body }, draft);
    }
  });

  await t.test("gets a sure component, and otherwise no such parameter", async () => {
    const sure = await continueWith(page, { title: ORIGINAL_TITLE, body: "" });
    assert.equal(sure.searchParams.get("component"), "sync");
    const unsure = await continueWith(page, { title: GIBBERISH, body: "" });
    assert.deepEqual([...unsure.searchParams.keys()], ["title", "body"]);
  });

  await t.test("gets no title of spaces, and none that would be cut", async () => {
    for (const [title, message] of [
      ["   ", /in a few words/],
      ["語".repeat(700), /too long/],
    ]) {
      await page.fill("#title", title);
      await page.click("[type=submit]");
      assert.match(await page.locator("#title").evaluate((it) => it.validationMessage), message);
      assert.deepEqual(await page.evaluate(() => tabs), []);
    }
  });

  await t.test("opens once for a double click", async () => {
    await ask(page, `${GIBBERISH} zzkq`);
    await page.dblclick("[type=submit]");
    await page.getByText("Opened in a new tab").waitFor();
    assert.equal(await page.evaluate(() => tabs.splice(0).length), 1);
  });

  await t.test(
    "is reached through a sign-in, with the whole of a long body on the clipboard",
    async () => {
      for (const line of ["😀 log line\n", "a b\n", "*".repeat(20), "x".repeat(21)]) {
        const body = line.repeat(700);
        // The browser would type it line by line.
        await page
          .locator("#description")
          .evaluate((it, value) => Object.assign(it, { value }), body);
        await ask(page, `${GIBBERISH} ${line.length}`);
        assert.match(await page.innerText("#notice"), /continuing puts it on your clipboard/);
        await sendPastHold(page);
        const url = await openedTab(page);

        const signIn = `https://github.com/login?return_to=${encodeURIComponent(url.href)}`;
        assert.ok(url.href.length <= 6000 && signIn.length <= 8191, `${signIn.length}`);
        const [start, note] = url.searchParams.get("body").split("\n\n[");
        assert.ok(start.length > 1000 && body.startsWith(start));
        assert.match(note, /on your clipboard/);
        assert.match(await page.innerText("#notice"), /now on your clipboard/);
        assert.equal(await clipboard(page), body);
      }
    },
  );
});

test("a form that takes no body from its address gets it by the clipboard", async (t) => {
  const { page } = await openSite(t, { new_report: "https://tracker.example/new?title={title}" });
  const url = await continueWith(page, { title: GIBBERISH, body: "zzkq" });
  assert.equal(url.searchParams.get("title"), GIBBERISH);
  assert.match(await page.innerText("#notice"), /now on your clipboard/);
  assert.equal(await clipboard(page), "zzkq");
});

test("the site holds a quick submission once, and then opens a real tab", async (t) => {
  const { url } = await host(t, sample, { files: withForm({ new_report: TRACKER }) });
  const page = await open(t, url, { clock: true });
  await page.context().route("https://tracker.example/**", (route) => route.fulfill({ body: "" }));
  await type(page, { title: GIBBERISH, body: DUPLICATE.body.slice(0, 9) });
  await stopClock(page);
  const release = await stallChecks(page);
  await page.fill("#title", ORIGINAL_TITLE);
  await page.press("#title", "Enter");
  await release();
  await page.locator("deja-bug .advice", { hasText: "Not sent yet" }).waitFor();
  assert.equal(page.context().pages().length, 1);

  const [tab] = await Promise.all([
    page.context().waitForEvent("page"),
    page.press("#title", "Enter"),
  ]);
  await tab.waitForURL((url) => url.searchParams.get("title") === ORIGINAL_TITLE);
});

test("the way to the tracker comes with the manifest, however late", async (t) => {
  const { page, files } = await openSite(t, { files: { "manifest.json": unavailable } });
  await page.fill("#title", GIBBERISH);
  await shows(page, "unavailable");
  Object.assign(files, withForm({ new_report: TRACKER }));
  await page.getByRole("button", CONTINUE).click();
  assert.equal((await openedTab(page)).searchParams.get("title"), GIBBERISH);
});

for (const script of ["report-", "dejabug.js"]) {
  const name = siteFiles.find((name) => name.startsWith(script));
  test(`while ${script.match(/\w+/)}.js fails the page links to the tracker, and then it heals`, async (t) => {
    const { page, files } = await openSite(t, { files: { [name]: unavailable } });
    const link = page.getByRole("alert").getByRole("link", { name: /tracker\.example/ });
    assert.equal(await link.getAttribute("href"), "https://tracker.example/new?title=&body=");
    assert.equal(await page.getByText("dejabug serve").count(), 0);
    await page.fill("#title", GIBBERISH);

    delete files[name];
    await link.waitFor({ state: "hidden" });
    await shows(page, "none");
    await page.getByRole("button", CONTINUE).click();
    assert.equal((await openedTab(page)).searchParams.get("title"), GIBBERISH);
  });
}

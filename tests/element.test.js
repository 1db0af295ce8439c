import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { answer, ask, firstError, startBrowser, stopClock } from "./support/browser.js";
import { filesOf, sampleBundle } from "./support/dejabug.js";
import { DUPLICATE, ORIGINAL_TITLE, OTHER } from "./support/drafts.js";
import { host, pageWith } from "./support/host.js";
import { element, form, pagesOf } from "./support/pages.js";

const open = startBrowser();
const sample = sampleBundle();

const openWith = pagesOf(open, sample);

const ELEMENT = element();
const FORM = form();

/** Records the title of every draft that the page sends to a worker, as `window.sent`. */
function recordChecks() {
  window.sent = [];
  const post = Worker.prototype.postMessage;
  Worker.prototype.postMessage = function (message) {
    if (message.name === "check") sent.push(message.args[0].title);
    post.call(this, message);
  };
}

test("only a script of under 10 kB is loaded until a field is focused", async (t) => {
  const { page, requests } = await openWith(t, FORM.replace("</textarea>", "A template$&"));
  await page.focus("#topic");
  await page.waitForLoadState("networkidle");
  assert.deepEqual(
    requests.map(({ name }) => name),
    ["index.html", "dejabug.js"],
  );
  assert.ok(gzipSync(await readFile(join(sample, "dejabug.js"))).length < 10_000);

  await Promise.all([page.waitForEvent("worker"), page.focus("#title")]);
});

test("a prefilled field is checked without being touched", async (t) => {
  const { page } = await openWith(t, `<input id="title" value="${ORIGINAL_TITLE}">${ELEMENT}`);
  assert.equal((await answer(page)).matches[0].title, ORIGINAL_TITLE);
});

test("a contenteditable field that appears later is checked", async (t) => {
  const { page } = await openWith(t, ELEMENT);
  await page.evaluate(() => {
    const field = { id: "title", contentEditable: "true" };
    document.body.append(Object.assign(document.createElement("div"), field));
  });
  assert.equal((await ask(page, ORIGINAL_TITLE)).matches[0].title, ORIGINAL_TITLE);
});

test("a field that appears later with its text is checked without being touched", async (t) => {
  const { page } = await openWith(t, ELEMENT);
  await page.evaluate(
    (value) =>
      document.body.append(Object.assign(document.createElement("input"), { id: "title", value })),
    ORIGINAL_TITLE,
  );
  assert.equal((await answer(page)).matches[0].title, ORIGINAL_TITLE);
});

test("several body fields are one body, whether pasted or filled in by the browser", async (t) => {
  const { page } = await openWith(
    t,
    `${FORM}<form><textarea class="body">elsewhere</textarea></form>`.replace(
      "<deja-bug",
      '<input class="body">$&',
    ),
  );
  await ask(page, "Lost text");
  await page.evaluate(() => {
    const post = Worker.prototype.postMessage;
    Worker.prototype.postMessage = function (message) {
      window.sent = message.args[0];
      post.call(this, message);
    };
    const [first, second] = document.querySelectorAll(".body");
    first.focus();
    document.execCommand("insertText", false, "Pasted");
    // Autofill gives no focus, and in some browsers only a change.
    second.value = "Filled";
    second.dispatchEvent(new Event("change", { bubbles: true }));
  });
  await page.waitForFunction(() => sent.body.endsWith("Filled"));
  assert.equal(await page.evaluate(() => sent.body), "Pasted\nFilled");
});

test("two elements share one download, and each reads its own form", async (t) => {
  const one = '<form><input name="t"><deja-bug title-field="[name=t]"></deja-bug></form>';
  const { page, timesFetched } = await openWith(t, one + one);
  const [first, second] = await page.locator("form").all();

  await first.locator("input").fill(ORIGINAL_TITLE);
  await answer(page);
  assert.equal(await second.locator(".match").count(), 0);
  await second.locator("input").fill(ORIGINAL_TITLE);
  await answer(page);

  assert.equal(await second.locator(".title").first().innerText(), ORIGINAL_TITLE);
  assert.equal(timesFetched((await filesOf(sample)).model), 1);
  assert.equal(page.workers().length, 1);
});

test("the script and the bundle may be on another origin", async (t) => {
  const { url } = await host(t, sample);
  const files = { "index.html": pageWith(FORM, `${url}dejabug.js`) };
  const { page, requests } = await openWith(t, FORM, { files, csp: null });
  assert.equal((await ask(page, ORIGINAL_TITLE)).matches[0].title, ORIGINAL_TITLE);
  assert.equal(requests.length, 1);
});

for (const [what, script, attribute] of [
  ["the bundle", () => "dejabug.js", (url) => `bundle="${url}"`],
  ["the script too", (url) => `${url}dejabug.js`, () => ""],
]) {
  test(`a CSP without blob: allows ${what} on another origin`, async (t) => {
    const { url } = await host(t, sample);
    const { origin } = new URL(url);
    const csp = `default-src 'self' ${origin}; script-src 'self' ${origin} 'wasm-unsafe-eval'; img-src data:`;
    const files = { "index.html": pageWith(form(attribute(url)), script(url)) };
    const { page } = await openWith(t, FORM, { files, csp });
    assert.equal((await ask(page, ORIGINAL_TITLE)).matches[0].title, ORIGINAL_TITLE);
  });
}

test("a selector that does not parse is reported", async (t) => {
  const { page } = await openWith(
    t,
    `<deja-bug title-field="#"></deja-bug>${element('component-field="["')}`,
  );
  assert.match(await firstError(page), /'#' is not a valid selector/);
  assert.match(await page.evaluate(() => errors[1]), /'\[' is not a valid selector/);
});

test("a selector that finds nothing is pointed out once someone types", async (t) => {
  const { page } = await openWith(t, '<input id="title"><deja-bug title-field="title"></deja-bug>');
  const [message] = await Promise.all([page.waitForEvent("console"), page.fill("#title", "x")]);
  assert.match(message.text(), /title-field="title" finds no field/);
});

test("a slow backend gets only the latest draft, and no older answer is shown", async (t) => {
  const inWorker = () => {
    const post = self.postMessage;
    self.gate = Promise.resolve();
    self.postMessage = (message) => self.gate.then(() => post(message));
  };
  const { page } = await openWith(t, FORM, { inWorker });
  await ask(page, "a first draft");
  const [worker] = page.workers();
  await worker.evaluate(() => {
    self.gate = new Promise((resolve) => {
      self.release = resolve;
    });
  });

  await page.evaluate(recordChecks);
  for (const title of [OTHER.title, "skipped", ORIGINAL_TITLE]) await page.fill("#title", title);
  await worker.evaluate(() => self.release());
  await answer(page);

  assert.deepEqual(await page.evaluate(() => sent), [OTHER.title, ORIGINAL_TITLE]);
  const shown = await page.evaluate(() => results.map(({ matches }) => matches[0]?.title));
  assert.deepEqual(shown, [ORIGINAL_TITLE]);
});

test("nothing is checked while an IME is composing", async (t) => {
  const { page } = await openWith(t, FORM, { browser: { clock: true } });
  await ask(page, "sync");
  await stopClock(page);
  await page.evaluate(recordChecks);

  const keyboard = await page.context().newCDPSession(page);
  for (const text of ["ど", "どうき"]) {
    const caret = { selectionStart: text.length, selectionEnd: text.length };
    await keyboard.send("Input.imeSetComposition", { text, ...caret });
    await page.clock.runFor(400);
  }
  await keyboard.send("Input.insertText", { text: "同期" });
  await answer(page);
  assert.deepEqual(await page.evaluate(() => sent), ["sync同期"]);
});

test("the reporter's own topic is kept until the form is reset", async (t) => {
  const { page } = await openWith(t, FORM);
  await ask(page, DUPLICATE.title);
  await page.fill("#topic", "mine");
  await ask(page, ORIGINAL_TITLE);
  assert.equal(await page.inputValue("#topic"), "mine");

  await page.click("[type=reset]");
  assert.deepEqual((await answer(page)).matches, []);
  assert.equal(await page.locator("deja-bug .match").count(), 0);
  assert.equal(await page.inputValue("#topic"), "");

  const { topic_name } = await ask(page, ORIGINAL_TITLE);
  assert.equal(await page.inputValue("#topic"), topic_name);
});

test("a list takes the topic only if an option fits, and never over a choice", async (t) => {
  const list = '<select id="topic"><option>unsorted<option>elsewhere</select>';
  const { page } = await openWith(t, `<input id="title">${ELEMENT}${list}`);
  const retype = async () => {
    await ask(page, "");
    return ask(page, ORIGINAL_TITLE);
  };

  const { topic_name } = await ask(page, ORIGINAL_TITLE);
  assert.equal(await page.inputValue("#topic"), "unsorted");

  const word = topic_name.split(",")[0].toUpperCase();
  await page.locator("#topic").evaluate((list, word) => list.add(new Option(word, "fits")), word);
  await retype();
  assert.equal(await page.inputValue("#topic"), "fits");

  await page.selectOption("#topic", "unsorted");
  await retype();
  assert.equal(await page.inputValue("#topic"), "unsorted");
});

test("a list of components takes the tracker's own, and gives it back for a draft that says nothing", async (t) => {
  const options = ["Choose one", "Export", "Sync"].map((name) => `<option>${name}`).join("");
  const hint = element('component-field="#component"');
  const { page } = await openWith(
    t,
    `<input id="title">${hint}<select id="component">${options}</select>`,
  );

  const { component, components } = await ask(page, ORIGINAL_TITLE);
  assert.deepEqual([component, components.length], ["sync", 3]);
  assert.equal(await page.inputValue("#component"), "Sync");

  await ask(page, "it doesn't work");
  assert.equal(await page.inputValue("#component"), "Choose one");
});

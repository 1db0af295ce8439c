// What a form sends, and when `hold-submit` stops it.

import assert from "node:assert/strict";
import { test } from "node:test";
import { answer, ask, stallChecks, startBrowser, stopClock } from "./support/browser.js";
import { filesOf, sampleBundle } from "./support/dejabug.js";
import { FIXED, GIBBERISH, ORIGINAL_TITLE } from "./support/drafts.js";
import { sampleWithHistory } from "./support/history.js";
import { heldBack } from "./support/host.js";
import { pagesOf, recordSubmissions, sendingForm } from "./support/pages.js";

const open = startBrowser();
const QUIET_TITLE = "sync is slow";

/** The page's clock stands still, so a warning is seen and a wait ends only as a test says. */
async function openForm(t, attributes, { bundle = sampleBundle(), files } = {}) {
  const browser = { clock: true };
  const { page } = await pagesOf(open, bundle)(t, sendingForm(attributes), { browser, files });
  await page.evaluate(recordSubmissions);
  await stopClock(page);
  return {
    page,
    enter: () => page.press("#title", "Enter"),
    /** The holds and the submissions since the last call. */
    outcome: () => page.evaluate(() => [holds.splice(0).length, sent.splice(0)]),
    counts: () => page.evaluate(() => [holds.splice(0).length, sent.splice(0).length]),
    async newReport(title) {
      await page.evaluate(() => {
        document.querySelector("#title").form.reset();
        scrollTo(0, 0);
      });
      await page.clock.runFor(1);
      return ask(page, title);
    },
  };
}

test("without hold-submit", async (t) => {
  const { page, enter, outcome, counts } = await openForm(t, "");

  await t.test("a warning does not hold a submission", async () => {
    assert.equal((await ask(page, ORIGINAL_TITLE)).warn, true);
    await enter();
    assert.deepEqual(await counts(), [0, 1]);
  });

  await t.test(
    "a quick submission neither waits nor sends the earlier draft's values",
    async () => {
      const release = await stallChecks(page);
      await page.fill("#title", FIXED.title);
      const bare = { title: FIXED.title, topic: "", component: "", ids: "" };
      // As `form.submit()` reads them, without a submit event.
      const entries = (form) => Object.fromEntries(new FormData(form));
      assert.deepEqual(await page.locator("form").evaluate(entries), bare);
      await enter();
      assert.deepEqual(await outcome(), [0, [bare]]);
      assert.equal(await page.inputValue("#topic"), "");
      await release();
    },
  );
});

test("with hold-submit", async (t) => {
  const { page, enter, outcome, counts, newReport } = await openForm(t, "hold-submit");
  const addButton = (html) =>
    page.locator("#send").evaluate((send, html) => send.insertAdjacentHTML("afterend", html), html);
  const see = async () => {
    await page.locator("deja-bug").evaluate(async (hint) => {
      hint.scrollIntoView();
      await new Promise((resolve) => new IntersectionObserver(resolve).observe(hint));
    });
    await page.clock.runFor(2000);
  };

  await t.test("an unseen warning holds once, says so, and fires an event", async () => {
    await newReport(GIBBERISH);
    await enter();
    assert.deepEqual(await counts(), [0, 1]);
    await ask(page, ORIGINAL_TITLE);
    await page.clock.runFor(5000);
    await enter();
    assert.equal(await page.evaluate(() => holds[0].matches[0].title), ORIGINAL_TITLE);
    assert.deepEqual(await counts(), [1, 0]);
    assert.match(await page.innerText("deja-bug .advice"), /^Not sent yet.*send it again/);
    await enter();
    assert.deepEqual(await counts(), [0, 1]);
    assert.match(await page.innerText("deja-bug .advice"), /still open/);
  });

  await t.test("a seen warning does not hold, and does not excuse another", async () => {
    await newReport(ORIGINAL_TITLE);
    await see();
    await enter();
    assert.deepEqual(await counts(), [0, 1]);
    await ask(page, FIXED.title);
    await enter();
    assert.deepEqual(await counts(), [1, 0]);
  });

  await t.test("a quick Enter is judged by its own draft", async () => {
    await newReport(FIXED.title);
    let release = await stallChecks(page);
    await page.fill("#title", QUIET_TITLE);
    await enter();
    assert.deepEqual(await counts(), [0, 0]);
    await release();
    const { matches, shown, topic_name: topic, component } = await answer(page);
    const ids = matches.slice(0, shown).map(({ id }) => id);
    const report = { title: QUIET_TITLE, topic, component, ids: ids.join(", ") };
    assert.deepEqual(await outcome(), [0, [report]]);

    release = await stallChecks(page);
    await page.fill("#title", ORIGINAL_TITLE);
    await enter();
    await release();
    await answer(page);
    assert.deepEqual(await counts(), [1, 0]);
  });

  await t.test(
    "a submission waits under a second for a check, and a second one not at all",
    async () => {
      await newReport(FIXED.title);
      const release = await stallChecks(page);
      await page.fill("#title", ORIGINAL_TITLE);
      await enter();
      await page.clock.runFor(999);
      const bare = { title: ORIGINAL_TITLE, topic: "", component: "", ids: "" };
      assert.deepEqual(await outcome(), [0, [bare]]);

      await enter();
      await enter();
      assert.deepEqual(await counts(), [0, 1]);
      await release();
      await answer(page);
      await page.clock.runFor(5000);
      assert.deepEqual(await counts(), [0, 0]);
    },
  );

  await t.test("a double click, or Enter kept down, is one submission", async () => {
    // Or the hold would scroll it from under the pointer.
    await page
      .locator("#send")
      .evaluate(({ style }) => Object.assign(style, { position: "fixed", right: 0 }));
    for (const gesture of [
      () => page.dblclick("#send"),
      async () => {
        for (const _ of Array(3)) await page.keyboard.down("Enter");
        await page.keyboard.up("Enter");
      },
    ]) {
      await newReport(ORIGINAL_TITLE);
      await gesture();
      assert.deepEqual(await counts(), [1, 0]);
      await page.click("#send");
      assert.deepEqual(await counts(), [0, 1]);
    }
  });

  await t.test("a Preview button is not held, and does not use up the hold", async () => {
    await addButton(
      '<button name="action" value="preview" id="first" type="submit">Vorschau</button>',
    );
    await newReport(ORIGINAL_TITLE);
    await page.click("#first");
    assert.deepEqual(await counts(), [0, 1]);
    await page.click("#send");
    assert.deepEqual(await counts(), [1, 0]);
  });

  await t.test("a button that disables itself can be pressed again", async () => {
    for (const type of ["submit", "button"]) {
      await addButton(`<button type="${type}" id="${type}">Send</button>`);
      await page.locator(`#${type}`).evaluate((button) => {
        button.onclick = () => {
          button.disabled = true;
          button.form.requestSubmit();
        };
      });
      await newReport(ORIGINAL_TITLE);
      await page.click(`#${type}`);
      await page.clock.runFor(1);
      assert.deepEqual([await counts(), await page.isEnabled(`#${type}`)], [[1, 0], true]);
      await page.click(`#${type}`);
      assert.deepEqual(await counts(), [0, 1]);
    }
  });

  await t.test("a button whose handler submits without an event is held too", async () => {
    await addButton('<button id="direct" type="submit">Send</button>');
    await page.locator("#direct").evaluate((button) => {
      button.onclick = () => {
        button.disabled = true;
        button.form.submit();
      };
    });
    await newReport(ORIGINAL_TITLE);
    await page.click("#direct");
    assert.deepEqual([await counts(), await page.isEnabled("#direct")], [[1, 0], true]);
  });

  await t.test("a button that keeps itself from submitting does its work", async () => {
    await addButton('<button id="bold">Bold</button>');
    await page.locator("#bold").evaluate((button) => {
      button.onclick = (event) => {
        event.preventDefault();
        button.textContent = "Done";
      };
    });
    await newReport(ORIGINAL_TITLE);
    await page.click("#bold");
    assert.deepEqual([await counts(), await page.innerText("#bold")], [[0, 0], "Done"]);
  });

  await t.test("a selector names the buttons that are held", async () => {
    await addButton('<button id="later">Save for later</button>');
    await page.locator("deja-bug").evaluate((hint) => hint.setAttribute("hold-buttons", "#send"));
    await newReport(ORIGINAL_TITLE);
    await page.click("#later");
    assert.deepEqual(await counts(), [0, 1]);
    await page.click("#send");
    assert.deepEqual(await counts(), [1, 0]);
  });
  assert.deepEqual(await page.pageErrors(), []);
});

test("the next segment leaves the message that says why nothing was sent", async (t) => {
  const bundle = await sampleWithHistory(t, 1000);
  const oldest = heldBack();
  const files = { [(await filesOf(bundle)).segments[1]]: oldest };
  const { page, enter } = await openForm(t, "hold-submit", { bundle, files });
  await ask(page, ORIGINAL_TITLE, { complete: false });
  await enter();
  oldest.release();
  await answer(page);
  assert.match(await page.innerText("deja-bug .advice"), /send it again/);
});

// Random typing, clearing, navigation, failed requests and deploys. SEED=N repeats or varies a run.

import assert from "node:assert/strict";
import { test } from "node:test";
import { shows, stallChecks, startBrowser } from "./support/browser.js";
import { filesOf } from "./support/dejabug.js";
import { FIXED, GIBBERISH, ORIGINAL_TITLE } from "./support/drafts.js";
import { ADDED, nextVersion, OLDEST, sampleWithHistory } from "./support/history.js";
import { host, pageWith } from "./support/host.js";
import { recordSubmissions, sendingForm } from "./support/pages.js";

const open = startBrowser();

const SEED = Number(process.env.SEED ?? 1);
const ROUNDS = 10;
const STEPS = 25;
const FORM = sendingForm("hold-submit");
/** In every version, so no all-clear is ever true of them. */
const KNOWN = [ORIGINAL_TITLE, OLDEST.title];
const TITLES = [...KNOWN, OLDEST.title, FIXED.title, ADDED.title, GIBBERISH, "sync is slow"];
const FAILURES = [/^$/, /^manifest/, /^worker/, /^(model|cpu)/, /^ledger/, /^(?!index|dejabug)/];

/** Park and Miller's generator. Gives a function that picks from a list. */
function picker(seed) {
  let state = seed;
  return (list) => {
    state = (state * 48_271) % 2_147_483_647;
    return list[Math.floor((state / 2_147_483_647) * list.length)];
  };
}

/** Runs in the page. Notes each answer's draft, and puts in `faults` whatever is shown or sent amiss. */
function audit(known) {
  const answers = [];
  window.faults = [];
  window.states = new Set();
  for (const { prototype } of [Worker, MessagePort]) {
    const asked = new Map();
    const post = prototype.postMessage;
    prototype.postMessage = function (message) {
      if (message?.name === "check") asked.set(message.id, message.args[0].title);
      post.call(this, message);
    };
    const { set } = Object.getOwnPropertyDescriptor(prototype, "onmessage");
    Object.defineProperty(prototype, "onmessage", {
      set(receive) {
        set.call(this, (event) => {
          const { id, value } = event.data ?? {};
          if (value) answers.push({ ...value, title: asked.get(id) });
          receive(event);
        });
      },
    });
  }
  const title = () => document.querySelector("#title").value.trim();
  const answersTo = (title) => answers.filter((answer) => answer.title === title);
  const shownIn = ({ matches, shown }) => matches.slice(0, shown);

  window.auditPanel = () => {
    const panel = document.querySelector("deja-bug")?.shadowRoot?.querySelector(".panel");
    // The element cannot know of a script's change before its next look.
    if (!panel || window.isUnheard || panel.matches(".pending")) return;
    states.add(panel.classList[1]);
    if (panel.matches(".idle, .busy, .unavailable")) return;
    const rows = [...panel.querySelectorAll(".title")].map((row) => row.textContent).join();
    const answer = answersTo(title()).findLast(
      (answer) =>
        shownIn(answer)
          .map((match) => match.title)
          .join() === rows,
    );
    if (!answer) faults.push(`"${rows}" is shown for "${title()}"`);
    else if (panel.matches(".none") && (!answer.complete || known.includes(title())))
      faults.push(`an all-clear for "${title()}"`);
  };
  addEventListener("dejabug:result", auditPanel);
  addEventListener("submit", ({ target }) => {
    const { ids, topic, component } = Object.fromEntries(new FormData(target));
    const isOwn = (answer) =>
      shownIn(answer)
        .map(({ id }) => id)
        .join(", ") === ids &&
      ["", answer.topic_name].includes(topic) &&
      ["", answer.component].includes(component);
    if ((ids || topic || component) && !answersTo(title()).some(isOwn))
      faults.push(`"${ids}", "${topic}" and "${component}" are sent with "${title()}"`);
  });
}

test(`the element stays truthful and recovers, from seed ${SEED}`, async (t) => {
  const pick = picker(SEED * 7919);
  const first = await sampleWithHistory(t, 1000);
  const versions = [first, await nextVersion(t, first, FIXED)];
  const oldest = new RegExp((await filesOf(first)).segments[1]);
  let failing = FAILURES[0];
  const site = await host(t, first, {
    files: {
      "index.html": pageWith(FORM),
      "*": (bytes, name) => (failing.test(name) ? 503 : bytes),
    },
    // Or no file would be asked for twice, and none could fail.
    headers: { "Cache-Control": "no-store" },
  });
  const page = await open(t, "about:blank", { clock: true });
  await page.addInitScript(audit, KNOWN);
  await page.addInitScript(recordSubmissions);
  await page.goto(site.url);

  const log = [];
  const states = new Set();
  let release;
  const look = async () => {
    const [faults, seen] = await page.evaluate(() => {
      auditPanel();
      return [faults, [...states]];
    });
    assert.deepEqual([faults, await page.pageErrors()], [[], []], log.slice(-STEPS).join(", "));
    for (const state of seen) states.add(state);
  };
  const unheard = async (change, value, andThen) => {
    await page.evaluate(`window.isUnheard = true; (${change})(${JSON.stringify(value)})`);
    await andThen?.();
    await page.clock.runFor(300);
    await page.evaluate(() => delete window.isUnheard);
  };
  const setTitle = (title) => {
    document.querySelector("#title").value = title;
  };
  const submit = async () => {
    const enter = async () => {
      await page.press("#title", "Enter");
      return page.evaluate(() => sent.splice(0).length);
    };
    assert.ok((await enter()) || (await enter()), `a second submission is blocked: ${log}`);
  };
  const unstall = async () => {
    await release?.();
    release = undefined;
  };

  const actions = {
    paste: () => page.fill("#title", pick(TITLES)),
    pasteAndSend: () => page.fill("#title", pick(TITLES)).then(submit),
    pasteAndRead: async () => {
      await unstall();
      await page.fill("#title", pick(TITLES));
      await page.locator("deja-bug .panel:not(.pending, .busy)").waitFor();
    },
    type: () => page.locator("#title").pressSequentially(pick([" again", "s", " "])),
    erase: () => page.fill("#title", ""),
    script: () => unheard(setTitle, pick(["", ...TITLES])),
    scriptAndSend: () => unheard(setTitle, pick(TITLES), submit),
    reset: () => unheard(() => document.querySelector("form").reset()),
    submit,
    // As a router does, with the values kept.
    route: () => page.locator("form").evaluate((form) => form.replaceWith(form.cloneNode(true))),
    stall: async () => {
      if (release) await unstall();
      else release = await stallChecks(page);
    },
    fail: () => {
      failing = pick([...FAILURES, oldest]);
    },
    deploy: () => {
      site.bundle = pick(versions);
    },
    wait: () => page.clock.fastForward(pick([600, 2000, 180_000])),
  };

  for (let round = 0; round < ROUNDS; round++) {
    // Every other round is a visit that begins with a failure.
    if (round % 2 === 0) {
      failing = round % 4 === 0 ? oldest : pick(FAILURES.slice(1));
      await page.reload();
    }
    for (let step = 0; step < STEPS; step++) {
      log.push(pick(Object.keys(actions)));
      await actions[log.at(-1)]();
      await look();
    }

    failing = FAILURES[0];
    await unstall();
    const newest = site.bundle === first ? FIXED.title : ADDED.title;
    for (const title of [newest, OLDEST.title]) {
      await page.fill("#title", title);
      const isFound = page.locator("deja-bug .warning:not(.pending) .title", { hasText: title });
      for (let minutes = 0; !(await isFound.first().isVisible()); minutes++) {
        assert.ok(minutes < 200, `it does not recover: ${log.slice(-STEPS)}`);
        await page.clock.fastForward("01:00");
        await page.waitForTimeout(100);
      }
    }
    await page.fill("#title", GIBBERISH);
    await shows(page, "none");
    await look();
  }
  t.diagnostic(`states: ${[...states].sort()}`);
  assert.ok(["partial", "unavailable", "warning", "none"].every((state) => states.has(state)));
});

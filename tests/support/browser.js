import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { after, before } from "node:test";
import { chromium } from "playwright-core";

// Only a bound on a hang: the software adapter compiles shaders slowly on a busy machine.
const PATIENCE_MS = 180_000;

/** The browser that a variable names, or else the first of these programs on the PATH. */
export function findBrowser(variable, names) {
  const onPath = process.env.PATH.split(delimiter).flatMap((folder) =>
    names.map((name) => join(folder, name)),
  );
  const path = process.env[variable] ?? onPath.find((candidate) => existsSync(candidate));
  if (!path) throw new Error(`no ${names[0]} on the PATH; install it, or set ${variable}`);
  return path;
}

/**
 * Starts one browser for the test file. Gives a function that opens a URL in a new profile, which with
 * `clock` has one that the test can put forward.
 */
export function startBrowser() {
  let browser;
  before(async () => {
    browser = await chromium.launch({
      executablePath: findBrowser("CHROMIUM", ["chromium", "chromium-browser"]),
      // The software adapter is named, so that a machine with a GPU runs the same tests.
      args: ["--enable-unsafe-webgpu", "--use-webgpu-adapter=swiftshader"],
    });
  });
  after(() => browser?.close());

  return async function open(t, url, { clock, ...options } = {}) {
    const context = await browser.newContext(options);
    t.after(() => context.close());
    context.setDefaultTimeout(PATIENCE_MS);
    await context.addInitScript(recordEvents);
    if (clock) await context.clock.install();
    const page = await context.newPage();
    page.on("console", (message) => {
      if (["warning", "error"].includes(message.type())) t.diagnostic(message.text());
    });
    await page.goto(url);
    return page;
  };
}

export function recordEvents() {
  window.results = [];
  window.errors = [];
  window.holds = [];
  addEventListener("dejabug:hold", ({ detail }) => holds.push(detail));
  addEventListener("dejabug:result", ({ detail }) => results.push(detail));
  addEventListener("dejabug:error", ({ detail }) => errors.push(detail.message));
  // Cleared before the element sees the edit, so these are answers to the draft as it stands.
  for (const type of ["input", "reset"]) {
    addEventListener(type, ({ isTrusted }) => isTrusted && results.splice(0), { capture: true });
  }
}

/** The element's answer to what was last typed. Throws if the element reports an error. */
export async function answer(page, { complete = true } = {}) {
  const outcome = await page.waitForFunction(
    (complete) => errors[0] ?? results.findLast((result) => result.complete === complete),
    complete,
  );
  const value = await outcome.jsonValue();
  if (typeof value === "string") throw new Error(`dejabug:error: ${value}`);
  return value;
}

export async function ask(page, title, options) {
  await page.fill("#title", title);
  return answer(page, options);
}

/** Waits until the panel is in a state, such as "warning", for the draft as it stands. */
export function shows(page, state) {
  return page.locator(`deja-bug .panel.${state}:not(.pending)`).waitFor();
}

export function hasValue(page, selector, value) {
  return page.waitForFunction(
    ([selector, value]) => document.querySelector(selector)?.value === value,
    [selector, value],
  );
}

/** From now on the page's timers run only as the test says. */
export async function stopClock(page) {
  await page.clock.pauseAt((await page.evaluate(() => Date.now())) + 30_000);
}

/** Keeps the page's checks from its worker, until the function that it gives is called. */
export async function stallChecks(page) {
  await page.evaluate(() => {
    const post = Worker.prototype.postMessage;
    const stalled = [];
    Worker.prototype.postMessage = function (message) {
      stalled.push(() => post.call(this, message));
    };
    window.releaseChecks = () => {
      Worker.prototype.postMessage = post;
      for (const send of stalled.splice(0)) send();
    };
  });
  return () => page.evaluate(() => releaseChecks());
}

/** Sends the site's form, a second time if the first is held. */
export async function sendPastHold(page) {
  await page.press("[type=submit]", "Enter");
  if (await page.evaluate(() => holds.splice(0).length)) await page.press("[type=submit]", "Enter");
}

export async function firstError(page) {
  return (await page.waitForFunction(() => errors[0])).jsonValue();
}

/** Calls `load()` in the page, and keeps the outcome as `window.detector`. */
export function loadDetector(page, backend) {
  return page.evaluate(async (backend) => {
    const { load } = await import(new URL("dejabug.js", location.href).href);
    window.detector = await load(".", { backend });
  }, backend);
}

export function checkInPage(page, draft) {
  return page.evaluate((draft) => detector.check(draft), draft);
}

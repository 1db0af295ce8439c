import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { violations } from "./support/axe.js";
import { answer, ask, startBrowser } from "./support/browser.js";
import { inRepository, sampleBundle, sampleReports } from "./support/dejabug.js";
import { DUPLICATE, GIBBERISH, ORIGINAL_TITLE } from "./support/drafts.js";
import { host, withForm } from "./support/host.js";

const open = startBrowser();
const sample = sampleBundle();

test("the demo's drafts give a warning, a fixed report and none, with the time taken", async (t) => {
  const examples = JSON.parse(await readFile(inRepository("crates/cli/sample/drafts.json")));
  const page = await open(t, (await host(t, sample, { files: withForm({ examples }) })).url);
  const outcomes = [];
  for (const { title } of examples) {
    await page.evaluate(() => results.splice(0));
    await page.getByRole("button", { name: title }).click();
    const { warn, matches } = await answer(page);
    outcomes.push(warn && matches[0].status);
  }
  assert.deepEqual(outcomes, ["open", "fixed", false]);
  assert.match(await page.innerText("#backend"), /^Checked on the CPU in [\d.]+ ms$/);
});

test("Topics maps every report, and leads from a topic to why its duplicates match", async (t) => {
  const { url } = await host(t, sample);
  const page = await open(t, `${url}topics.html`);
  const count = (await sampleReports()).length;
  await page.getByText(`${count} reports in 8 topics`).waitFor();
  const sizes = (await page.locator("summary .size").allInnerTexts()).map((text) =>
    Number.parseInt(text, 10),
  );
  assert.equal(
    sizes.reduce((sum, size) => sum + size),
    count,
  );

  const { x, y, width, height } = await page.locator("#names bdi").first().boundingBox();
  await page.mouse.move(x + width / 2, y + height / 2);
  await page.locator("#tip", { hasText: /^#\d+ \w/ }).waitFor();
  await page.mouse.click(x + width / 2, y + height / 2);
  const link = page.locator("details").first().locator(".duplicated > a").first();
  const title = await link.innerText();
  await link.click();
  await page.locator(".self", { hasText: title }).first().waitFor();
});

test("Why draws both attentions over any two reports or titles", async (t) => {
  const { url } = await host(t, sample);
  const page = await open(t, `${url}why.html#first=262`);
  await page.getByText("Two reports side by side").waitFor();
  const weights = (selector) =>
    page
      .locator(selector)
      .first()
      .locator("span")
      .evaluateAll((words) => words.map((it) => [it.textContent, Number.parseInt(it.title, 10)]));
  const strongest = async (other) => {
    await page.fill("#second", other);
    await page.locator(".self", { hasText: other }).last().waitFor();
    return (await weights(".conditional")).sort((a, b) => b[1] - a[1])[0][0];
  };

  const words = await weights(".self");
  assert.equal(words.map(([word]) => word).join(" "), ORIGINAL_TITLE);
  assert.ok(Math.abs(words.reduce((sum, [, percent]) => sum + percent, 0) - 100) < 5);
  assert.equal(await strongest("<i>offline</i> banner"), "offline");
  assert.equal(await strongest("Template overwritten"), "overwritten");
  assert.equal(await page.locator("main i").count(), 0);
});

test("on a phone a warning shows by the title, and Enter there leads on to the description", async (t) => {
  const page = await open(t, (await host(t, sample)).url, {
    viewport: { width: 360, height: 400 },
  });
  await ask(page, ORIGINAL_TITLE);
  assert.ok((await page.getByRole("link", { name: /already be reported/ }).boundingBox()).y < 380);
  await page.press("#title", "Enter");
  assert.equal(await page.evaluate(() => document.activeElement.id), "description");
});

test("the warning by the title keeps clear of the next label, and moves nothing", async (t) => {
  const page = await open(t, (await host(t, sample)).url);
  const box = (selector) => page.locator(selector).boundingBox();
  for (const [width, fontSize] of [
    [320, "100%"],
    [375, "100%"],
    [375, "200%"],
  ]) {
    await page.setViewportSize({ width, height: 700 });
    await page.evaluate(
      (size) => document.documentElement.style.setProperty("font-size", size),
      fontSize,
    );
    await ask(page, GIBBERISH);
    const distance = async () => (await box("[for=description]")).y - (await box("#title")).y;
    const before = await distance();
    await ask(page, ORIGINAL_TITLE);
    const [cue, label] = [await box("#cue a"), await box("[for=description]")];
    assert.ok(cue.y + cue.height <= label.y, `${width} px at ${fontSize}`);
    assert.equal(await distance(), before);
  }
});

test("a page that was opened from disk says that it needs a server", async (t) => {
  const page = await open(t, `${pathToFileURL(sample)}/topics.html`);
  await page.getByText("need a web server").waitFor();
});

test("a page that cannot load the reports says why, until it can", async (t) => {
  const { url, files } = await host(t, sample, { files: { "manifest.json": () => null } });
  const page = await open(t, `${url}topics.html`);
  await page.getByText(/could not be loaded: .*HTTP 404/).waitFor();
  delete files["manifest.json"];
  await page.getByText(/reports in 8 topics/).waitFor();
});

for (const colorScheme of ["light", "dark"]) {
  test(`axe finds nothing on any page, which fits a phone and loads only its own files, in ${colorScheme}`, async (t) => {
    const { url } = await host(t, sample);
    const page = await open(t, url, { colorScheme, viewport: { width: 340, height: 700 } });
    const complaints = [];
    page.on("console", (message) => message.type() === "error" && complaints.push(message.text()));
    for (const [name, settle] of [
      ["Report", () => ask(page, DUPLICATE.title)],
      ["Topics", () => page.locator("summary").first().click()],
      ["Why", () => page.getByText("rates them").waitFor()],
    ]) {
      await page.getByRole("link", { name, exact: true }).click();
      await settle();
      assert.deepEqual(await violations(page), [], name);
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 340, name);
    }
    assert.deepEqual(complaints, []);
  });
}

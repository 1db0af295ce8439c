import assert from "node:assert/strict";
import { test } from "node:test";
import {
  answer,
  ask,
  checkInPage,
  loadDetector,
  sendPastHold,
  startBrowser,
} from "./support/browser.js";
import { sampleBundle, sampleReports, serve } from "./support/dejabug.js";
import { DUPLICATE, ORIGINAL_TITLE } from "./support/drafts.js";
import { host } from "./support/host.js";

const open = startBrowser();
const sample = sampleBundle();

for (const [backend, label] of [
  ["cpu", "Checked on the CPU"],
  ["webgpu", "Checked on WebGPU"],
]) {
  test(`a reworded duplicate brings a warning and a topic, on ${backend}`, async (t) => {
    const page = await open(t, `${await serve(t, sample)}?backend=${backend}`);
    await page.getByLabel("Title").pressSequentially(DUPLICATE.title);
    await page.getByLabel("Description").fill(DUPLICATE.body);
    const result = await answer(page);

    assert.equal(result.backend, backend);
    assert.equal(await page.innerText("#backend"), label);
    assert.equal(result.warn, true);
    assert.equal(await page.innerText("deja-bug .heading"), "This may already be reported");
    assert.match(await page.innerText("deja-bug .advice"), /still open/);

    const titles = await page.locator("deja-bug .title").allInnerTexts();
    assert.equal(titles[0], ORIGINAL_TITLE);
    assert.equal(titles.length, result.shown);
    assert.match(
      await page.locator("deja-bug .facts").first().innerText(),
      /^Open\s+#\d+\s+.+\s+reported \d+ times$/,
    );

    assert.ok(result.topic_name);
    assert.equal(await page.innerText("deja-bug .topic-name"), result.topic_name);
    assert.equal(await page.inputValue("#topic"), result.topic_name);
  });
}

test("results are announced, and neither take the focus nor move the button", async (t) => {
  const { url } = await host(t, sample);
  // Narrow, so that the element stands above the button.
  const page = await open(t, url, { viewport: { width: 390, height: 1400 } });
  const button = page.getByRole("button", { name: "Copy report" });
  const before = await button.boundingBox();

  await ask(page, ORIGINAL_TITLE);
  await page.locator("deja-bug").getByRole("status").getByText(ORIGINAL_TITLE).waitFor();

  assert.deepEqual(await button.boundingBox(), before);
  assert.equal(await page.evaluate(() => document.activeElement.id), "title");
});

test("a report can be copied in spite of a warning", async (t) => {
  const { url } = await host(t, sample);
  const page = await open(t, url, { permissions: ["clipboard-read", "clipboard-write"] });
  await page.fill("#description", DUPLICATE.body);
  const { warn, topic_name } = await ask(page, DUPLICATE.title);
  assert.equal(warn, true);

  await sendPastHold(page);
  await page.getByText("Copied.").waitFor();
  assert.equal(
    await page.evaluate(() => navigator.clipboard.readText()),
    `${DUPLICATE.title}\n\n${DUPLICATE.body}\n\nTopic: ${topic_name}`,
  );
});

test("the element gives a draft its time", async (t) => {
  const { title, created } = (await sampleReports()).at(-1);
  const page = await open(t, (await host(t, sample)).url);
  const now = new Date(Date.parse(created) + 60_000);
  await page.clock.setFixedTime(now);
  const draft = { title: `${title} again` };
  const chance = ({ matches }) => matches[0].probability;
  const typed = chance(await ask(page, draft.title));

  await loadDetector(page, "cpu");
  const at = async (time) =>
    chance(await checkInPage(page, { ...draft, created: time.toISOString() }));
  assert.equal(typed, await at(now));
  assert.notEqual(typed, await at(new Date(+now + 86_400_000)));
});

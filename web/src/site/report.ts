// The bundle's own report form. It has no server, so a report leaves by the tracker's form or by the
// clipboard.

import { readManifest } from "../download";
import { type Draft, isBackendChoice } from "../types";
import { button, FOLDER, find } from "./page";
import { trackerForm } from "./tracker-form";

const form = find<HTMLFormElement>("form");
const [title, description, topic] = ["#title", "#description", "#topic"].map((id) =>
  find<HTMLInputElement>(id),
) as [HTMLInputElement, HTMLInputElement, HTMLInputElement];
const notice = find("#notice");
let newReport: string | undefined;
let isDemo = false;
let hasAnswered = false;
let typedAt = 0;

const backend = new URLSearchParams(location.search).get("backend");
if (isBackendChoice(backend)) find("deja-bug").setAttribute("backend", backend);

// If the manifest cannot be had, the element says so, and the report can still be copied.
readManifest(FOLDER)
  .then(({ form: { new_report, examples } }) => {
    if (new_report && /^https?:\/\//i.test(new_report)) leadTo(new_report);
    isDemo = examples.length > 0;
    find("#examples").hidden = !isDemo;
    find("#examples").append(
      ...examples.map((draft) => button(draft.title, () => fillWith(draft))),
    );
  })
  .catch(() => {});

form.addEventListener("input", ({ target }) => {
  if (target !== topic) typedAt = performance.now();
  notice.replaceChildren();
});
title.addEventListener("keydown", (event) => {
  // Enter after the title means "next" while there is no description.
  if (event.key !== "Enter" || event.isComposing || description.value) return;
  event.preventDefault();
  description.focus();
});
form.addEventListener("reset", () => notice.replaceChildren());

form.addEventListener("dejabug:result", ({ detail }) => {
  const time = isDemo && typedAt ? ` in ${(performance.now() - typedAt).toFixed(1)} ms` : "";
  const done = time && !hasAnswered ? "Loaded and checked" : "Checked";
  hasAnswered = true;
  find("#cue a").hidden = !detail.warn;
  find("#backend").textContent =
    `${done} on ${detail.backend === "webgpu" ? "WebGPU" : "the CPU"}${time}`;
  typedAt = 0;
});

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  const topicLine = topic.value.trim() && `Topic: ${topic.value.trim()}`;
  const body = [description.value.trim(), topicLine].filter(Boolean).join("\n\n");
  if (newReport) return continueAt(newReport, body);
  notice.textContent = (await copy([title.value.trim(), body].filter(Boolean).join("\n\n")))
    ? "Copied. Paste it into the tracker."
    : "Copying is not allowed here. Select the text instead.";
});

function leadTo(template: string): void {
  const { hostname } = new URL(template);
  newReport = template;
  find("[type=submit]").textContent = `Continue on ${hostname}`;
  find("#privacy").textContent =
    "dejabug looks for duplicates in this page. Your draft is sent only when you continue.";
}

/** In a new tab, so that the draft is still here if the tracker loses it. */
async function continueAt(template: string, body: string): Promise<void> {
  const address = (note: string) => trackerForm(template, title.value.trim(), body, note);
  let note = "";
  if (address("") !== address("cut")) {
    note = (await copy(body))
      ? "[Too long for a link. The whole description is on your clipboard: paste it in place of this.]"
      : "[Too long for a link. Copy the whole description from the page that you came from.]";
  }
  open(address(note), "_blank", "noopener");
  notice.textContent = note ? "Opened with the start of your description." : "Opened in a new tab.";
}

async function copy(text: string): Promise<boolean> {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    return false;
  }
}

function fillWith(draft: Draft): void {
  title.value = draft.title;
  description.value = draft.body ?? "";
  title.focus();
  title.dispatchEvent(new Event("input", { bubbles: true }));
}

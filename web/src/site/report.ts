// The bundle's own report page.

import { readManifest } from "../files";
import { keepTrying } from "../retry";
import { isBackendChoice } from "../types";
import { keepDraft, replaceDraft } from "./kept-draft";
import { button, FOLDER, find } from "./page";
import { description, form, onEdit, title } from "./report-form";
import { leadTo, sendOnSubmit } from "./sending";
import { trackerOf } from "./tracker-form";

let isDemo = false;
let hasAnswered = false;
let typedAt = 0;

const backend = new URLSearchParams(location.search).get("backend");
if (isBackendChoice(backend)) find("deja-bug").setAttribute("backend", backend);

sendOnSubmit();
keepDraft();

// Until the manifest comes, the report can still be copied.
const hurry = keepTrying(async () => {
  const manifest = await readManifest(FOLDER);
  const tracker = trackerOf(manifest);
  if (tracker) leadTo(tracker);
  const { examples } = manifest.form;
  isDemo = examples.length > 0;
  find("#examples").hidden = !isDemo;
  find("#examples").append(
    ...examples.map(({ title, body = "" }) => button(title, () => replaceDraft(title, body))),
  );
});

onEdit(() => {
  typedAt = performance.now();
  hurry();
});
title.addEventListener("keydown", (event) => {
  // Enter after the title means "next" while there is no description.
  if (event.key !== "Enter" || event.isComposing || description.value) return;
  event.preventDefault();
  description.focus();
});

form.addEventListener("dejabug:result", ({ detail }) => {
  const time = isDemo && typedAt ? ` in ${(performance.now() - typedAt).toFixed(1)} ms` : "";
  const done = time && !hasAnswered ? "Loaded and checked" : "Checked";
  hasAnswered = true;
  find("#cue").classList.toggle("shown", detail.warn);
  find("#backend").textContent =
    `${done} on ${detail.backend === "webgpu" ? "WebGPU" : "the CPU"}${time}`;
  typedAt = 0;
});

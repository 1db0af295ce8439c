// The bundle's own report form. It has no server, so the report leaves by the clipboard only.

import { isBackendChoice } from "../types";

function find<T extends HTMLElement>(selector: string): T {
  const element = document.querySelector<T>(selector);
  if (!element) throw new Error(`index.html has no ${selector}`);
  return element;
}

const form = find<HTMLFormElement>("form");
const notice = find("#notice");
const backendLabel = find("#backend");
const fieldText = (selector: string) => find<HTMLInputElement>(selector).value.trim();

const backend = new URLSearchParams(location.search).get("backend");
if (isBackendChoice(backend)) find("deja-bug").setAttribute("backend", backend);

form.addEventListener("dejabug:result", ({ detail }) => {
  backendLabel.textContent = `Checked on ${detail.backend === "webgpu" ? "WebGPU" : "the CPU"}`;
});

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  const topic = fieldText("#topic");
  const paragraphs = [fieldText("#title"), fieldText("#description"), topic && `Topic: ${topic}`];
  try {
    await navigator.clipboard.writeText(paragraphs.filter(Boolean).join("\n\n"));
    notice.textContent = "Copied. Paste it into the tracker.";
  } catch {
    notice.textContent = "Copying is not allowed here. Select the text instead.";
  }
});

for (const type of ["input", "reset"]) form.addEventListener(type, () => notice.replaceChildren());

// The draft outlives the page but not the tab, since it may hold a pasted secret.

import { recall, remember } from "../storage";
import { button, FOLDER } from "./page";
import { description, form, notice, title, topic } from "./report-form";

const KEY = `draft:${FOLDER.pathname}`;
const FIELDS = [title, description, topic];

let suggestion: string | null = null;

const values = () => FIELDS.map(({ value }) => value);
/** Without a suggested topic, which would come back as the reporter's own. */
const ownValues = () =>
  values().map((value, at) => (FIELDS[at] === topic && value === suggestion ? "" : value));
const hasText = () => Boolean(title.value || description.value);

export function keepDraft(): void {
  const save = () => remember("sessionStorage", KEY, values().some(Boolean) && values());
  // Someone may have typed before this script came.
  const kept = recall<string[]>("sessionStorage", KEY) ?? [];
  const restored = values().map((typed, at) => typed || (kept[at] ?? ""));
  if (restored.some(Boolean)) fill(restored);
  save();

  form.addEventListener("input", save);
  form.addEventListener("dejabug:result", ({ detail }) => {
    suggestion = detail.topic_name;
  });
  form.addEventListener("reset", () => {
    if (hasText()) offerUndo("Cleared.", ownValues());
    remember("sessionStorage", KEY, undefined);
  });
}

/** Puts another draft in the form, in a way that can be undone. */
export function replaceDraft(newTitle: string, body: string): void {
  const replaced = hasText() && ownValues();
  fill([newTitle, body]);
  title.focus();
  if (replaced) offerUndo("Replaced.", replaced);
}

function offerUndo(done: string, replaced: string[]): void {
  const undo = () => {
    fill(replaced);
    title.focus();
  };
  notice.replaceChildren(`${done} `, button("Undo", undo));
}

function fill(texts: string[]): void {
  for (const [at, field] of FIELDS.entries()) field.value = texts[at] ?? field.value;
  title.dispatchEvent(new Event("input", { bubbles: true }));
}

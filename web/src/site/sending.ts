// The page has no server, so a report leaves by the tracker's form or by the clipboard.

import { part } from "../element/dom";
import { find } from "./page";
import { component, description, form, notice, onEdit, title, topic } from "./report-form";
import { carries, fits, type Report, shortened, trackerAddress } from "./tracker-form";

/** The same report again within this time is a double click, or a key that is kept down. */
const REPEAT_MS = 1000;
const ON_CLIPBOARD =
  "[Too long for a link. The whole description is on your clipboard: paste it in place of this.]";
const LEFT_BEHIND =
  "[Too long for a link. Copy the whole description from the page that you came from.]";
const WILL_COPY = "A link cannot carry this description, so continuing puts it on your clipboard.";

/** The template of its form's address. */
let tracker: string | undefined;

export function sendOnSubmit(): void {
  let last = { draft: "", at: 0 };
  onEdit(review);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const draft = `${title.value}\n${description.value}`;
    const isRepeat = draft === last.draft && event.timeStamp - last.at < REPEAT_MS;
    last = { draft, at: event.timeStamp };
    if (!tracker) copyReport(typed());
    else if (!isRepeat) continueAt(tracker, typed());
  });
}

export function leadTo(template: string): void {
  find("[type=submit]").textContent = `Continue on ${new URL(template).hostname}`;
  find("#privacy").textContent =
    "dejabug looks for duplicates in this page. Your draft is sent only when you continue.";
  tracker = template;
  review();
}

function typed(): Report {
  const topicLine = topic.value.trim() && `Topic: ${topic.value.trim()}`;
  const body = [description.value, topicLine].filter(Boolean).join("\n\n");
  return { title: title.value.trim(), body, component: component.value };
}

/** Says beforehand what would not reach the tracker as it was typed. */
function review(): void {
  const report = typed();
  if (title.value && !report.title) title.setCustomValidity("Give the problem in a few words.");
  else if (tracker && !fits(tracker, { ...report, body: `\n\n${ON_CLIPBOARD}` }))
    title.setCustomValidity("This title is too long. Move most of it to the description.");
  else title.setCustomValidity("");

  const note = tracker && title.validity.valid && !carries(tracker, report) ? WILL_COPY : "";
  // A screen reader would say it again at each key.
  if (notice.textContent !== note) notice.textContent = note;
}

async function copyReport({ title, body }: Report): Promise<void> {
  notice.textContent = (await copy([title, body].filter(Boolean).join("\n\n")))
    ? "Copied. Paste it into the tracker."
    : "Copying is not allowed here. Select the text instead.";
}

/** In a new tab, so that the draft is still here if the tracker loses it. */
async function continueAt(template: string, report: Report): Promise<void> {
  let [sent, note] = [report, "Opened in a new tab."];
  if (!carries(template, report)) {
    const isCopied = await copy(report.body);
    sent = shortened(template, report, isCopied ? ON_CLIPBOARD : LEFT_BEHIND);
    note = isCopied
      ? "Opened without your whole description, which is now on your clipboard."
      : "Opened without your whole description. Copy it from here.";
  }
  const href = trackerAddress(template, sent);
  open(href, "_blank", "noopener");
  // A browser that blocks the tab does not say so.
  const link = Object.assign(part("a", "", "Open it again"), { href, target: "_blank" });
  notice.replaceChildren(`${note} `, link);
}

async function copy(text: string): Promise<boolean> {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    return false;
  }
}

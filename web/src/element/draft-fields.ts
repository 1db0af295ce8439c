import type { Draft } from "../types";
import { findFields, isField, isOwnForm, listen } from "./find-fields";

/** Scripts, frameworks and the browser change fields without any event, so they are read this often. */
const LOOK_MS = 250;
/** A phone's keyboard never ends the last word's composition, so this many looks end it. */
const LOOKS_IN_A_PAUSE = 3;

export const NO_DRAFT: Draft = { title: "", body: "" };

interface Listener {
  /** The reporter has turned to the draft, or it has a title. */
  onTouch(): void;
  /** The form was reset, or something other than typing emptied its title. */
  onNewReport(): void;
  /** At each look. The draft is the same object while its text is the same. */
  onLook(draft: Draft): void;
}

/**
 * Watches the form's title and body by their values, and takes events only as reasons to look at
 * once. Gives a function that looks.
 */
export function watchDraft(host: HTMLElement, signal: AbortSignal, listener: Listener): () => void {
  let draft = NO_DRAFT;
  let hadTitle = true;
  let isTouched = false;
  let looksToSkip = 0;
  let hasWarned = false;

  const titles = () => findFields(host, "title-field");
  const bodies = () => findFields(host, "body-field");
  const look = (isTyped?: boolean) => {
    if (signal.aborted) return;
    const [title, body] = [textOf(titles()), textOf(bodies())];
    const isCleared = hadTitle && !title && !isTyped;
    hadTitle = title !== "";
    // A body that is filled before anyone has touched the form is its template, and no reason for a download.
    if (title && !isTouched) touch();
    if (isTouched && (title !== draft.title || body !== draft.body)) draft = { title, body };
    if (isCleared) listener.onNewReport();
    listener.onLook(draft);
  };
  const touch = () => {
    isTouched = true;
    listener.onTouch();
  };

  listen(host, ["focusin", "beforeinput", "input", "change", "compositionend"], signal, (event) => {
    const target = event.target as Node;
    if (event.type === "input") warnIfLost(target);
    if (![...titles(), ...bodies()].some((field) => field.contains(target))) return;
    if (!isTouched || event.type === "focusin") touch();
    looksToSkip = (event as InputEvent).isComposing ? LOOKS_IN_A_PAUSE : 0;
    if (!looksToSkip) look(event.isTrusted && event.type === "input");
  });
  listen(host, ["reset"], signal, ({ target }) => {
    if (isOwnForm(host, target)) listener.onNewReport();
    // The fields are cleared only after the event.
    setTimeout(look);
  });

  /** Fields may still appear, so a selector that finds none is a mistake only once someone types. */
  const warnIfLost = (target: Node) => {
    if (hasWarned || titles().length > 0 || !(host.closest("form") ?? document).contains(target))
      return;
    hasWarned = true;
    console.warn(
      `dejabug: title-field="${host.getAttribute("title-field") ?? ""}" finds no field; it is a selector, such as "#title"`,
    );
  };

  const timer = setInterval(() => --looksToSkip > 0 || look(), LOOK_MS);
  signal.addEventListener("abort", () => clearInterval(timer));
  if ([...titles(), ...bodies()].some((field) => field.matches(":focus-within"))) touch();
  return look;
}

function textOf(fields: HTMLElement[]): string {
  // biome-ignore lint/performance/useDomNodeTextContent: textContent runs an editor's lines together
  const texts = fields.map((field) => (isField(field) ? field.value : field.innerText));
  return texts.join("\n").trim();
}

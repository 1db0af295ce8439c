// The report page's form.

import { find } from "./page";

export const form = find<HTMLFormElement>("form");
export const title = find<HTMLInputElement>("#title");
export const description = find<HTMLTextAreaElement>("#description");
export const topic = find<HTMLInputElement>("#topic");
export const component = find<HTMLInputElement>("#component");
export const notice = find("#notice");

/** Calls `listener` at each change of the title or the description. */
export function onEdit(listener: () => void): void {
  for (const field of [title, description]) field.addEventListener("input", listener);
}

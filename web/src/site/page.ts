// What the site's pages share.

import type { Detector } from "../detector";
import { part } from "../element/dom";
import { linked } from "../element/match-row";
import { displayId, Wording } from "../element/strings";
import { messageOf } from "../errors";
import type { Listing } from "../types";

export const FOLDER = new URL(".", location.href);

export function find<T extends Element = HTMLElement>(
  selector: string,
  within: ParentNode = document,
): T {
  const element = within.querySelector<T>(selector);
  if (!element) throw new Error(`the page has no ${selector}`);
  return element;
}

// A browser runs no module of a page that was opened from disk.
find("#unserved").remove();

export function button(label: string, onClick: () => void): HTMLButtonElement {
  return Object.assign(part("button", "", part("bdi", "", label)), {
    type: "button",
    onclick: onClick,
  });
}

/** Runs a page that needs every report. A failure takes the place of its introduction. */
export async function withAllReports(run: (detector: Detector) => Promise<string>): Promise<void> {
  const state = find("#state");
  try {
    const { load }: typeof import("../dejabug") = await import(new URL("dejabug.js", FOLDER).href);
    const detector = await load(FOLDER, { backend: "cpu" });
    await detector.complete;
    state.textContent = await run(detector);
  } catch (error) {
    state.textContent = `The reports could not be loaded: ${messageOf(error)}`;
  }
}

/** A report's state, its id as a link, its age and how often it was reported. */
export function facts(report: Listing): HTMLElement[] {
  const wording = new Wording();
  const { status, id, created, reports } = report;
  return [
    status && part("span", `status ${status}`, wording.say(status)),
    linked(report, displayId(id)),
    created && part("span", "", wording.age(created)),
    part("span", "", wording.say("timesReported", { count: reports })),
  ].filter((fact) => fact instanceof HTMLElement);
}

export function whyPage(id: string): string {
  return `why.html#${new URLSearchParams({ first: id })}`;
}

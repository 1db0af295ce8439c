// What the site's pages share.

import type { Detector } from "../detector";
import { part } from "../element/dom";
import { linked } from "../element/match-row";
import { displayId } from "../element/strings";
import { Wording } from "../element/wording";
import { messageOf } from "../errors";
import { importAnew, keepTrying } from "../retry";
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
document.querySelector("#unserved")?.remove();

export function button(label: string, onClick: () => void): HTMLButtonElement {
  return Object.assign(part("button", "", part("bdi", "", label)), {
    type: "button",
    onclick: onClick,
  });
}

/** Runs a page that needs every report. Until they have loaded, a failure stands in for its introduction. */
export function withAllReports(run: (detector: Detector) => Promise<string>): void {
  const state = find("#state");
  keepTrying(async () => {
    let detector: Detector | undefined;
    try {
      const { load } = await importAnew<typeof import("../dejabug")>(new URL("dejabug.js", FOLDER));
      // A deploy would move the map's points under the pointer.
      detector = await load(FOLDER, { backend: "cpu", refresh: false });
      await detector.complete;
      state.textContent = await run(detector);
    } catch (error) {
      detector?.close();
      state.textContent = `The reports could not be loaded: ${messageOf(error)}`;
      throw error;
    }
  });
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

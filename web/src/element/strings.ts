// Everything that the element says to a reporter. A name in braces is filled in.

/** By the page's plural categories, of which `other` serves for any that is left out. */
export type Plural = { other: string } & { [Category in Intl.LDMLPluralRule]?: string };

export const ENGLISH = {
  idle: "Has it been reported before?",
  idleDetail: "Similar reports appear here as you type. The search runs on your device.",
  busy: "Looking for similar reports…",
  none: "No similar reports",
  noneDetail: "Nothing like this has turned up so far. Carry on.",
  partial: "Could not check all reports",
  partialDetail: "Some have not loaded yet. You can send your report as usual.",
  similar: { one: "1 similar report", other: "{count} similar reports" } as Plural | string,
  similarDetail: "Worth a look, in case it is the same bug.",
  warning: "This may already be reported",
  held: "Not sent yet. Have a look at this first. If yours is different, send it again.",
  unavailable: "Similar reports are unavailable",
  unavailableDetail: "You can write and send your report as usual.",

  openAdvice: "{id} is still open. If it is your bug, add your details there.",
  fixedAdvice: "{id} was fixed. Update first, and report it anyway if it is back.",
  fixedInAdvice: "{id} was fixed in {version}: update first, and report it anyway if it is back.",
  closedAdvice: "{id} was closed. See why, and report it anyway if it is back or yours differs.",
  duplicateAdvice: "{id} was marked as a duplicate. See where it leads.",
  unknownAdvice: "Have a look at {id} before you send yours.",
  open: "Open",
  fixed: "Fixed",
  closed: "Closed",
  duplicate: "Duplicate",

  list: "Similar reports",
  timesReported: { one: "reported once", other: "reported {count} times" } as Plural | string,
  alsoMatched: "also matches",
  topic: "Topic",
  incomplete: "Loading older reports…",
  lostSegment: "Older reports are missing",
};

export type Strings = typeof ENGLISH;

export function displayId(id: string): string {
  return /^\d+$/.test(id) ? `#${id}` : id;
}

/** A report without a title goes by its id, since a bundle holds no line of its body. */
export function displayTitle({ id, title }: { id: string; title: string }): string {
  return title || displayId(id);
}

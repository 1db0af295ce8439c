// Everything that the element says to a reporter.

const relativeTime = new Intl.RelativeTimeFormat("en");

export const strings = {
  idle: "Has it been reported before?",
  idleDetail: "Similar reports appear here as you type. The search runs on your device.",
  busy: "Looking for similar reports…",
  none: "No similar reports",
  noneDetail: "Nothing like this has turned up so far. Carry on.",
  similar: (count: number) => (count === 1 ? "1 similar report" : `${count} similar reports`),
  warning: "This may already be reported",
  unavailable: "Similar reports are unavailable",
  unavailableDetail: "You can write and send your report as usual.",

  advice: {
    open: (id: string) => `${id} is still open. If it is your bug, add your details there.`,
    fixed: (id: string) => `${id} was fixed. Update first, and report it anyway if it is back.`,
    closed: (id: string) => `${id} was closed. See why, and report it anyway if yours differs.`,
    duplicate: (id: string) => `${id} was marked as a duplicate. See where it leads.`,
    unknown: (id: string) => `Have a look at ${id} before you send yours.`,
  },
  status: { open: "Open", fixed: "Fixed", closed: "Closed", duplicate: "Duplicate" },

  list: "Similar reports",
  id: (id: string) => (/^\d+$/.test(id) ? `#${id}` : id),
  age: (count: number, unit: Intl.RelativeTimeFormatUnit) => relativeTime.format(-count, unit),
  today: "today",
  timesReported: (count: number) => (count === 1 ? "reported once" : `reported ${count} times`),
  topic: "Topic",
  incomplete: "Loading older reports…",
  lostSegment: "Older reports are missing",
};

// Bundles of several segments, and a deploy.

import { sampleBundle, updated } from "./dejabug.js";

export const OLDEST = { id: "0", title: "Marmalade gauge spins backwards on Tuesdays" };
export const ADDED = { id: "added", title: "Walrus banner covers the harpsichord menu" };

/** Every title is different, but for each tenth report, which rewords the one before it. */
export function generatedHistory(length) {
  const places = "toolbar sidebar editor preview calendar search login export".split(" ");
  const faults = "crashes freezes flickers vanishes overflows stalls repeats resets".split(" ");
  const actions = "saving printing pasting scrolling zooming sharing sorting closing".split(" ");
  const things = "notes images tables links tags folders drafts files charts maps".split(" ");

  return Array.from({ length }, (_, n) => {
    const created = new Date(Date.UTC(2020, 0, 1, n)).toISOString();
    if (n === 0) return { ...OLDEST, created };

    const isDuplicate = n % 10 === 0;
    const original = isDuplicate ? n - 1 : n;
    const [place, fault, action] = [places, faults, actions].map(
      (words, digit) => words[Math.floor(original / 8 ** digit) % 8],
    );
    const thing = things[Math.floor(original / 8 ** 3)];
    const report = { id: `${n}`, created };
    return isDuplicate
      ? { ...report, title: `${action} ${thing}: ${place} ${fault}`, duplicate_of: [`${original}`] }
      : { ...report, title: `The ${place} ${fault} when ${action} ${thing}` };
  });
}

/** The sample, after so many older reports. Past 1,024 in all it has two segments, and past 4,608 three. */
export function sampleWithHistory(t, length) {
  const history = generatedHistory(length).map(({ id, title, created }) => ({
    id: id === OLDEST.id ? id : `old-${id}`,
    title,
    created,
  }));
  return updated(t, sampleBundle(), history);
}

/** The next version of a bundle: it gains `ADDED`, and `removed` has turned private. */
export function nextVersion(t, bundle, removed) {
  return updated(t, bundle, [
    { ...ADDED, created: "2026-12-01T00:00:00Z" },
    { ...removed, private: true },
  ]);
}

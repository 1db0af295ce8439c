// JSON in the browser's storage, which a page may be denied, or find full.

type Place = "localStorage" | "sessionStorage";

export function recall<Value>(place: Place, key: string): Value | undefined {
  try {
    return JSON.parse(window[place][`dejabug:${key}`]);
  } catch {
    return undefined;
  }
}

/** What cannot be stored leaves nothing older behind. */
export function remember(place: Place, key: string, value: unknown): void {
  try {
    delete window[place][`dejabug:${key}`];
    if (value) window[place][`dejabug:${key}`] = JSON.stringify(value);
  } catch {}
}

/** Servers refuse a request line past 8 kB, and a sign-in on the way makes it longer. */
const LONGEST_URL = 6000;

/**
 * The address of the tracker's own form for a draft. If the body is too long for it, `note` follows
 * as much as fits.
 */
export function trackerForm(template: string, title: string, body: string, note: string): string {
  const fill = (body: string) =>
    template.replace(/\{(title|body)\}/g, (_, field) => {
      const text = field === "title" ? [...title].slice(0, 255).join("") : body;
      // Unlike encodeURIComponent, this takes half of a surrogate pair too.
      return `${new URLSearchParams({ "": text })}`.slice(1).replaceAll("+", "%20");
    });
  if (fill(body.slice(0, LONGEST_URL)).length <= LONGEST_URL) return fill(body);

  const kept = [...body.slice(0, LONGEST_URL)];
  const cut = () => fill(`${kept.join("")}\n\n${note}`);
  while (kept.length > 0 && cut().length > LONGEST_URL)
    kept.length = Math.floor(0.95 * kept.length);
  return cut();
}

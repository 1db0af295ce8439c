/**
 * The fields that one of the host's attributes selects. They are looked up at each use, since
 * frameworks add and replace them, and in the host's own form first, since a page may have two.
 */
export function findFields(host: HTMLElement, attribute: string): HTMLElement[] {
  const selector = host.getAttribute(attribute);
  if (!selector) return [];

  const inForm = host.closest("form")?.querySelectorAll<HTMLElement>(selector);
  if (inForm?.length) return [...inForm];
  return [...(host.getRootNode() as ParentNode).querySelectorAll<HTMLElement>(selector)];
}

/** Listens at the host's root, in the capture phase, where the page cannot stop the event. */
export function listen(
  host: HTMLElement,
  types: string[],
  signal: AbortSignal,
  listener: (event: Event) => void,
): void {
  for (const type of types) {
    host.getRootNode().addEventListener(type, listener, { signal, capture: true });
  }
}

/** An input, a text area, a list, or a custom element like one. */
export type Field = HTMLElement & { value: string; name?: string };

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

export function isField(element: HTMLElement): element is Field {
  return "value" in element;
}

export function isOwnForm(host: HTMLElement, form: EventTarget | null | undefined): boolean {
  return findFields(host, "title-field").some((field) => (form as Node | null)?.contains(field));
}

/** Listens at the host's root, in the capture phase, where the page cannot stop the event. */
export function listen<Type extends keyof HTMLElementEventMap>(
  host: HTMLElement,
  types: Type[],
  signal: AbortSignal,
  listener: (event: HTMLElementEventMap[Type]) => void,
): void {
  for (const type of types) {
    host.getRootNode().addEventListener(type, listener as EventListener, { signal, capture: true });
  }
}

/** Sets a field's value as typing would, so that the page's framework hears of it. */
export function setValue(field: Field, value: string): void {
  if (field.value === value) return;
  // React wraps the instance's setter, and ignores the events of a value set through it.
  Reflect.set(Object.getPrototypeOf(field), "value", value, field);
  for (const type of ["input", "change"]) field.dispatchEvent(new Event(type, { bubbles: true }));
}

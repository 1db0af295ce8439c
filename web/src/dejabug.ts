import { DejaBugElement } from "./element/element";

export { type Detector, type LoadOptions, load } from "./detector";
export type { Strings } from "./element/strings";
export type * from "./types";
export type { DejaBugElement };

// A server that renders the page has no registry, and a page may include the scripts of two bundles.
if (globalThis.customElements && !customElements.get("deja-bug")) {
  customElements.define("deja-bug", DejaBugElement);
}

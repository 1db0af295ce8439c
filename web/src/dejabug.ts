import { DejaBugElement } from "./element/element";

export { type Detector, type LoadOptions, load } from "./detector";
export type { Backend, BackendChoice, Draft, Match, Result } from "./types";

// A page may include the scripts of two bundles.
if (!customElements.get("deja-bug")) customElements.define("deja-bug", DejaBugElement);

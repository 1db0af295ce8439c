// The element in React's JSX. It is copied as it is, since compiling it would drop the comments.
// biome-ignore-all lint/suspicious/noTsIgnore: the names are missing only in a project without React

import type { DejaBugElement, Strings } from "./dejabug";

interface DejaBugAttributes {
  "title-field"?: string;
  "body-field"?: string;
  "topic-field"?: string;
  "component-field"?: string;
  "matches-field"?: string;
  "hold-submit"?: boolean | string;
  "hold-buttons"?: string;
  strings?: Partial<Strings> | string;
  bundle?: string;
  backend?: "auto" | "webgpu" | "cpu";
}

// @ts-ignore
declare module "react" {
  namespace JSX {
    interface IntrinsicElements {
      // @ts-ignore
      "deja-bug": DetailedHTMLProps<HTMLAttributes<DejaBugElement>, DejaBugElement> &
        DejaBugAttributes;
    }
  }
}

// Filled in by web/build.ts. File names are relative to the folder of dejabug.js.

/** Empty in the npm package, which runs the worker of the bundle that it is given. */
declare const WORKER_FILE: string;
declare const CPU_WASM_FILE: string;
declare const WEBGPU_FILES: { glue: string; wasm: string };
declare const OPINION_FILES: typeof WEBGPU_FILES;
declare const ELEMENT_CSS: string;
/** Those that have a file in web/strings. */
declare const LANGUAGES: string[];
/** The version of the bundle format that was current at the build. */
declare const FORMAT: number;

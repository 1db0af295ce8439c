// Filled in by web/build.ts. File names are relative to the folder of dejabug.js.

/** Empty in the npm package, which runs the worker of the bundle that it is given. */
declare const WORKER_FILE: string;
declare const CPU_WASM_FILE: string;
declare const WEBGPU_WASM_FILE: string;
declare const WEBGPU_GLUE_FILE: string;
declare const ELEMENT_CSS: string;
/** The version of the bundle format that was current at the build. */
declare const FORMAT: number;

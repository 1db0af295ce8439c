// Filled in by web/build.ts. File names are relative to the folder of dejabug.js.

declare const WORKER_FILE: string;
declare const CPU_WASM_FILE: string;
declare const WEBGPU_WASM_FILE: string;
declare const WEBGPU_GLUE_FILE: string;
declare const ELEMENT_CSS: string;

// The builds of the wasm crate. They have one API.

import initCpu, { Engine, readManifest } from "../../wasm/cpu/dejabug_wasm.js";
import type { Reranker } from "../../wasm/opinion/dejabug_wasm.js";
import { download } from "../download";
import { messageOf } from "../errors";

export type { Engine };

export interface Build {
  default: typeof initCpu;
  readManifest: typeof readManifest;
  Engine: typeof Engine;
}

interface OpinionBuild extends Build {
  Reranker: typeof Reranker;
}

export function cpuBuild(): Promise<Build> {
  return start({ default: initCpu, readManifest, Engine }, CPU_WASM_FILE);
}

export function webGpuBuild(): Promise<Build> {
  return start(import(new URL(WEBGPU_FILES.glue, import.meta.url).href), WEBGPU_FILES.wasm);
}

let withOpinion: Promise<OpinionBuild> | undefined;

/** What a bundle with a second opinion has in place of the WebGPU build. */
export function opinionBuild(): Promise<OpinionBuild> {
  withOpinion ??= start(
    import(new URL(OPINION_FILES.glue, import.meta.url).href),
    OPINION_FILES.wasm,
  );
  return withOpinion;
}

async function start<B extends Build>(glue: B | Promise<B>, wasmFile: string): Promise<B> {
  const url = new URL(wasmFile, import.meta.url);
  // Bytes, because streaming compilation refuses the content type that many hosts give to wasm.
  const [build, bytes] = await Promise.all([glue, download(url)]);
  try {
    await build.default({ module_or_path: bytes });
  } catch (error) {
    throw new Error(
      `${url} could not start (${messageOf(error)}); it must be whole, and a CSP must allow 'wasm-unsafe-eval'`,
    );
  }
  return build;
}

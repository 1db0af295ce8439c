// The builds of the wasm crate. They have one API.

import initCpu, { Engine, readManifest } from "../../wasm/cpu/dejabug_wasm.js";
import type { Reranker } from "../../wasm/opinion/dejabug_wasm.js";
import { messageOf } from "../errors";
import { HashedFiles } from "./download";

export type { Engine };

export interface Build {
  default: typeof initCpu;
  readManifest: typeof readManifest;
  Engine: typeof Engine;
}

interface OpinionBuild extends Build {
  Reranker: typeof Reranker;
}

export const OWN_FOLDER = new URL(".", import.meta.url).href;

const glueOf = ({ glue }: typeof WEBGPU_FILES) => import(new URL(glue, OWN_FOLDER).href);

export const cpuBuild = once<Build>(
  async () => ({ default: initCpu, readManifest, Engine }),
  CPU_WASM_FILE,
);

export const webGpuBuild = once<Build>(() => glueOf(WEBGPU_FILES), WEBGPU_FILES.wasm);

/** What a bundle with a second opinion has in place of the WebGPU build. */
export const opinionBuild = once<OpinionBuild>(() => glueOf(OPINION_FILES), OPINION_FILES.wasm);

/** Starts a build when it is first asked for, and again only if that failed. */
function once<B extends Build>(glue: () => Promise<B>, wasmFile: string): () => Promise<B> {
  let started: Promise<B> | undefined;
  return () => {
    started ??= start(glue(), wasmFile).catch((error) => {
      started = undefined;
      throw error;
    });
    return started;
  };
}

async function start<B extends Build>(glue: Promise<B>, wasmFile: string): Promise<B> {
  const files = new HashedFiles(OWN_FOLDER);
  files.prefetch([wasmFile]);
  const build = await glue;
  // Bytes, because streaming compilation refuses the content type that many hosts give to wasm.
  await files.use([wasmFile], (bytes) =>
    build.default({ module_or_path: bytes }).catch((error) => {
      throw new Error(
        `${OWN_FOLDER}${wasmFile} could not start (${messageOf(error)}); it must be whole, and a CSP must allow 'wasm-unsafe-eval'`,
      );
    }),
  );
  return build;
}

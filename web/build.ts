// Writes web/dist, the flat folder that the dejabug program copies into every bundle.
// A file holds the hashed names of those it loads, so the leaves are built first.

import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { extname } from "node:path";
import { fileURLToPath } from "node:url";
import { buildSync } from "esbuild";

const inWeb = (path: string) => fileURLToPath(new URL(path, import.meta.url));

/** `constants` are declared in src/built.d.ts. */
function compile(entry: string, constants: Record<string, string> = {}): string {
  const { outputFiles } = buildSync({
    entryPoints: [inWeb(entry)],
    bundle: true,
    minify: true,
    write: false,
    format: "esm",
    target: "es2022",
    define: Object.fromEntries(
      Object.entries(constants).map(([name, value]) => [name, JSON.stringify(value)]),
    ),
  });
  return outputFiles.map((file) => file.text).join("");
}

function write(name: string, content: string | Uint8Array): string {
  writeFileSync(inWeb(`dist/${name}`), content);
  return name;
}

function writeHashed(name: string, content: string | Uint8Array): string {
  const hash = createHash("sha256").update(content).digest("hex").slice(0, 16);
  const extension = extname(name);
  return write(name.replace(extension, `-${hash}${extension}`), content);
}

function wasm(build: string): Uint8Array {
  const path = `wasm/${build}/dejabug_wasm_bg.wasm`;
  if (!existsSync(inWeb(path))) {
    console.error(`web/${path} is missing; build the wasm crate first`);
    process.exit(1);
  }
  return readFileSync(inWeb(path));
}

rmSync(inWeb("dist"), { recursive: true, force: true });
mkdirSync(inWeb("dist"));

const worker = compile("src/worker/main.ts", {
  CPU_WASM_FILE: writeHashed("cpu.wasm", wasm("cpu")),
  WEBGPU_WASM_FILE: writeHashed("webgpu.wasm", wasm("webgpu")),
  WEBGPU_GLUE_FILE: writeHashed("webgpu.js", compile("wasm/webgpu/dejabug_wasm.js")),
});

write(
  "dejabug.js",
  compile("src/dejabug.ts", {
    WORKER_FILE: writeHashed("worker.js", worker),
    ELEMENT_CSS: compile("src/element/element.css"),
  }),
);

write(
  "index.html",
  readFileSync(inWeb("index.html"), "utf8")
    .replace("src/site/site.css", writeHashed("site.css", compile("src/site/site.css")))
    .replace("src/site/report.ts", writeHashed("report.js", compile("src/site/report.ts"))),
);

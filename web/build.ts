// Writes web/dist, the flat folder that the dejabug program copies into every bundle, and
// web/npm, the package. A file holds the hashed names of those it loads, so the leaves are built first.

import { execSync } from "node:child_process";
import { hash } from "node:crypto";
import {
  appendFileSync,
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { basename, extname, join } from "node:path";
import { buildSync } from "esbuild";
import { minifySync } from "vite";

/** The oldest browsers that run the wasm's SIMD in a module worker, and the styles' colours. */
const BROWSERS = ["chrome111", "firefox114", "safari16.4"];

/** For daily work: without the WebGPU builds and the package. */
const isQuick = process.argv.includes("--quick");

const inWeb = (path: string) => join(import.meta.dirname, path);

const read = (path: string) => readFileSync(inWeb(path), "utf8");

/** `constants` are declared in src/built.d.ts. */
function compile(entry: string, constants: Record<string, unknown> = {}, minify = true): string {
  const { outputFiles } = buildSync({
    entryPoints: [inWeb(entry)],
    bundle: true,
    minify,
    write: false,
    format: "esm",
    target: BROWSERS,
    define: Object.fromEntries(
      Object.entries(constants).map(([name, value]) => [name, JSON.stringify(value)]),
    ),
  });
  return outputFiles.map((file) => file.text).join("");
}

const written = new Set<string>();

/** Cargo goes by a file's time, so one with the same content is left alone. */
function write(name: string, content: string | Uint8Array): string {
  const path = inWeb(`dist/${name}`);
  if (!existsSync(path) || !readFileSync(path).equals(Buffer.from(content)))
    writeFileSync(path, content);
  written.add(name);
  return name;
}

function writeHashed(name: string, content: string | Uint8Array): string {
  const extension = extname(name);
  return write(
    name.replace(extension, `-${hash("sha256", content).slice(0, 16)}${extension}`),
    content,
  );
}

function wasm(build: string): Uint8Array {
  const path = `wasm/${build}/dejabug_wasm_bg.wasm`;
  if (!existsSync(inWeb(path))) {
    console.error(`web/${path} is missing; build the wasm crate first`);
    process.exit(1);
  }
  return readFileSync(inWeb(path));
}

/** The program tells the two builds apart by these names, and copies one into a bundle. */
function webGpuFiles(build: string, name: string): typeof WEBGPU_FILES {
  if (isQuick) return { glue: `${name}.js`, wasm: `${name}.wasm` };
  return {
    glue: writeHashed(`${name}.js`, compile(`wasm/${build}/dejabug_wasm.js`)),
    wasm: writeHashed(`${name}.wasm`, wasm(build)),
  };
}

mkdirSync(inWeb("dist"), { recursive: true });

const worker = compile("src/worker/main.ts", {
  CPU_WASM_FILE: writeHashed("cpu.wasm", wasm("cpu")),
  WEBGPU_FILES: webGpuFiles("webgpu", "webgpu-plain"),
  OPINION_FILES: webGpuFiles("opinion", "webgpu-opinion"),
});
// Their names have no hash, so that a cached script and the npm package find them.
const translations = readdirSync(inWeb("strings"));
for (const name of translations)
  write(`strings-${name}`, JSON.stringify(JSON.parse(read(`strings/${name}`))));

const constants = {
  LANGUAGES: translations.map((name) => basename(name, ".json")),
  WORKER_FILE: writeHashed("worker.js", worker),
  ELEMENT_CSS: compile("src/element/element.css"),
  FORMAT: Number(read("../crates/core/src/bundle/mod.rs").match(/FORMAT: u32 = (\d+)/)?.[1]),
};
// Every page with a form loads this one, and Vite's minifier takes off another fiftieth.
const firstScript = minifySync("dejabug.js", compile("src/dejabug.ts", constants), {
  module: true,
  compress: { target: BROWSERS },
});
write("dejabug.js", firstScript.code);

const styles = writeHashed("site.css", compile("src/site/site.css"));
const rescue = writeHashed("rescue.js", compile("src/site/rescue.ts"));
for (const [page, script, title] of [
  ["index.html", "report", "Report a bug"],
  ["topics.html", "topics", "Topics"],
  ["why.html", "why", "Why they match"],
] as const) {
  const parts: Record<string, string> = {
    $TITLE: title,
    $STYLES: styles,
    $SCRIPT: writeHashed(`${script}.js`, compile(`src/site/${script}.ts`)),
    $RESCUE: rescue,
    $CONTENT: read(`pages/${page}`),
  };
  const html = read("pages/layout.html").replace(/\$[A-Z]+/g, (name) => parts[name] ?? name);
  write(page, html.replace(`<a href="${page}"`, '$& aria-current="page"'));
}

for (const name of new Set(readdirSync(inWeb("dist"))).difference(written)) {
  rmSync(inWeb(`dist/${name}`));
}

if (!isQuick) writePackage();

function writePackage(): void {
  rmSync(inWeb("npm"), { recursive: true, force: true });
  mkdirSync(inWeb("npm"));
  const version = read("../Cargo.toml").match(/^version = "(.+)"/m)?.[1];
  const description = { ...JSON.parse(read("package/package.json")), version };
  writeFileSync(inWeb("npm/package.json"), JSON.stringify(description, null, 2));
  // Not minified, which would drop the comments that keep bundlers off the worker's import.
  writeFileSync(
    inWeb("npm/dejabug.js"),
    compile("src/dejabug.ts", { ...constants, WORKER_FILE: "" }, false),
  );
  for (const file of ["package/README.md", "../LICENSE-MIT", "../LICENSE-APACHE"]) {
    cpSync(inWeb(file), inWeb(`npm/${basename(file)}`));
  }
  execSync("npx tsc --project package", { cwd: inWeb("."), stdio: "inherit" });
  cpSync(inWeb("package/react.d.ts"), inWeb("npm/types/react.d.ts"));
  appendFileSync(inWeb("npm/types/dejabug.d.ts"), 'import "./react";\n');
  // The generated types come before the binding's own class, which needs a newer library than a user's may be.
  const [generated = ""] = read("wasm/cpu/dejabug_wasm.d.ts").split("export class");
  mkdirSync(inWeb("npm/wasm/cpu"), { recursive: true });
  writeFileSync(inWeb("npm/wasm/cpu/dejabug_wasm.d.ts"), generated);
}

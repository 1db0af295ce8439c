// Writes web/dist, the flat folder that the dejabug program copies into every bundle, and
// web/npm, the package. A file holds the hashed names of those it loads, so the leaves are built first.

import { execSync } from "node:child_process";
import { createHash } from "node:crypto";
import { cpSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, extname } from "node:path";
import { fileURLToPath } from "node:url";
import { buildSync } from "esbuild";

const inWeb = (path: string) => fileURLToPath(new URL(path, import.meta.url));

const read = (path: string) => readFileSync(inWeb(path), "utf8");

/** `constants` are declared in src/built.d.ts. */
function compile(entry: string, constants: Record<string, unknown> = {}, minify = true): string {
  const { outputFiles } = buildSync({
    entryPoints: [inWeb(entry)],
    bundle: true,
    minify,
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

/** The program tells the two builds apart by these names, and copies one into a bundle. */
function webGpuFiles(build: string, name: string): typeof WEBGPU_FILES {
  return {
    glue: writeHashed(`${name}.js`, compile(`wasm/${build}/dejabug_wasm.js`)),
    wasm: writeHashed(`${name}.wasm`, wasm(build)),
  };
}

for (const folder of ["dist", "npm"]) {
  rmSync(inWeb(folder), { recursive: true, force: true });
  mkdirSync(inWeb(folder));
}

const worker = compile("src/worker/main.ts", {
  CPU_WASM_FILE: writeHashed("cpu.wasm", wasm("cpu")),
  WEBGPU_FILES: webGpuFiles("webgpu", "webgpu-plain"),
  OPINION_FILES: webGpuFiles("opinion", "webgpu-opinion"),
});
const constants = {
  WORKER_FILE: writeHashed("worker.js", worker),
  ELEMENT_CSS: compile("src/element/element.css"),
  FORMAT: Number(read("../crates/core/src/bundle/mod.rs").match(/FORMAT: u32 = (\d+)/)?.[1]),
};
write("dejabug.js", compile("src/dejabug.ts", constants));

const styles = writeHashed("site.css", compile("src/site/site.css"));
for (const [page, script, title] of [
  ["index.html", "report", "Report a bug"],
  ["topics.html", "topics", "Topics"],
  ["why.html", "why", "Why they match"],
] as const) {
  const parts: Record<string, string> = {
    $TITLE: title,
    $STYLES: styles,
    $SCRIPT: writeHashed(`${script}.js`, compile(`src/site/${script}.ts`)),
    $CONTENT: read(`pages/${page}`),
  };
  const html = read("pages/layout.html").replace(/\$[A-Z]+/g, (name) => parts[name] ?? name);
  write(page, html.replace(`<a href="${page}"`, '$& aria-current="page"'));
}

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
execSync("tsc --project package", { cwd: inWeb("."), stdio: "inherit" });

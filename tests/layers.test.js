// Holds the code to the table of layers in ARCHITECTURE.md, so that it has no import circle.

import assert from "node:assert/strict";
import { globSync, readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { inRepository } from "./support/dejabug.js";

const read = (path) => readFileSync(inRepository(path), "utf8");
const quoted = (text) => [...text.matchAll(/`(\w+)`/g)].map((match) => match[1]);

const layers = [...read("ARCHITECTURE.md").matchAll(/^\| `crates\/(\w+)` \|.*\|(.*)\|$/gm)].map(
  ([, crate, modules]) => ({ crate, modules: quoted(modules) }),
);
const crates = layers.map(({ crate }) => crate);

/** The first name of each path that follows `root::`, also within braces. */
function namesAfter(root, code) {
  const paths = code.matchAll(new RegExp(`\\b${root}::(\\w+|\\{[^;]*\\})`, "g"));
  const outermost = (list) =>
    list
      .slice(1, -1)
      .replace(/\{[^{}]*\}/g, "")
      .split(",");
  return [...paths]
    .flatMap(([, path]) => (path.startsWith("{") ? outermost(path) : [path]))
    .flatMap((path) => path.match(/\w+/) ?? []);
}

test("each crate uses only those above it, and none that comes before core uses Burn", () => {
  assert.deepEqual(crates.toSorted(), readdirSync(inRepository("crates")).toSorted());
  const needs = (crate) => read(`crates/${crate}/Cargo.toml`).match(/(?<=^dejabug-)\w+/gm) ?? [];
  for (const [at, crate] of crates.entries()) {
    const later = needs(crate).filter((other) => !crates.slice(0, at).includes(other));
    assert.deepEqual(later, [], crate);
  }
  for (const crate of crates.slice(0, crates.indexOf("core"))) {
    assert.doesNotMatch(read(`crates/${crate}/Cargo.toml`), /^burn/m);
  }
});

for (const { crate, modules } of layers) {
  test(`each module of ${crate} uses only those before it`, () => {
    const source = `crates/${crate}/src`;
    const root = read(`${source}/${crate === "cli" ? "main" : "lib"}.rs`);
    const declared = root.match(/(?<=^(pub )?mod )\w+/gm);
    assert.deepEqual(modules.toSorted(), declared.toSorted());

    const owners = new Map(
      modules.flatMap((module) => [module, ...namesAfter(module, root)].map((it) => [it, module])),
    );
    for (const [at, module] of modules.entries()) {
      for (const file of globSync(`${module}{.rs,/**/*.rs}`, { cwd: inRepository(source) })) {
        const code = read(`${source}/${file}`).replace(/\/\/.*/g, "");
        // In a module's top file `super` is the crate, except within the tests below it.
        const isTop = [`${module}.rs`, `${module}/mod.rs`].includes(file);
        const names = [
          ...namesAfter("crate", code),
          ...namesAfter("super", isTop ? code.split("#[cfg(test)]\nmod tests")[0] : ""),
        ];
        const later = names.filter((name) => modules.indexOf(owners.get(name)) > at);
        assert.deepEqual(later, [], `${source}/${file}`);
      }
    }
  });
}

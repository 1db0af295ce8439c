// What is shipped, used outside the checkout.

import assert from "node:assert/strict";
import { cp, mkdir, readdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { test } from "node:test";
import { build, createServer, preview } from "vite";
import { ask, firstError, startBrowser } from "./support/browser.js";
import { inRepository, run, sampleBundle, scratchFolder, serve } from "./support/dejabug.js";
import { ORIGINAL_TITLE } from "./support/drafts.js";

const open = startBrowser();

async function unpackedProgram(folder) {
  const archive = (await run(inRepository("scripts/package"), [])).trim();
  await run("tar", ["-xzf", inRepository(archive), "-C", folder]);
  return join(folder, (await readdir(folder))[0], "dejabug");
}

test("the packaged program trains and serves on its own", async (t) => {
  const folder = await scratchFolder(t);
  const program = process.env.DEJABUG_INSTALLED
    ? process.env.DEJABUG
    : await unpackedProgram(folder);
  await cp(inRepository("crates/cli/sample/reports.jsonl"), join(folder, "reports.jsonl"));
  await run(program, ["train", "reports.jsonl", "--out", "bundle", "--teacher", "none"], {
    cwd: folder,
  });

  const page = await open(t, await serve(t, join(folder, "bundle"), program));
  assert.equal((await ask(page, ORIGINAL_TITLE)).matches[0].title, ORIGINAL_TITLE);
});

test("the npm package, installed from its tarball into a Vite project", async (t) => {
  const root = await scratchFolder(t);
  const write = (name, content) => writeFile(join(root, name), content);
  await write("package.json", '{"type": "module"}');
  await write(
    "index.html",
    `<input id="title"><deja-bug bundle="/bundle/" title-field="#title"></deja-bug>
     <script type="module" src="main.ts"></script>`,
  );
  await write(
    "main.ts",
    `import { load, type Result } from "dejabug";
     const result: Result = await (await load("/bundle/")).check({ title: ${JSON.stringify(ORIGINAL_TITLE)} });
     document.querySelector("deja-bug")?.addEventListener("dejabug:follow", ({ detail }) => detail.words.join());
     // @ts-expect-error: the types are not just "any"
     result.nothing;
     document.title = result.matches[0]?.id ?? "";`,
  );
  await mkdir(join(root, "public"));
  await cp(sampleBundle(), join(root, "public/bundle"), { recursive: true });
  const tarball = (
    await run("npm", ["pack", "--silent", inRepository("web/npm")], { cwd: root })
  ).trim();
  await run("npm", ["install", "--offline", "--no-audit", tarball], { cwd: root });

  const config = {
    root,
    logLevel: "warn",
    server: { host: "127.0.0.1", port: 0 },
    preview: { host: "127.0.0.1", port: 0 },
  };
  async function openAt(t, server) {
    t.after(() => server.close());
    return open(t, server.resolvedUrls.local[0]);
  }
  function compile(...args) {
    const options = "--strict --noEmit --target es2022 --module preserve".split(" ");
    return run(inRepository("node_modules/.bin/tsc"), [...options, ...args], { cwd: root });
  }
  async function assertWorks(page) {
    await page.waitForFunction(() => document.title === "262");
    assert.equal((await ask(page, ORIGINAL_TITLE)).warn, true);
  }

  await t.test("has types, and can be imported on a server", async () => {
    await compile("main.ts");
    const script = 'console.log(typeof (await import("dejabug")).load)';
    assert.equal(
      await run("node", ["--input-type=module", "-e", script], { cwd: root }),
      "function\n",
    );
  });

  await t.test("compiles the React recipe of the docs, and checks its attributes", async () => {
    const docs = await readFile(inRepository("docs/embedding.md"), "utf8");
    await write(
      "recipe.tsx",
      `${docs.match(/```[jt]sx\n(.*?)```/s)[1]}
       // @ts-expect-error: the attributes have types
       <deja-bug backend="cuda" />;`,
    );
    await cp(inRepository("node_modules/@types/react"), join(root, "node_modules/@types/react"), {
      recursive: true,
    });
    await cp(inRepository("node_modules/csstype"), join(root, "node_modules/csstype"), {
      recursive: true,
    });
    await compile("--jsx", "react-jsx", "recipe.tsx");
  });

  await t.test("works in development", async (t) => {
    await assertWorks(await openAt(t, await (await createServer(config)).listen()));
  });

  await t.test("works in a production build", async (t) => {
    await build(config);
    await assertWorks(await openAt(t, await preview(config)));
  });

  await t.test("says so if the bundle is of another format", async (t) => {
    const path = "dist/bundle/manifest.json";
    await write(
      path,
      JSON.stringify({ ...JSON.parse(await readFile(join(root, path))), format: 999 }),
    );
    const page = await openAt(t, await preview(config));
    await page.focus("#title");
    assert.match(await firstError(page), /format 999.*upgrade the package/);
  });
});

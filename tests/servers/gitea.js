// Gitea with the custom template, on SQLite.

import { execFileSync } from "node:child_process";
import { chmod, cp, mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { inRepository, run } from "../support/dejabug.js";
import { Server } from "./server.js";

export const PASSWORD = "only-for-this-test";
const FORM = `name: Bug report
about: Something is broken
body:
  - { type: input, id: version, attributes: { label: Version } }
  - { type: textarea, id: what-happened, attributes: { label: "What happened?" } }`;

const settings = ({ port, origin }) => `
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = ${port}
ROOT_URL = ${origin}/
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
[security]
INSTALL_LOCK = true
[cron.update_checker]
ENABLED = false
`;

/** An empty site. `addUser` gives a function that calls the API as that user, with their `token` on it. */
export async function startGiteaSite(t) {
  const server = await Server.reserve(t);
  const { folder } = server;
  await cp(inRepository("integrations/gitea"), join(folder, "custom"), { recursive: true });
  await mkdir(join(folder, "custom/conf"));
  await writeFile(join(folder, "custom/conf/app.ini"), settings(server));

  // Gitea does not run as root, and another user may not reach root's own copy of it.
  const program = join(folder, "gitea");
  await cp(execFileSync("which", ["gitea"], { encoding: "utf8" }).trim(), program, {
    dereference: true,
  });
  const options = {
    cwd: folder,
    env: { PATH: process.env.PATH, HOME: folder, GITEA_WORK_DIR: folder },
  };
  if (process.getuid() === 0) {
    Object.assign(options, { uid: 65534, gid: 65534 });
    await run("chown", ["-R", "65534:65534", folder]);
    await chmod(folder, 0o755);
  }
  await run(program, ["migrate"], options);
  await server.start(program, ["web"], options);

  async function addUser(name) {
    const account = ["--username", name, "--password", PASSWORD, "--email", `${name}@example.org`];
    const flags = [
      "--must-change-password=false",
      "--access-token",
      "--access-token-scopes",
      "all",
    ];
    const said = await run(program, ["admin", "user", "create", ...account, ...flags], options);
    const [token] = said.match(/[0-9a-f]{40}/);
    return Object.assign(server.api("/api/v1/", { Authorization: `token ${token}` }), { token });
  }
  return { origin: server.origin, folder, addUser };
}

export async function startGitea(t, components) {
  const { origin, folder, addUser } = await startGiteaSite(t);
  const [owner, stranger] = [await addUser("acme"), await addUser("stranger")];
  await owner("POST", "user/repos", { name: "app", auto_init: true, default_branch: "main" });
  await owner("POST", "user/repos", { name: "staff", private: true });
  await owner("POST", "repos/acme/staff/issues", { title: "For staff" });
  const api = (method, path, body) => owner(method, `repos/acme/app/${path}`, body);
  const commit = (path, text, more) =>
    api("POST", `contents/${path}`, { content: btoa(text), ...more });
  await commit(".gitea/ISSUE_TEMPLATE/bug.yml", FORM);
  await commit(".gitea/ISSUE_TEMPLATE/config.yml", "blank_issues_enabled: false");
  const labels = {};
  for (const name of components) {
    labels[name] = (await api("POST", "labels", { name, color: "#c5def5" })).id;
  }
  const milestone = (await api("POST", "milestones", { title: "2.4" })).id;
  const comment = (id, body) => api("POST", `issues/${id}/comments`, { body });

  /** Gitea closes an issue in the background. */
  async function closing(id) {
    while ((await api("GET", `issues/${id}`)).state !== "closed");
  }

  return {
    url: `${origin}/acme/app`,
    privateUrl: `${origin}/acme/staff`,
    form: /template=.*bug\.yml.*&field:what-happened=\{body\}/,
    options: ["--tracker", "gitea"],
    token: ["GITEA_TOKEN", owner.token],
    bundle: join(folder, "custom/public/assets/dejabug/acme/app"),
    fields: {
      title: "#issue_title",
      body: "#new-issue textarea:visible",
      send: "#new-issue .button.primary:visible",
    },
    async signIn(page) {
      await page.fill("#user_name", "stranger");
      await page.fill("#password", PASSWORD);
      await page.press("#password", "Enter");
    },
    async component(page) {
      const id = await page.inputValue("[name=label_ids]");
      return page
        .locator(`[name=label_ids] ~ .list .item:visible`)
        .filter({ hasText: id && /./ })
        .innerText();
    },

    async file({ title, body, component }) {
      return `${(await api("POST", "issues", { title, body, labels: [labels[component]] })).number}`;
    },
    comment,
    /** By a merged pull request, whose own comment is no issue's. */
    async fix(id) {
      await api("PATCH", `issues/${id}`, { milestone });
      await commit("fix.txt", "mended", { new_branch: "fix" });
      const pull = { title: "Mend it", body: `Fixes #${id}`, head: "fix", base: "main" };
      const { number } = await api("POST", "pulls", pull);
      await comment(number, "Duplicate of #1");
      while (
        !(await api("POST", `pulls/${number}/merge`, { Do: "merge" }).then(() => true, isNotReady))
      );
      await closing(id);
    },
    async fixByCommit(id) {
      await commit("other.txt", "mended", { message: `Fixes #${id}` });
      await closing(id);
    },
    async link(id, original) {
      await stranger("POST", `repos/acme/app/issues/${id}/comments`, { body: "Duplicate of #2" });
      await comment(id, `Duplicate of #${original}`);
      await api("PATCH", `issues/${id}`, { state: "closed" });
    },
    delete: (id) => api("DELETE", `issues/${id}`),
    hidings: [],
  };
}

function isNotReady(error) {
  if (!error.message.includes("try again later")) throw error;
}

// Debian's Redmine with the plugin, run from a copy that has a database of its own.

import { cp, mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { inRepository, run } from "../support/dejabug.js";
import { Server } from "./server.js";

const SETUP = `
  ActiveRecord::Migration.verbose = false
  ActiveRecord::Base.connection.migration_context.migrate
  ActiveRecord::Base.descendants.each(&:reset_column_information)
  Redmine::DefaultData::Loader.load('en')
  Setting.rest_api_enabled = '1'
  Role.anonymous.add_permission!(:add_issues)
  Role.anonymous.set_permission_trackers(:view_issues, [1, 2]).save!
  admin = User.find_by(admin: true)
  admin.update!(must_change_passwd: false)
  print admin.api_key`;
const [BUG, FEATURE, HIDDEN_TRACKER] = [1, 2, 3];
const CLOSED = 5;

async function install(root) {
  const isOwn = (path) => !/\/(instances|database\.yml)$/.test(path);
  await cp("/usr/share/redmine", root, { recursive: true, dereference: true, filter: isOwn });
  await cp(inRepository("integrations/redmine"), join(root, "plugins"), { recursive: true });
  const instance = join(root, "instances/default");
  for (const name of ["config", "log", "tmp", "files"]) {
    await mkdir(join(instance, name), { recursive: true });
  }
  const database = `production: { adapter: sqlite3, database: ${root}/db.sqlite }`;
  for (const folder of [root, instance])
    await writeFile(join(folder, "config/database.yml"), database);
}

export async function startRedmine(t, components) {
  const server = await Server.reserve(t);
  const root = join(server.folder, "redmine");
  await install(root);
  const options = {
    cwd: root,
    env: { ...process.env, RAILS_ENV: "production", SECRET_KEY_BASE: "test" },
  };
  const key = (await run("ruby", ["bin/rails", "runner", SETUP], options)).slice(-40);
  const listening = ["-o", "127.0.0.1", "-p", `${server.port}`];
  await server.start(
    "rackup",
    ["-r", "webrick", "-s", "webrick", "-E", "production", ...listening],
    options,
  );

  const api = server.api("/", { "X-Redmine-API-Key": key });
  const addProject = async (identifier, more) => {
    const project = { name: identifier, identifier, is_public: true, ...more };
    return (await api("POST", "projects.json", { project })).project.id;
  };
  const project = await addProject("app");
  const staff = await addProject("staff", { parent_id: project, is_public: false });
  const categories = {};
  for (const name of components) {
    const added = await api("POST", "projects/app/issue_categories.json", {
      issue_category: { name },
    });
    categories[name] = added.issue_category.id;
  }
  const { version } = await api("POST", "projects/app/versions.json", { version: { name: "2.4" } });
  const change = (id, issue) => api("PUT", `issues/${id}.json`, { issue });

  return {
    url: `${server.origin}/projects/app`,
    privateUrl: `${server.origin}/projects/staff`,
    form: /\/projects\/app\/issues\/new\?/,
    token: ["REDMINE_API_KEY", key],
    bundle: join(root, "public/dejabug/app"),
    fields: { title: "#issue_subject", body: "#issue_description", send: "[name=commit]" },
    component: (page) => page.locator("#issue_category_id option:checked").textContent(),
    async redraw(page) {
      const subject = await page.$("#issue_subject");
      await page.selectOption("#issue_tracker_id", `${FEATURE}`);
      await page.waitForFunction((subject) => !subject.isConnected, subject);
    },

    async file({ title, body, component }) {
      const issue = {
        subject: title,
        description: body,
        category_id: categories[component],
        tracker_id: BUG,
      };
      return `${(await api("POST", "projects/app/issues.json", { issue })).issue.id}`;
    },
    comment: (id, notes) => change(id, { notes }),
    commentPrivately: (id, notes) => change(id, { notes, private_notes: true }),
    fix: (id) => change(id, { status_id: CLOSED, fixed_version_id: version.id }),
    // This leaves the issue open, and its time as it was.
    link: (id, original) =>
      api("POST", `issues/${id}/relations.json`, {
        relation: { issue_to_id: original, relation_type: "duplicates" },
      }),
    delete: (id) => api("DELETE", `issues/${id}.json`),
    hidings: [
      (id) => change(id, { is_private: true }),
      (id) => change(id, { tracker_id: HIDDEN_TRACKER }),
      (id) => change(id, { project_id: staff }),
    ],
  };
}

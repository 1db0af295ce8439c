// Trac with the snippet. It has no API, so its tickets are filed through its own forms.

import { appendFile, cp, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { inRepository, run } from "../support/dejabug.js";
import { Server } from "./server.js";

// The times in its CSV are then neither UTC nor marked as anything else.
const SETTINGS = [
  ["trac", "default_timezone", "GMT +9:00"],
  ["components", "tracopt.perm.authz_policy.*", "enabled"],
  ["trac", "permission_policies", "AuthzPolicy,DefaultTicketPolicy,DefaultPermissionPolicy"],
  ["authz_policy", "authz_file", "authz"],
];

export async function startTrac(t, components) {
  const server = await Server.reserve(t);
  const root = join(server.folder, "app");
  const admin = (...args) => run("trac-admin", [root, ...args]);
  await admin("initenv", "App", "sqlite:db/trac.db");
  await cp(inRepository("integrations/trac"), root, { recursive: true });
  await writeFile(join(root, "conf/authz"), "");
  for (const setting of SETTINGS) await admin("config", "set", ...setting);
  for (const name of components) await admin("component", "add", name);
  await admin("milestone", "add", "2.4");
  await admin("permission", "add", "anonymous", "TICKET_CREATE", "TICKET_MODIFY");
  await server.start("tracd", ["--hostname", "127.0.0.1", "--port", `${server.port}`, root]);
  const url = `${server.origin}/app`;

  /** Sends a page's form, and gives the number of the ticket that it leads to. */
  async function submit(page, fields) {
    const html = await (await fetch(`${url}/${page}`)).text();
    const hidden = html
      .matchAll(/name="(start_time|view_time)"\s+value="(\d+)"/g)
      .map((it) => it.slice(1));
    const response = await fetch(`${url}/${page}`, {
      method: "POST",
      headers: { Cookie: "trac_form_token=test" },
      body: new URLSearchParams({
        __FORM_TOKEN: "test",
        submit: "1",
        ...Object.fromEntries(hidden),
        ...fields,
      }),
      redirect: "manual",
    });
    const number = response.headers.get("location")?.match(/ticket\/(\d+)/)?.[1];
    if (!number)
      throw new Error(`${page}: ${(await response.text()).match(/id="warning".*?<\/div>/s)}`);
    return number;
  }
  const resolve = (id, as, fields) =>
    submit(`ticket/${id}`, { action: "resolve", action_resolve_resolve_resolution: as, ...fields });

  return {
    url,
    form: /\/newticket\?.*&component=\{component\}/,
    options: ["--tracker", "trac"],
    bundle: join(root, "htdocs/dejabug"),
    fields: { title: "#field-summary", body: "#field-description", send: "[name=submit]" },
    component: (page) => page.inputValue("#field-component"),

    file: ({ title, body, component }) =>
      submit("newticket", {
        action: "create",
        field_summary: title,
        field_description: body,
        field_component: component,
      }),
    comment: (id, comment) => submit(`ticket/${id}`, { action: "leave", comment }),
    fix: (id) => resolve(id, "fixed", { field_milestone: "2.4" }),
    link: (id, original) =>
      resolve(id, "duplicate", { comment: `Unlike #2, a dup of ticket:${original}.` }),
    delete: (id) => admin("ticket", "remove", id),
    hidings: [(id) => appendFile(join(root, "conf/authz"), `[ticket:${id}]\n* =\n`)],
  };
}

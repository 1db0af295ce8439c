// Puts the element of footer.tmpl into Gitea's form, and turns its component into a label.

const { content } = /** @type {HTMLTemplateElement} */ (document.getElementById("dejabug"));
const bundle = content.querySelector("deja-bug")?.getAttribute("bundle");
const suggestion = /** @type {HTMLSelectElement} */ (content.querySelector("select"));
const labels = /** @type {HTMLInputElement | null} */ (document.querySelector("[name=label_ids]"));
const sidebar = labels?.closest(".issue-sidebar-combo");

/** The label that was suggested last, unless the issue had it already. @type {Element | undefined} */
let suggested;

/** Gitea's own way is a click in the open menu, which would take the focus. */
function suggest() {
  if (!labels || !sidebar) return;
  const item = sidebar.querySelector(`.menu > [data-value="${suggestion.value}"]`);
  suggested?.classList.remove("checked");
  const scope = CSS.escape(item?.getAttribute("data-scope") ?? "");
  const isTaken =
    item?.matches(".checked") ||
    (scope && sidebar.querySelector(`.checked[data-scope="${scope}"]`));
  suggested = isTaken ? undefined : (item ?? undefined);
  suggested?.classList.add("checked");

  const checked = [...sidebar.querySelectorAll(".menu > .checked")];
  labels.value = checked.map((label) => label.getAttribute("data-value")).join();
  const none = /** @type {Element} */ (sidebar.querySelector(".empty-list"));
  none.classList.toggle("tw-hidden", checked.length > 0);
  const shown = checked.flatMap((label) => label.querySelector(".ui.label")?.cloneNode(true) ?? []);
  none.parentElement?.replaceChildren(none, ...shown.map(asItem));
}

/** @param {Node} label */
function asItem(label) {
  const item = Object.assign(document.createElement("span"), { className: "item" });
  item.append(label);
  return item;
}

suggestion.addEventListener("change", suggest);
// From the reporter's first choice on, the labels are theirs.
sidebar?.querySelector(".menu")?.addEventListener("click", () => suggestion.remove());

// A repository without a bundle keeps its form as it is.
import(`${bundle}dejabug.js`).then(
  () => document.querySelector("#new-issue .segment.content > :last-child")?.before(content),
  () => {},
);

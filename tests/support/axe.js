import axe from "axe-core";

/** What axe finds in the page, or in a part of it. */
export async function violations(page, within = "html") {
  await page.evaluate(axe.source);
  const found = await page.evaluate((within) => axe.run(within), within);
  return found.violations.flatMap(({ id, nodes }) =>
    nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`),
  );
}

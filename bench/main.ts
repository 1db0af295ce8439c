import { cpus } from "node:os";
import { benchBrowser } from "./browser.ts";
import { benchCommands, benchImport, benchTraining } from "./commands.ts";
import { benchSync } from "./sync.ts";

const PARTS = {
  import: benchImport,
  commands: benchCommands,
  sync: benchSync,
  training: benchTraining,
  browser: benchBrowser,
};

console.log(`${cpus().length} cores of ${cpus()[0]?.model}`);
const asked = process.argv.slice(2);
for (const [name, run] of Object.entries(PARTS)) {
  if (asked.length === 0 || asked.includes(name)) await run();
}

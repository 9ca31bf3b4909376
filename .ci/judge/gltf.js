// Exports every entity as a .glb, and fails on any error or warning from Khronos's validator.

const { readFileSync } = require("node:fs");
const { join } = require("node:path");
// @ts-expect-error: it has no types.
const { validateBytes } = require("gltf-validator");
const { mobsmith, packs, scratch, run, fail, entities } = require("./common.js");

const WARNING = 1;

async function main() {
  const [file, ids] = [join(scratch, "entity.glb"), entities()];
  for (const id of ids) {
    run(mobsmith, "export", packs, "--entity", id, "-o", file);
    /** @type {{ severity: number, pointer: string, message: string }[]} */
    const messages = (await validateBytes(new Uint8Array(readFileSync(file)), { maxIssues: 0 })).issues.messages;
    messages.filter((issue) => issue.severity <= WARNING).forEach((issue) => fail(`${id}: ${issue.pointer}: ${issue.message}`));
  }
  console.log(`validated the .glb of ${ids.length} entities`);
}

main();

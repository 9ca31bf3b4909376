// Exports every entity of some packs, and fails on any error or warning from Khronos's validator.
// usage: node validate-gltf.js MOBSMITH PACKS SCRATCH_FOLDER

const { execFileSync } = require("node:child_process");
const { readFileSync } = require("node:fs");
const { join } = require("node:path");
const { validateBytes } = require("gltf-validator");

const [mobsmith, packs, scratch] = process.argv.slice(2);
const run = (...args) => execFileSync(mobsmith, args, { stdio: "pipe" });
const WARNING = 1;

async function main() {
  const { entities } = JSON.parse(run("list", packs, "--json"));
  const file = join(scratch, "entity.glb");
  for (const id of entities) {
    run("export", packs, "--entity", id, "-o", file);
    const { issues } = await validateBytes(new Uint8Array(readFileSync(file)), { maxIssues: 0 });
    for (const issue of issues.messages.filter((issue) => issue.severity <= WARNING)) {
      console.error(`${id}: ${issue.pointer}: ${issue.message}`);
      process.exitCode = 1;
    }
  }
  console.log(`validated the .glb of ${entities.length} entities`);
}

main();

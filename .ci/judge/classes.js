// Exports each entity as a Java and a C++ class, compiles those against stand-ins for the games' own with every warning
// on, runs them, and compares their poses with mobsmith's. A class that says it lost part of its shape is only compiled.

const { spawnSync } = require("node:child_process");
const { mkdirSync, readdirSync, writeFileSync } = require("node:fs");
const { join } = require("node:path");
const { mobsmith, packs, scratch, INPUTS, run, fail, entities, compare } = require("./common.js");

const folder = join(scratch, "classes");
const numbers = INPUTS.flatMap((inputs) => Object.values(inputs).map(String));
mkdirSync(folder, { recursive: true });

/** @type {(extension: string) => { id: string, name: string, file: string, isWhole: boolean }[]} */
const exportAll = (extension) =>
  entities().map((id, index) => {
    const [name, file] = [`Mob${index}`, join(folder, `Mob${index}.${extension}`)];
    const { status, stderr } = spawnSync(mobsmith, ["export", packs, "--entity", id, "-o", file], { encoding: "utf8" });
    if (status !== 0) fail(stderr);
    return { id, name, file, isWhole: !/no scale|a pixel off|free faces/.test(stderr) };
  });

/** @type {(language: string, classes: ReturnType<typeof exportAll>, printed: string) => void} A line for each pose. */
function judge(language, classes, printed) {
  const [lines, whole] = [printed.trim().split("\n"), classes.filter((own) => own.isWhole)];
  for (const own of whole) {
    INPUTS.forEach((inputs, at) => compare(language, own.id, inputs, JSON.parse(lines[classes.indexOf(own) * INPUTS.length + at])));
  }
  if (2 * whole.length < classes.length) fail(`most classes of ${language} lose part of their shape`);
  console.log(`compiled ${classes.length} classes of ${language}, and compared the poses of ${whole.length}`);
}

const java = exportAll("java");
const standIns = readdirSync(join(__dirname, "java"), { recursive: true }).map((file) => join(__dirname, "java", String(file)));
const sources = [...standIns.filter((file) => file.endsWith(".java")), ...java.map((own) => own.file)];
run("javac", "-Xlint:all", "-Werror", "-d", folder, ...sources);
judge("Java", java, run("java", "-cp", folder, "Poses", java.map((own) => own.name).join(), ...numbers));

const cpp = exportAll("cpp");
const main = `int main(int count, char **words) {\n${cpp.map((own) => `  printPoses<${own.name}>(count, words);\n`).join("")}}\n`;
const includes = cpp.map((own) => `#include "${own.name}.h"\n`).join("");
writeFileSync(join(folder, "main.cpp"), `#include "poses.h"\n${includes}${main}`);
// One translation unit compiles several times as fast. The game's own signatures have parameters that a mob may not use.
writeFileSync(join(folder, "all.cpp"), [...cpp.map((own) => own.file), "main.cpp"].map((file) => `#include "${file}"\n`).join(""));
const flags = ["-std=c++11", "-Wall", "-Wextra", "-Wno-unused-parameter", "-Werror", "-I", join(__dirname, "cpp/Minecraft.Client")];
run("g++", ...flags, join(folder, "all.cpp"), "-o", join(folder, "poses"));
judge("C++", cpp, run(join(folder, "poses"), ...numbers));

// Exports an add-on. Blockception's diagnoser must find nothing in it, and npm's Molang must give mobsmith's poses.

const { existsSync, readdirSync, readFileSync } = require("node:fs");
const { join, matchesGlob, relative } = require("node:path");
const { Diagnoser } = require("bc-minecraft-bedrock-diagnoser");
const { MinecraftData, ProjectData } = require("bc-minecraft-bedrock-project");
const { MCProject } = require("bc-minecraft-project");
const { Molang } = require("molang");
const { mobsmith, packs, scratch, INPUTS, run, fail, compare } = require("./common.js");

// With "bp" in its name, every run shows that the verdict does not depend on the folder.
const folder = join(scratch, "rp-and-bp");
run(mobsmith, "export", packs, "--all", "-o", `${folder}.mcaddon`);
run("unzip", "-oq", `${folder}.mcaddon`, "-d", folder);

// The diagnoser takes a file for a behaviour pack's if any folder above it has "bp" in its name, as a temporary one may.
// So the URIs that it gets start at the add-on's root, as in `/rp/manifest.json`.
/** @type {(within: string) => string[]} */
const filesIn = (within) =>
  readdirSync(join(folder, within), { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join("/", relative(folder, entry.parentPath), entry.name));

/** @type {(path: string) => any} */
const json = (path) => JSON.parse(readFileSync(path, "utf8"));

function diagnose() {
  /** @type {(uri: string) => any} */
  const getDocument = (uri) => existsSync(join(folder, uri)) && { uri, getText: () => readFileSync(join(folder, uri), "utf8") };
  /** @type {any} */
  const context = {
    getDocument,
    getFiles: (/** @type {string} */ within, /** @type {string[]} */ patterns) =>
      filesIn(within).filter((file) => patterns.some((pattern) => matchesGlob(relative(within, file), pattern))),
    getProjectData: () => new MinecraftData(data),
    getDiagnoser: (/** @type {{ uri: string }} */ { uri }, /** @type {unknown} */ project) => {
      const add = (/** @type {unknown} */ _, /** @type {string} */ message) => fail(`${uri}: ${message}`);
      return { context, project, add, done() {} };
    },
  };
  const [data, diagnoser] = [new ProjectData(context), new Diagnoser(context)];
  ["rp", "bp"].forEach((pack) => data.addPack(`/${pack}/manifest.json`, MCProject.createEmpty()));
  const documents = filesIn("/").filter((file) => !file.endsWith(".png")).map(getDocument);
  documents.forEach((document) => data.process(document));
  documents.forEach((document) => diagnoser.process(document));
  console.log(`diagnosed ${documents.length} files`);
}

/** @type {(inputs: import("./common.js").Inputs, health: number) => Record<string, unknown>} */
const queries = (inputs, health) => ({
  "query.modified_distance_moved": inputs.time,
  "query.modified_move_speed": inputs.r,
  "query.life_time": inputs.bob / 20,
  "query.target_y_rotation": inputs.yRot,
  "query.target_x_rotation": inputs.xRot,
  "query.health": health,
  "query.is_on_ground": 1,
  "query.position": () => 0,
  "query.position_delta": () => 0,
  ...Object.fromEntries(["delta_time", "hurt_time", "is_baby", "is_riding", "body_y_rotation"].map((name) => [`query.${name}`, 0])),
  "variable.attack_time": 0,
});

/** @type {(name: string, inputs: import("./common.js").Inputs) => void} */
function evaluate(name, inputs) {
  const { identifier, scripts } = json(join(folder, `rp/entity/${name}.entity.json`))["minecraft:client_entity"].description;
  const health = json(join(folder, `bp/entities/${name}.json`))["minecraft:entity"].components["minecraft:health"].value;
  const molang = new Molang(queries(inputs, health), { useCache: false });
  for (const line of [...(scripts.initialize ?? []), ...(scripts.pre_animation ?? [])]) {
    molang.execute(line);
    // The game's comparisons give numbers. This library's give booleans, and its `!` then refuses them.
    const variable = line.split(" ")[0];
    const value = molang.execute(variable);
    if (value === 0 || value === 1) molang.execute(`${variable} = ${value};`);
  }
  const channels = json(join(folder, `rp/animations/${name}.animation.json`)).animations[`animation.${name}.pose`].bones;
  /** @type {(bone: string, channel: string, usual: number) => number[]} */
  const channel = (bone, channel, usual) =>
    (channels[bone]?.[channel] ?? [usual, usual, usual]).map((/** @type {unknown} */ value) => Number(molang.execute(String(value))));

  /** @type {(point: number[], from: number[]) => number[]} */
  const offset = (point, from) => [point[0] - from[0], from[1] - point[1], point[2] - from[2]];
  const radians = (/** @type {number[]} */ degrees) => degrees.map((angle) => (angle * Math.PI) / 180);
  /** @type {any[]} */
  const bones = json(join(folder, `rp/models/entity/${name}.geo.json`))["minecraft:geometry"][0].bones;
  /** @type {import("./common.js").Part[]} */
  const parts = bones.map((bone) => {
    const parent = bones.findIndex((other) => other.name === bone.parent);
    const shift = offset(channel(bone.name, "position", 0), [0, 0, 0]);
    const position = offset(bone.pivot, bones[parent]?.pivot ?? [0, 24, 0]).map((value, axis) => value + shift[axis]);
    const rotation = channel(bone.name, "rotation", 0).map((angle, axis) => angle + (bone.rotation?.[axis] ?? 0));
    return { parent, pose: [...position, ...radians(rotation), ...channel(bone.name, "scale", 1)], boxes: [] };
  });
  bones.forEach((bone, parent) => {
    for (const { origin, size, inflate = 0, pivot = bone.pivot, rotation = [0, 0, 0] } of bone.cubes ?? []) {
      const low = offset([origin[0], origin[1] + size[1], origin[2]], pivot);
      const box = [...low.map((end) => end - inflate), ...low.map((end, axis) => end + size[axis] + inflate)];
      parts.push({ parent, pose: [...offset(pivot, bone.pivot), ...radians(rotation), 1, 1, 1], boxes: [box] });
    }
    for (const corner of (bone.poly_mesh?.positions ?? []).map((/** @type {number[]} */ at) => offset(at, bone.pivot))) {
      parts[parent].boxes.push([...corner, ...corner]);
    }
  });
  compare("the Molang", identifier, inputs, parts);
}

diagnose();
const names = readdirSync(join(folder, "rp/entity")).map((file) => file.replace(".entity.json", ""));
names.forEach((name) => INPUTS.forEach((inputs) => evaluate(name, inputs)));
console.log(`evaluated the Molang of ${names.length} entities`);

// What the judges share. Each is run as `node JUDGE.js MOBSMITH PACKS SCRATCH_FOLDER`.

const { execFileSync } = require("node:child_process");

const [mobsmith, packs, scratch] = process.argv.slice(2);

/** Blocks by which a corner may be off. */
const TOLERANCE = 0.002;

/** @typedef {{ time: number, r: number, bob: number, yRot: number, xRot: number }} Inputs */
/** @type {Inputs[]} */
const INPUTS = [
  { time: 0, r: 0, bob: 0, yRot: 0, xRot: 0 },
  { time: 7.3, r: 0.9, bob: 41.5, yRot: 35, xRot: -12 },
  { time: 22.1, r: 0.35, bob: 173.25, yRot: -50, xRot: 25 },
];

/**
 * @typedef {object} Part As a model class has it: pixels with y down, and radians.
 * @property {number} parent Its place among the parts, or -1.
 * @property {number[]} pose Position, rotation and scale.
 * @property {number[][]} boxes The least corner and the greatest, of those that show.
 */

/** @type {(program: string, ...args: string[]) => string} */
const run = (program, ...args) => execFileSync(program, args, { stdio: "pipe", encoding: "utf8", maxBuffer: 1 << 28 });

/** @type {(what: string) => void} */
function fail(what) {
  console.error(what);
  process.exitCode = 1;
}

/** @type {() => string[]} */
const entities = () => JSON.parse(run(mobsmith, "list", packs, "--json")).entities;

/** @type {(point: number[], pose: number[]) => number[]} */
function moved(point, pose) {
  const at = point.map((value, axis) => value * pose[6 + axis]);
  for (const [axis, one, other] of [[0, 1, 2], [1, 2, 0], [2, 0, 1]]) {
    const [cos, sin] = [Math.cos(pose[3 + axis]), Math.sin(pose[3 + axis])];
    [at[one], at[other]] = [at[one] * cos - at[other] * sin, at[one] * sin + at[other] * cos];
  }
  return at.map((value, axis) => value + pose[axis]);
}

/** @type {(parts: Part[]) => number[][]} In blocks from the feet. */
function cornersOf(parts) {
  return parts.flatMap((part, index) =>
    part.boxes.flatMap((box) =>
      [0, 1, 2, 3, 4, 5, 6, 7].map((bits) => {
        let point = [0, 1, 2].map((axis) => box[axis + 3 * ((bits >> axis) & 1)]);
        for (let at = index; at >= 0; at = parts[at].parent) point = moved(point, parts[at].pose);
        return [point[0] / 16, (24 - point[1]) / 16, -point[2] / 16];
      }),
    ),
  );
}

/** @type {Map<string, number[][]>} */
const dumped = new Map();

/**
 * Fails unless each corner of the base model, as mobsmith draws it, is a corner of one of these parts' boxes.
 * @type {(what: string, id: string, inputs: Inputs, parts: Part[]) => void}
 */
function compare(what, id, inputs, parts) {
  const sets = Object.entries(inputs).flatMap(([name, value]) => ["--set", `${name}=${value}`]);
  const key = [id, ...sets].join(" ");
  if (!dumped.has(key)) {
    /** @type {{ layer: number, pos: number[][] }[]} */
    const quads = JSON.parse(run(mobsmith, "dump", packs, "--entity", id, ...sets)).quads;
    dumped.set(key, quads.filter((quad) => quad.layer === 0).flatMap((quad) => quad.pos));
  }
  const [wanted, corners] = [dumped.get(key) ?? [], cornersOf(parts)];
  const missing = wanted.filter((a) => !corners.some((b) => Math.hypot(a[0] - b[0], a[1] - b[1], a[2] - b[2]) < TOLERANCE));
  if (missing.length > 0 || wanted.length === 0) fail(`${what} of ${key}: ${missing.length} of ${wanted.length} corners are elsewhere`);
}

module.exports = { mobsmith, packs, scratch, INPUTS, run, fail, entities, compare };

// Draws exported mobs with WebGL, as `mobsmith render` does, and lets a visitor turn and move them.
/* exported show, curve */
"use strict";

/**
 * @typedef {number[]} Matrix Three rows of four.
 * @typedef {{ time: number, r: number, bob: number, yRot: number, xRot: number, vz: number }} Inputs
 * @typedef {Record<string, boolean | number | string>} Values
 * @typedef {[bone: number, sides: number, corners: number[], uvs: number[]]} Quad
 *   Its sides are 0 for a solid's face, 1 for one side of a plane, and 2 when its back is not drawn.
 *
 * @typedef {object} Skin `when`, `tint`, `overlay` and `uvOffset` are places in what `pose` returns.
 * @property {string} image
 * @property {"opaque" | "cutout" | "translucent" | "additive"} blend
 * @property {number} alpha 0 when alpha is opacity, 1 when it only marks what is there, and 2 when less of it glows more.
 * @property {boolean} emissive
 * @property {number} when
 * @property {number | null} tint
 * @property {number | null} overlay
 * @property {number | null} uvOffset
 * @property {Quad[]} quads
 *
 * @typedef {object} Mob
 * @property {string} name
 * @property {number} shadow
 * @property {{ parent: number | null, rest: number[] }[]} bones
 * @property {Skin[]} skins
 * @property {[bone: number, field: number][]} moved What the first values of `pose` are for.
 * @property {{ name: string, label: string, start: boolean | number | string[] }[]} variables
 * @property {string[]} kept
 * @property {(mob: Inputs, data: Values, springs: Values, seconds: number) => number[]} pose
 *
 * @typedef {{ vertices: number[], depth: number }} Face Each vertex is its place in the view, its UV, its face's
 *   rectangle on the sheet, and its light.
 */

const FLOATS = 10;
const HEADER = "#version 300 es\nprecision highp float;\n";
const VERTEX_SHADER = `${HEADER}
layout(location = 0) in vec3 place; layout(location = 1) in vec2 cornerUv;
layout(location = 2) in vec4 cornerRectangle; layout(location = 3) in float cornerLight;
uniform vec4 frame;
out vec2 uv; out vec4 rectangle; out float light;
void main() {
  uv = cornerUv; rectangle = cornerRectangle; light = cornerLight;
  gl_Position = vec4((place.xy - frame.xy) / frame.zw, -place.z / frame.w / 16.0, 1);
}`;
// Reading only inside the face's rectangle keeps its neighbours on the sheet from bleeding in.
const SKIN_SHADER = `${HEADER}
uniform sampler2D sheet; uniform vec4 tint, overlay, uvOffset, look;
in vec2 uv; in vec4 rectangle; in float light; out vec4 colour;
void main() {
  vec2 edge = min(0.02 / vec2(textureSize(sheet, 0)), (rectangle.zw - rectangle.xy) / 2.0);
  vec4 texel = texture(sheet, clamp(uv, rectangle.xy + edge, rectangle.zw - edge) + uvOffset.xy);
  float there = look.y == 0.0 ? texel.a : float(texel.a + (look.y == 2.0 ? dot(texel.rgb, vec3(1)) : 0.0) > 0.0);
  if (look.x == 1.0 && there < 0.5) discard;
  float glow = max(look.z, look.y == 2.0 ? 1.0 - texel.a : 0.0), alpha = look.x < 2.0 ? 1.0 : there * tint.a;
  colour = vec4(mix(texel.rgb * tint.rgb, overlay.rgb, overlay.a) * mix(light, 1.0, glow) * alpha, look.x == 3.0 ? 0.0 : alpha);
}`;
// A line for each block, which slides as the mob walks, and a round shadow.
const FLOOR_SHADER = `${HEADER}
uniform vec4 look; in vec2 uv; out vec4 colour;
void main() {
  vec2 near = 1.0 - min(abs(fract(uv + vec2(0, look.z)) - 0.5) / fwidth(uv), 1.0);
  float line = 0.22 * max(near.x, near.y) * (1.0 - smoothstep(0.3 * look.y, look.y, length(uv)));
  colour = vec4(vec3(line), max(line, 0.38 * (1.0 - smoothstep(0.55 * look.x, look.x, length(uv)))));
}`;

/** @type {(keys: number[][], time: number) => number} Straight lines between pairs of a time and a value. */
function curve(keys, time) {
  const next = keys.findIndex((key) => key[0] > time);
  if (next <= 0) return keys[next === 0 ? 0 : keys.length - 1][1];
  const [[from, a], [to, b]] = [keys[next - 1], keys[next]];
  return a + ((b - a) * (time - from)) / (to - from);
}

/** @type {(value: number, low: number, high: number) => number} */
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

/** @type {(m: Matrix, x: number, y: number, z: number, w?: number) => number[]} */
const apply = (m, x, y, z, w = 1) => [0, 4, 8].map((i) => m[i] * x + m[i + 1] * y + m[i + 2] * z + m[i + 3] * w);

/** @type {(a: Matrix, b: Matrix) => Matrix} */
const multiply = (a, b) =>
  a.map((_, at) => [0, 1, 2].reduce((sum, k) => sum + a[at - (at % 4) + k] * b[4 * k + (at % 4)], at % 4 === 3 ? a[at] : 0));

/** @type {(pose: number[]) => Matrix} A vertex is scaled, turned about x, y and z, and then moved. */
function matrixOf([x, y, z, xRot, yRot, zRot, sx, sy, sz]) {
  const [a, b, c, d, e, f] = [xRot, yRot, zRot].flatMap((angle) => [Math.cos(angle), Math.sin(angle)]);
  return [
    [c * e * sx, (b * d * e - a * f) * sy, (a * d * e + b * f) * sz, x],
    [c * f * sx, (b * d * f + a * e) * sy, (a * d * f - b * e) * sz, y],
    [-d * sx, b * c * sy, a * c * sz, z],
  ].flat();
}

/** @type {(mob: Mob, values: number[]) => (Matrix | null)[]} From each bone's pixels to blocks. Null when it is not drawn. */
function place(mob, values) {
  const poses = mob.bones.map((bone) => [...bone.rest]);
  mob.moved.forEach(([bone, field], at) => (poses[bone][field] = values[at]));
  /** @type {(Matrix | null)[]} */
  const placed = [];
  mob.bones.forEach(({ parent }, bone) => {
    const above = parent === null ? [1 / 16, 0, 0, 0, 0, -1 / 16, 0, 1.5, 0, 0, -1 / 16, 0] : placed[parent];
    placed.push(above && poses[bone][9] ? multiply(above, matrixOf(poses[bone])) : null);
  });
  return placed.map((matrix, bone) => (poses[bone][10] ? null : matrix));
}

/** @type {(corners: number[][], uvs: number[], light: number) => Face} */
function faceOf(corners, uvs, light) {
  const [us, vs] = [0, 1].map((axis) => uvs.filter((_, at) => at % 2 === axis));
  const shared = [Math.min(...us), Math.min(...vs), Math.max(...us), Math.max(...vs), light];
  const vertices = [0, 1, 2, 0, 2, 3].flatMap((at) => [...corners[at], us[at], vs[at], ...shared]);
  return { vertices, depth: corners[0][2] + corners[2][2] };
}

/** @type {(skin: Skin, placed: (Matrix | null)[], view: Matrix) => Face[]} */
function facesOf(skin, placed, view) {
  return skin.quads.flatMap(([bone, sides, numbers, uvs]) => {
    const m = placed[bone];
    if (!m) return [];
    const [a, b, c, d] = [0, 3, 6, 9].map((at) => apply(m, numbers[at], numbers[at + 1], numbers[at + 2]));
    const [u, v] = [c.map((n, i) => n - a[i]), d.map((n, i) => n - b[i])];
    const [x, y, z] = [1, 2, 0].map((i) => u[i] * v[(i + 1) % 3] - u[(i + 1) % 3] * v[i]);
    const size = m[0] * (m[5] * m[10] - m[6] * m[9]) - m[1] * (m[4] * m[10] - m[6] * m[8]) + m[2] * (m[4] * m[9] - m[5] * m[8]);
    const toward = apply(view, x, y, z, 0)[2];
    const isFront = toward * size > 0;
    if (!toward || (sides === 2 && !isFront)) return [];
    const light = (0.6 * x * x + (y * toward > 0 ? 1 : 0.4) * y * y + 0.8 * z * z) / (x * x + y * y + z * z);
    const corners = [a, b, c, d].map((corner) => apply(view, corner[0], corner[1], corner[2]));
    corners.forEach((corner) => (corner[2] += sides === 1 && isFront ? 0.002 : 0));
    return [faceOf(corners, uvs, light)];
  });
}

class Painter {
  /** @param {WebGL2RenderingContext} gl */
  constructor(gl) {
    this.gl = gl;
    const [skin, floor] = [SKIN_SHADER, FLOOR_SHADER].map((source) => {
      const program = gl.createProgram();
      [VERTEX_SHADER, source].forEach((text, at) => {
        const shader = /** @type {WebGLShader} */ (gl.createShader(at ? gl.FRAGMENT_SHADER : gl.VERTEX_SHADER));
        gl.shaderSource(shader, text);
        gl.compileShader(shader);
        gl.attachShader(program, shader);
      });
      gl.linkProgram(program);
      return program;
    });
    this.skin = skin;
    this.floor = floor;
    /** @type {Map<Skin, WebGLTexture>} */
    this.textures = new Map();
    gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
    [0, 3, 5, 9].forEach((start, at, starts) => {
      gl.enableVertexAttribArray(at);
      gl.vertexAttribPointer(at, (starts[at + 1] ?? FLOATS) - start, gl.FLOAT, false, 4 * FLOATS, 4 * start);
    });
    gl.enable(gl.DEPTH_TEST);
    gl.depthFunc(gl.LEQUAL);
    gl.enable(gl.BLEND);
    gl.blendFunc(gl.ONE, gl.ONE_MINUS_SRC_ALPHA);
  }

  /** @param {Skin} skin */
  async load(skin) {
    const [gl, image] = [this.gl, Object.assign(new Image(), { src: skin.image })];
    await image.decode();
    this.textures.set(skin, gl.createTexture());
    gl.bindTexture(gl.TEXTURE_2D, this.textures.get(skin) ?? null);
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, image);
    [gl.TEXTURE_MIN_FILTER, gl.TEXTURE_MAG_FILTER].forEach((filter) => gl.texParameteri(gl.TEXTURE_2D, filter, gl.NEAREST));
  }

  /** @type {(program: WebGLProgram, faces: Face[], uniforms: Record<string, number[]>, hides: boolean) => void} */
  draw(program, faces, uniforms, hides) {
    const gl = this.gl;
    gl.useProgram(program);
    Object.entries(uniforms).forEach(([name, value]) => gl.uniform4fv(gl.getUniformLocation(program, name), value));
    gl.depthMask(hides);
    gl.bufferData(gl.ARRAY_BUFFER, new Float32Array(faces.flatMap((face) => face.vertices)), gl.STREAM_DRAW);
    gl.drawArrays(gl.TRIANGLES, 0, 6 * faces.length);
    gl.depthMask(true);
  }

  /** @type {(skin: Skin, faces: Face[], values: number[], frame: number[]) => void} */
  drawSkin(skin, faces, values, frame) {
    const blend = ["opaque", "cutout", "translucent", "additive"].indexOf(skin.blend);
    /** @type {(first: number | null, usual: number) => number[]} */
    const colour = (first, usual) => [0, 1, 2, 3].map((at) => (first === null ? usual : clamp(values[first + at], 0, 1)));
    const uvOffset = [0, 1, 0, 0].map((at) => (skin.uvOffset === null ? 0 : values[skin.uvOffset + at] % 1));
    const look = [blend, skin.alpha, Number(skin.emissive), 0];
    this.gl.bindTexture(this.gl.TEXTURE_2D, this.textures.get(skin) ?? null);
    if (blend > 1) faces.sort((one, other) => one.depth - other.depth);
    this.draw(this.skin, faces, { frame, look, uvOffset, tint: colour(skin.tint, 1), overlay: colour(skin.overlay, 0) }, blend < 2);
  }
}

/** One mob, the camera on it, and what the visitor has set. */
class Stage {
  /** @param {Mob} mob */
  constructor(mob) {
    this.mob = mob;
    /** @type {Inputs} */
    this.inputs = { time: 0, r: 0, bob: 0, yRot: 0, xRot: 0, vz: 0 };
    /** @type {Values} */
    this.data = Object.fromEntries(mob.variables.map(({ name, start }) => [name, Array.isArray(start) ? start[0] : start]));
    /** @type {Values} */
    this.springs = Object.fromEntries(mob.kept.map((name) => [name, 0]));
    this.camera = { yaw: Math.atan(0.75), pitch: Math.atan(0.48), zoom: 1 };
    /** @type {number[] | null} Where the pointer is, from -1 to 1 across and down. */
    this.pointer = null;
    /** @type {{ middle: number[], half: number } | null} What the camera is on, in blocks, and half its height. */
    this.frame = null;
  }

  /** @type {(seconds: number, walks: boolean) => number[]} */
  advance(seconds, walks) {
    const [inputs, ease, { yaw, pitch }] = [this.inputs, 1 - Math.exp(-7 * seconds), this.camera];
    const [across, down] = this.pointer ?? [0, 0];
    const toward = Math.atan2(Math.sin(yaw + across), Math.cos(yaw + across));
    const looks = Number(this.pointer !== null && Math.abs(toward) < 2) * (180 / Math.PI);
    inputs.yRot += (clamp(-toward * looks, -60, 60) - inputs.yRot) * ease;
    inputs.xRot += (clamp((0.7 * down - 0.5 * pitch) * looks, -35, 35) - inputs.xRot) * ease;
    inputs.r += ((walks ? 0.6 : 0) - inputs.r) * ease;
    inputs.time += 20 * seconds * inputs.r;
    inputs.bob += 20 * seconds;
    inputs.vz = inputs.r / 4;
    return this.mob.pose(inputs, this.data, this.springs, seconds);
  }

  /**
   * Fits the mob as it starts, and draws back whenever it would leave the picture.
   * @type {(faces: Face[], view: Matrix, aspect: number) => number[]}
   */
  fit(faces, view, aspect) {
    const [low, high] = [Infinity, -Infinity].map((end) => [end, end, end]);
    for (const { vertices } of faces) {
      for (let at = 0; at < vertices.length; at += FLOATS) {
        for (const axis of [0, 1, 2]) {
          low[axis] = Math.min(low[axis], vertices[at + axis]);
          high[axis] = Math.max(high[axis], vertices[at + axis]);
        }
      }
    }
    if (!Number.isFinite(high[0] - low[0])) return [0, 0.5, aspect, 1];
    const seen = low.map((end, axis) => (end + high[axis]) / 2);
    const isFirst = !this.frame;
    this.frame ??= { middle: [0, 1, 2].map((i) => view[i] * seen[0] + view[4 + i] * seen[1] + view[8 + i] * seen[2]), half: 0 };
    const [x, y] = apply(view, this.frame.middle[0], this.frame.middle[1], this.frame.middle[2]);
    const needed = Math.max(high[1] - y, y - low[1], (high[0] - x) / aspect, (x - low[0]) / aspect, 1e-3) / 0.88;
    this.frame.half += Math.max(needed - this.frame.half, 0) * (isFirst ? 1 : 0.15);
    const half = this.frame.half / this.camera.zoom;
    return [x, y, half * aspect, half];
  }

  /** @type {(painter: Painter, values: number[], aspect: number) => void} */
  draw(painter, values, aspect) {
    const turn = (/** @type {number} */ x, /** @type {number} */ y) => matrixOf([0, 0, 0, x, y, 0, 1, 1, 1]);
    const [view, placed] = [multiply(turn(this.camera.pitch, 0), turn(0, -this.camera.yaw)), place(this.mob, values)];
    const worn = this.mob.skins.filter((skin) => values[skin.when]).map((skin) => ({ skin, faces: facesOf(skin, placed, view) }));
    const frame = this.fit(worn.flatMap(({ faces }) => faces), view, aspect);
    const reach = 1 + 1.5 * (this.frame?.half ?? 1);
    const ground = [-1, -1, 1, -1, 1, 1, -1, 1].map((end) => end * reach);
    const floor = faceOf([0, 2, 4, 6].map((at) => apply(view, ground[at], 0, ground[at + 1])), ground, 1);
    painter.draw(painter.floor, [floor], { frame, look: [this.mob.shadow + 1e-4, reach, (this.inputs.time / 12) % 1, 0] }, false);
    const blends = (/** @type {Skin} */ skin) => Number(skin.blend === "translucent" || skin.blend === "additive");
    worn.sort((one, other) => blends(one.skin) - blends(other.skin));
    worn.forEach(({ skin, faces }) => painter.drawSkin(skin, faces, values, frame));
  }
}

/** @type {(label: string, start: boolean | number | string[], set: (value: boolean | number | string) => void) => HTMLElement} */
function control(label, start, set) {
  const holder = Object.assign(document.createElement("label"), { textContent: label });
  if (Array.isArray(start)) {
    const list = holder.appendChild(document.createElement("select"));
    list.append(...start.map((choice) => new Option(choice || "none", choice)));
    list.onchange = () => set(list.value);
  } else if (typeof start === "boolean") {
    const box = Object.assign(document.createElement("input"), { type: "checkbox", checked: start });
    box.onchange = () => set(box.checked);
    holder.prepend(box);
  } else {
    const field = holder.appendChild(Object.assign(document.createElement("input"), { type: "number", step: "any" }));
    field.valueAsNumber = start;
    field.oninput = () => set(field.valueAsNumber || 0);
  }
  return holder;
}

/** @type {(canvas: HTMLCanvasElement, stage: () => Stage) => void} One pointer turns, and two or the wheel zoom. */
function obeyPointers(canvas, stage) {
  /** @type {Map<number, number[]>} */
  const held = new Map();
  const zoom = (/** @type {number} */ factor) => (stage().camera.zoom = clamp(stage().camera.zoom * factor, 0.3, 6));
  const spread = () => [...held.values()].slice(0, 2).reduce((one, other) => [Math.hypot(one[0] - other[0], one[1] - other[1])])[0];
  canvas.onpointerdown = (event) => {
    canvas.setPointerCapture(event.pointerId);
    held.set(event.pointerId, [event.offsetX, event.offsetY]);
  };
  canvas.onpointerup = canvas.onpointercancel = (event) => held.delete(event.pointerId);
  canvas.onpointerleave = () => (stage().pointer = null);
  canvas.onpointermove = ({ pointerId, offsetX: x, offsetY: y }) => {
    const [last, camera] = [held.get(pointerId), stage().camera];
    stage().pointer = [(2 * x) / canvas.clientWidth - 1, (2 * y) / canvas.clientHeight - 1];
    if (!last) return;
    const before = spread();
    held.set(pointerId, [x, y]);
    if (held.size > 1) return void zoom(spread() / before || 1);
    camera.yaw -= (x - last[0]) / 120;
    camera.pitch = clamp(camera.pitch + (y - last[1]) / 120, -1.5, 1.5);
  };
  const onWheel = (/** @type {WheelEvent} */ event) => {
    event.preventDefault();
    zoom(event.deltaY < 0 ? 1.1 : 1 / 1.1);
  };
  canvas.addEventListener("wheel", onWheel, { passive: false });
}

/** @param {Mob[]} mobs */
async function show(mobs) {
  const canvas = /** @type {HTMLCanvasElement} */ (document.querySelector("canvas"));
  const footer = /** @type {HTMLElement} */ (document.querySelector("footer"));
  const gl = canvas.getContext("webgl2");
  if (!gl) return footer.append("This page needs WebGL 2, which this browser lacks or has switched off.");
  const painter = new Painter(gl);
  await Promise.all(mobs.flatMap((mob) => mob.skins.map((skin) => painter.load(skin))));

  let [stage, last, walks] = [new Stage(mobs[0]), performance.now(), true];
  let moves = !matchMedia("(prefers-reduced-motion: reduce)").matches;
  const settings = Object.assign(document.createElement("div"), { style: "display: contents" });
  const choose = (/** @type {number} */ index) => {
    stage = new Stage(mobs[index]);
    const controls = stage.mob.variables.map(({ name, label, start }) => control(label, start, (value) => (stage.data[name] = value)));
    settings.replaceChildren(...controls);
  };
  const picker = document.createElement("select");
  picker.append(...mobs.map((mob) => new Option(mob.name)));
  picker.onchange = () => choose(picker.selectedIndex);
  footer.append(
    mobs.length > 1 ? picker : Object.assign(document.createElement("h1"), { textContent: mobs[0].name }),
    control("Move", moves, (value) => (moves = Boolean(value))),
    control("Walk", walks, (value) => (walks = Boolean(value))),
    settings,
    Object.assign(document.createElement("small"), { textContent: "Drag to turn · made with mobsmith" }),
  );
  choose(0);
  obeyPointers(canvas, () => stage);

  /** @param {number} now */
  const frame = (now) => {
    const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((side) => Math.round(side * devicePixelRatio) || 1);
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    gl.viewport(0, 0, width, height);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
    stage.draw(painter, stage.advance(moves ? clamp((now - last) / 1000, 0, 0.1) : 0, walks), width / height);
    last = now;
    requestAnimationFrame(frame);
  };
  frame(last);
}

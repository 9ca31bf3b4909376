// What is behind everything in the window: the world's sky, or the inspector's floor.

struct Backdrop {
    // From clip space to a direction in the world.
    unproject: mat4x4<f32>,
    eye: vec3<f32>,
    seconds: f32,
    light: vec4<f32>,
    horizon: vec4<f32>,
    zenith: vec4<f32>,
    // Toward the sun.
    sun: vec3<f32>,
    stars: f32,
}

@group(0) @binding(0) var<uniform> backdrop: Backdrop;

struct Ray {
    @builtin(position) clip: vec4<f32>,
    @location(0) direction: vec3<f32>,
}

// One triangle that covers the window.
@vertex
fn cover(@builtin(vertex_index) vertex: u32) -> Ray {
    let corner = vec2(f32(vertex & 1u), f32(vertex >> 1u)) * 4.0 - 1.0;
    return Ray(vec4(corner, 0.0, 1.0), (backdrop.unproject * vec4(corner, 1.0, 1.0)).xyz);
}

fn hash(cell: vec2<f32>) -> f32 {
    let whole = bitcast<vec2<u32>>(vec2<i32>(cell));
    var bits = whole.x * 0x9e3779b1u + whole.y * 0x85ebca6bu;
    bits = (bits ^ (bits >> 15u)) * 0x2c1b3c6du;
    return f32(((bits ^ (bits >> 13u)) >> 8u) & 255u) / 255.0;
}

fn is_cloud(at: vec2<f32>) -> f32 {
    let cell = floor(at);
    return step(0.74, 0.72 * hash(floor(cell / vec2(4.0, 3.0))) + 0.28 * hash(floor(cell / vec2(2.0, 1.0)) + 91.0));
}

// The sun or the moon: a square, in a halo.
fn lamp(direction: vec3<f32>, place: vec3<f32>, size: f32, halo: f32) -> f32 {
    let side = normalize(cross(place, vec3(0.0, 1.0, 0.0)));
    let toward = max(dot(direction, place), 0.0);
    let off_centre = max(abs(dot(direction, side)), abs(dot(direction, cross(place, side))));
    return max(step(0.5, toward) * (1.0 - smoothstep(size, size + 0.003, off_centre)), halo * pow(toward, 40.0));
}

fn star(direction: vec3<f32>) -> f32 {
    let at = 60.0 * direction.xz / (1.0 + max(direction.y, 0.0));
    let cell = floor(at);
    let off_centre = abs(fract(at) - 0.2 - 0.6 * vec2(hash(cell + 300.0), hash(cell + 700.0)));
    return step(0.9, hash(cell)) * step(max(off_centre.x, off_centre.y), 0.07) * (0.3 + 0.7 * hash(cell + 500.0));
}

@fragment
fn sky(ray: Ray) -> @location(0) vec4<f32> {
    let direction = normalize(ray.direction);
    let up = max(direction.y, 0.0);
    var color = mix(backdrop.horizon.rgb, backdrop.zenith.rgb, smoothstep(0.0, 1.0, sqrt(up) * 1.25 - 0.15));

    let risen = smoothstep(0.0, 0.04, direction.y);
    color = mix(color, vec3(0.9, 0.93, 1.0), backdrop.stars * smoothstep(0.05, 0.4, up) * star(direction));
    color = mix(color, vec3(1.0, 0.98, 0.88), risen * lamp(direction, backdrop.sun, 0.055, 0.5));
    color = mix(color, vec3(0.86, 0.9, 1.0), risen * lamp(direction, -backdrop.sun, 0.04, 0.12));

    // The ray is tried where it enters the layer of clouds, where it leaves, and in the cell that it may cut between.
    let reach = direction.xz / max(up, 0.01);
    let enters = (backdrop.eye.xz + vec2(0.7 * backdrop.seconds, 0.0)) / 14.0 + 5.0 * reach;
    let crossings = min(abs(step(vec2(0.0), reach) - fract(enters)) / max(abs(reach), vec2(1e-4)), vec2(0.25));
    let underside = is_cloud(enters);
    let cloud = max(underside, max(is_cloud(enters + 0.25 * reach), is_cloud(enters + dot(crossings, vec2(0.5)) * reach)));
    let white = mix(vec3(1.0), vec3(0.93, 0.95, 0.99), underside) * backdrop.light.rgb * (1.0 - 0.5 * backdrop.stars);
    return vec4(mix(color, white, 0.88 * cloud * smoothstep(0.05, 0.25, up)), 1.0);
}

fn lines(at: vec2<f32>) -> vec2<f32> {
    let width = fwidth(at);
    return (1.0 - saturate(abs(fract(at + 0.5) - 0.5) / width)) * (1.0 - smoothstep(vec2(0.05), vec2(0.3), width));
}

// A line for each block, and a faint one for each pixel of the block under the subject.
@fragment
fn floor_grid(ray: Ray) -> @location(0) vec4<f32> {
    let direction = normalize(ray.direction);
    let reach = -backdrop.eye.y / select(direction.y, 1e-4, abs(direction.y) < 1e-4);
    let at = backdrop.eye.xz + reach * direction.xz;
    let blocks = lines(at + 0.5);
    let pixels = lines(16.0 * at) * step(max(abs(at.x), abs(at.y)), 0.5);
    let fade = step(0.0, reach) * (1.0 - smoothstep(0.0, 3.0 + length(backdrop.eye), length(at)));
    let line = max(0.24 * max(blocks.x, blocks.y), 0.07 * max(pixels.x, pixels.y));
    return vec4(backdrop.horizon.rgb * (1.0 + 0.3 * direction.y) + fade * (0.05 + line), 1.0);
}

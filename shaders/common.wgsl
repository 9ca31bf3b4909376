// What every draw of the renderer shares.
//
// Data is read from textures rather than storage buffers, which GL-class devices lack in the vertex stage.
// Each texture is one long array: see runtime/render/heap.rs.

struct Scene {
    view_projection: mat4x4<f32>,
    eye: vec3<f32>,
    // 1 when the target takes linear colour.
    linear_output: f32,
    fog_color: vec3<f32>,
    fog_start: f32,
    light: vec3<f32>,
    // 1 over the distance from the start of the fog to its end.
    fog_scale: f32,
    // The eye with a w of 1 or, for an orthographic camera, the direction toward it with a w of 0.
    viewer: vec4<f32>,
}

// Either instances of a run of quads, or a list in `frame` that is cut into instances of `stride` entries.
struct Draw {
    first: u32,
    instances: u32,
    matrices: u32,
    flags: u32,
    // Texels of matrices for each instance, or entries of the list for each.
    stride: u32,
    // The length of the list. 0 when the draw is of instances.
    entries: u32,
    padding: vec2<u32>,
}

@group(0) @binding(0) var<uniform> scene: Scene;
@group(0) @binding(1) var<uniform> draw: Draw;
// Quads, which outlive a frame.
@group(0) @binding(2) var geometry: texture_2d_array<u32>;
// The table of textures by id, then this frame's instances, matrices and lists.
@group(0) @binding(3) var frame: texture_2d_array<u32>;
@group(0) @binding(4) var pixels: texture_2d_array<f32>;

// Outside the clip volume, so that nothing is drawn.
const NOWHERE = vec4(2.0, 2.0, 2.0, 1.0);

fn read_geometry(at: u32) -> vec4<u32> {
    return textureLoad(geometry, vec2(at & 1023u, (at >> 10u) & 255u), at >> 18u, 0);
}

fn read_frame(at: u32) -> vec4<u32> {
    return textureLoad(frame, vec2(at & 1023u, (at >> 10u) & 255u), at >> 18u, 0);
}

fn read_pixel(at: u32) -> vec4<f32> {
    return textureLoad(pixels, vec2(at & 2047u, (at >> 11u) & 511u), at >> 20u, 0);
}

fn unpack_color(bytes: u32) -> vec4<f32> {
    return vec4<f32>((vec4(bytes) >> vec4(0u, 8u, 16u, 24u)) & vec4(255u)) / 255.0;
}

fn fog_at(position: vec3<f32>) -> f32 {
    return saturate((distance(position, scene.eye) - scene.fog_start) * scene.fog_scale);
}

// How far to lift a face off another in the same place. Depth gets coarser with distance.
fn hair_at(position: vec3<f32>) -> f32 {
    return 0.0002 * max(distance(position, scene.eye), 0.5);
}

// Shading is done on sRGB values, as blocky art expects.
fn to_target(color: vec3<f32>) -> vec3<f32> {
    if scene.linear_output == 0.0 {
        return color;
    }
    return select(pow((color + 0.055) / 1.055, vec3(2.4)), color / 12.92, color <= vec3(0.04045));
}

// Round shadows. Each entry of the list is two texels: position and radius, then opacity.

struct Blob {
    @builtin(position) clip: vec4<f32>,
    @location(0) from_centre: vec2<f32>,
    @location(1) opacity: f32,
}

@vertex
fn place_shadow(@builtin(vertex_index) vertex: u32, @builtin(instance_index) instance: u32) -> Blob {
    let entry = instance * draw.stride + (vertex >> 2u);
    if entry >= draw.entries {
        return Blob(NOWHERE, vec2(0.0), 0.0);
    }
    let disc = bitcast<vec4<f32>>(read_frame(draw.first + 2u * entry));
    let opacity = bitcast<f32>(read_frame(draw.first + 2u * entry + 1u).x);
    let corner = vec2<f32>(vec2(vertex >> 1u, (vertex + 1u) >> 1u) & vec2(1u)) * 2.0 - 1.0;
    let position = disc.xyz + vec3(corner.x * disc.w, 0.002 + 2.0 * hair_at(disc.xyz), corner.y * disc.w);
    return Blob(scene.view_projection * vec4(position, 1.0), corner, saturate(opacity) * (1.0 - fog_at(position)));
}

@fragment
fn shade_shadow(blob: Blob) -> @location(0) vec4<f32> {
    let strength = 0.38 * blob.opacity * (1.0 - smoothstep(0.55, 1.0, length(blob.from_centre)));
    return vec4(0.0, 0.0, 0.0, 1.0 - to_target(vec3(1.0 - strength)).x);
}

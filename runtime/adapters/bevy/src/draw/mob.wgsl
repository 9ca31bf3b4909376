// Mobs, in Bevy's main pass and in its prepass, which also casts shadows. The layouts are those of frame.rs and mesh.rs.

#import bevy_pbr::{mesh_functions, view_transformations::position_world_to_clip}

#ifdef PREPASS_PIPELINE
#import bevy_pbr::{prepass_io::Vertex, prepass_bindings, mesh_view_bindings::view}
#ifdef PREPASS_FRAGMENT
#import bevy_pbr::prepass_io::FragmentOutput
#endif
#else
#import bevy_pbr::{forward_io::{Vertex, VertexOutput}, pbr_fragment, pbr_functions, pbr_types}
#endif

struct Look {
    blend: u32,
    alpha_use: u32,
    emissive: u32,
    cull: u32,
}

const OPAQUE = 0u;
const CUTOUT = 1u;
const ADDITIVE = 3u;
const OPACITY = 0u;
const GLOW = 2u;
const TINT_MASK = 3u;
// Blocks that each layer is lifted by, since Bevy draws layers of one shape in any order.
const LAYER_LIFT = 0.0005;

@group(#{MATERIAL_BIND_GROUP}) @binding(0) var<storage, read> rows: array<vec4<u32>>;
@group(#{MATERIAL_BIND_GROUP}) @binding(1) var sheet: texture_2d<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(2) var<uniform> look: Look;

struct Surface {
    @builtin(position) @invariant clip: vec4<f32>,
    @location(0) position: vec3<f32>,
    @location(1) normal: vec3<f32>,
    // With several samples, a pixel's middle may lie off the face, and so on another's texels.
    @location(2) @interpolate(perspective, centroid) uv: vec2<f32>,
    // Its tint and overlay; a bit for whether it culls and one for whether it is mirrored; Bevy's instance.
    @location(3) @interpolate(flat) facts: vec4<u32>,
    @location(4) depth: f32,
}

@vertex
fn vertex(in: Vertex) -> Surface {
    var out: Surface;
    let at = mesh_functions::get_tag(in.instance_index) + 2u * u32(in.uv_b.x);
    let entry = rows[at];
    if entry.w == 0u {
        return out;
    }
    let part = u32(in.uv_b.y);
    let first = entry.x + 3u * (part >> 1u);
    let x = bitcast<vec4<f32>>(rows[first]);
    let y = bitcast<vec4<f32>>(rows[first + 1u]);
    let z = bitcast<vec4<f32>>(rows[first + 2u]);
    let point = vec4(in.position, 1.0);
    let is_mirrored = dot(x.xyz, cross(y.xyz, z.xyz)) < 0.0;
    out.position = vec3(dot(x, point), dot(y, point), dot(z, point));

#ifdef HAS_NORMAL
    // Cofactors keep a normal upright under uneven scale.
    let normal = in.normal * mat3x3(cross(y.xyz, z.xyz), cross(z.xyz, x.xyz), cross(x.xyz, y.xyz));
    out.normal = normal * inverseSqrt(max(dot(normal, normal), 1e-30)) * select(1.0, -1.0, is_mirrored);
#endif

    let scroll = bitcast<vec4<f32>>(rows[at + 1u]);
    out.uv = in.uv * scroll.xy + fract(scroll.zw);
    out.facts = vec4(entry.y, entry.z, (look.cull | (part & 1u)) + 2u * u32(is_mirrored), in.instance_index);
    out.clip = position_world_to_clip(out.position);
    // Depth is reversed, so more is nearer.
    out.clip.z *= 1.0 + LAYER_LIFT * f32(min(entry.w - 1u, 16u)) / max(out.clip.w, 1.0);
    out.depth = out.clip.z;
#ifdef UNCLIPPED_DEPTH_ORTHO_EMULATION
    out.clip.z = min(out.clip.z, 1.0);
#endif
    return out;
}

fn texel_of(in: Surface) -> vec4<f32> {
    let size = textureDimensions(sheet);
    return textureLoad(sheet, min(vec2<u32>(fract(in.uv) * vec2<f32>(size)), size - 1u), 0);
}

// How much of a texel is there, by what its alpha means.
fn coverage(in: Surface, texel: vec4<f32>, is_front: bool) -> f32 {
    if (in.facts.z & 1u) != 0u && !is_front {
        return 0.0;
    }
    if look.blend == OPAQUE {
        return 1.0;
    }
    var there = f32(texel.a + select(0.0, texel.r + texel.g + texel.b, look.alpha_use == GLOW) > 0.0);
    if look.alpha_use == OPACITY {
        there = select(texel.a, step(0.5, texel.a), look.blend == CUTOUT);
    }
    return there * select(unpack4x8unorm(in.facts.x).a, 1.0, look.blend == CUTOUT);
}

fn shows_front(in: Surface, front_facing: bool) -> bool {
    return front_facing != ((in.facts.z & 2u) != 0u);
}

#ifdef PREPASS_PIPELINE

@fragment
fn fragment(in: Surface, @builtin(front_facing) front_facing: bool)
#ifdef PREPASS_FRAGMENT
-> FragmentOutput
#endif
{
    let is_front = shows_front(in, front_facing);
    if coverage(in, texel_of(in), is_front) < 0.5 {
        discard;
    }
#ifdef PREPASS_FRAGMENT
    var out: FragmentOutput;
#ifdef NORMAL_PREPASS
    out.normal = vec4(select(-in.normal, in.normal, is_front) * 0.5 + 0.5, 1.0);
#endif
#ifdef UNCLIPPED_DEPTH_ORTHO_EMULATION
    out.frag_depth = in.depth;
#endif
#ifdef MOTION_VECTOR_PREPASS
    let now = view.unjittered_clip_from_world * vec4(in.position, 1.0);
    let before = prepass_bindings::previous_view_uniforms.clip_from_world * vec4(in.position, 1.0);
    out.motion_vector = (now.xy / now.w - before.xy / before.w) * vec2(0.5, -0.5);
#endif
    return out;
#endif
}

#else

fn to_linear(color: vec3<f32>) -> vec3<f32> {
    return select(pow((color + 0.055) / 1.055, vec3(2.4)), color / 12.92, color <= vec3(0.04045));
}

@fragment
fn fragment(in: Surface, @builtin(front_facing) front_facing: bool) -> @location(0) vec4<f32> {
    let is_front = shows_front(in, front_facing);
    let texel = texel_of(in);
    let alpha = coverage(in, texel, is_front);
    if alpha == 0.0 {
        discard;
    }
    let overlay = unpack4x8unorm(in.facts.y);
    let tint = mix(vec3(1.0), unpack4x8unorm(in.facts.x).rgb, select(1.0, texel.a, look.alpha_use == TINT_MASK));
    let color = to_linear(mix(texel.rgb * tint, overlay.rgb, overlay.a));
    let glow = select(select(0.0, 1.0 - texel.a, look.alpha_use == GLOW), 1.0, look.emissive != 0u);

    var vertex: VertexOutput;
    vertex.position = in.clip;
    vertex.world_position = vec4(in.position, 1.0);
    vertex.world_normal = normalize(select(-in.normal, in.normal, is_front));
    vertex.instance_index = in.facts.w;
    var pbr = pbr_fragment::pbr_input_from_vertex_output(vertex, true, false);
    pbr.N = vertex.world_normal;
    pbr.material.base_color = vec4(color, 1.0);
    pbr.material.perceptual_roughness = 1.0;
    pbr.material.reflectance = vec3(0.0);
    pbr.material.flags = pbr_types::STANDARD_MATERIAL_FLAGS_ALPHA_MODE_PREMULTIPLIED;
    pbr.material.flags |= select(pbr_types::STANDARD_MATERIAL_FLAGS_FOG_ENABLED_BIT, 0u, look.blend == ADDITIVE);
    let lit = mix(pbr_functions::apply_pbr_lighting(pbr).rgb, color, glow);
    let seen = pbr_functions::main_pass_post_lighting_processing(pbr, vec4(lit, 1.0)).rgb;
    return vec4(seen * alpha, select(alpha, 0.0, look.blend == ADDITIVE));
}

#endif

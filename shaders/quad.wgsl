// Textured quads: mobs, blocks and chunks. The layouts are those of runtime/render/geometry.rs and job.rs.

const QUAD_TEXELS = 7u;

// A material's flags, as runtime/defs/material.rs packs them.
const BLEND = 3u;
const OPAQUE = 0u;
const CUTOUT = 1u;
const TRANSLUCENT = 2u;
const ADDITIVE = 3u;
const ALPHA_USE = 12u;
const OPACITY = 0u;
const GLOW = 8u;
const TINT_MASK = 12u;
const EMISSIVE = 16u;
const CULL = 32u;

// The renderer's own flags.
// The quad is in world space, and brings its own texture and light.
const TERRAIN = 64u;
// Of a translucent quad, only the texels that hide all behind them.
const SOLID_TEXELS = 128u;
const MIRRORED = 256u;
// The instance has its light in place of its entity.
const LIT = 512u;

// A quad's sides.
const PLANE = 1u;
const FRONT_ONLY = 2u;

struct Surface {
    // Layers in the same place must get the same depth from every pipeline.
    @builtin(position) @invariant clip: vec4<f32>,
    @location(0) texel: vec2<f32>,
    // The light on its front, and the fog.
    @location(1) light: vec4<f32>,
    // The face's rectangle in texels, outside which nothing is sampled.
    @location(2) @interpolate(flat, either) rectangle: vec4<f32>,
    // The texture's address, width and height, and the flags.
    @location(3) @interpolate(flat, either) image: vec4<u32>,
    @location(4) @interpolate(flat, either) tint: vec4<f32>,
    @location(5) @interpolate(flat, either) overlay: vec4<f32>,
    // The coarsest mip level with a texel inside the rectangle, and the light on its back over that on its front.
    @location(6) @interpolate(flat, either) extras: vec2<f32>,
}

// The same as a block's shade on each axis, and smooth between them.
fn shade(normal: vec3<f32>) -> f32 {
    return dot(normal * normal, vec3(0.6, select(0.4, 1.0, normal.y > 0.0), 0.8));
}

fn coarsest_level(rectangle: vec4<f32>, size: vec2<f32>) -> f32 {
    let extent = min(rectangle.zw - rectangle.xy, size);
    let level = floor(log2(max(min(extent.x, extent.y), 1.0) + 0.01));
    let cells = rectangle / exp2(level);
    let fits = all(floor(cells.zw + 0.001) > ceil(cells.xy - 0.001));
    return max(select(level - 1.0, level, fits), 0.0);
}

@vertex
fn place_quad(@builtin(vertex_index) vertex: u32, @builtin(instance_index) instance: u32) -> Surface {
    var out: Surface;
    out.clip = NOWHERE;

    // The addresses of the quad, its instance and its instance's matrices, then the flags.
    var job = vec4(
        draw.first + QUAD_TEXELS * (vertex >> 2u),
        draw.instances + 2u * instance,
        draw.matrices + draw.stride * instance,
        draw.flags,
    );
    if draw.entries != 0u {
        let entry = instance * draw.stride + (vertex >> 2u);
        if entry >= draw.entries {
            return out;
        }
        job = read_frame(draw.first + entry);
        job.w |= draw.flags;
    }
    var flags = job.w;

    let corner = read_geometry(job.x + (vertex & 3u));
    let uvs_01 = bitcast<vec4<f32>>(read_geometry(job.x + 4u));
    let uvs_23 = bitcast<vec4<f32>>(read_geometry(job.x + 5u));
    // Its normal, part, sides and texture.
    let facts = read_geometry(job.x + 6u);
    let pair = select(uvs_01, uvs_23, (vertex & 2u) != 0u);
    var uv = select(pair.xy, pair.zw, (vertex & 1u) != 0u);
    let least = min(uvs_01, uvs_23);
    let most = max(uvs_01, uvs_23);
    var rectangle = vec4(min(least.xy, least.zw), max(most.xy, most.zw));

    var position = bitcast<vec3<f32>>(corner.xyz);
    var texture = facts.w;
    var light = unpack_color(corner.w).rgb;
    var back_light = 1.0;
    var lift = vec3(0.0);
    out.tint = vec4(1.0);

    if (flags & TERRAIN) == 0u {
        let x = bitcast<vec4<f32>>(read_frame(job.z + 3u * facts.y));
        let y = bitcast<vec4<f32>>(read_frame(job.z + 3u * facts.y + 1u));
        let z = bitcast<vec4<f32>>(read_frame(job.z + 3u * facts.y + 2u));
        let point = vec4(position, 1.0);
        position = vec3(dot(x, point), dot(y, point), dot(z, point));

        // Cofactors keep a normal upright under uneven scale, and follow the winding when it is mirrored.
        let own = vec3<f32>((vec3(facts.x) >> vec3(0u, 10u, 20u)) & vec3(1023u)) - 511.0;
        var normal = own * mat3x3(cross(y.xyz, z.xyz), cross(z.xyz, x.xyz), cross(x.xyz, y.xyz));
        normal *= inverseSqrt(max(dot(normal, normal), 1e-30));
        light *= shade(normal);
        back_light = shade(-normal) / max(shade(normal), 0.1);
        if dot(x.xyz, cross(y.xyz, z.xyz)) < 0.0 {
            flags |= MIRRORED;
            normal = -normal;
        }
        if facts.z == PLANE {
            let toward = normalize(scene.viewer.xyz - position * scene.viewer.w);
            lift = toward * sign(dot(normal, toward)) * hair_at(position);
        } else if facts.z == FRONT_ONLY {
            flags |= CULL;
        }

        let look = read_frame(job.y);
        let scroll = bitcast<vec4<f32>>(read_frame(job.y + 1u));
        light *= select(vec3(1.0), unpack_color(look.x).rgb, (flags & LIT) != 0u);
        texture = look.y;
        out.tint = unpack_color(look.z);
        out.overlay = unpack_color(look.w);
        let offset = fract(scroll.zw);
        uv = uv * scroll.xy + offset;
        let ends = rectangle * scroll.xyxy + offset.xyxy;
        rectangle = vec4(min(ends.xy, ends.zw), max(ends.xy, ends.zw));
    }

    // Its address, width and height, and whether any texel is opaque.
    let image = read_frame(texture);
    if (flags & SOLID_TEXELS) != 0u && ((flags & BLEND) == ADDITIVE || image.w == 0u || out.tint.a < 1.0) {
        return out;
    }
    let size = vec2<f32>(image.yz);
    let wraps = floor(rectangle.xy + 1e-6);
    out.clip = scene.view_projection * vec4(position, 1.0);
    if any(lift != vec3(0.0)) {
        // Only the depth moves, or a sliver of a plane's far face would show beside its near one.
        let lifted = scene.view_projection * vec4(position + lift, 1.0);
        out.clip.z = lifted.z * select(1.0, out.clip.w / lifted.w, lifted.w != 0.0);
    }
    out.texel = (uv - wraps) * size;
    out.light = vec4(light * scene.light, fog_at(position));
    out.rectangle = (rectangle - wraps.xyxy) * size.xyxy;
    out.image = vec4(image.xyz, flags);
    out.extras = vec2(coarsest_level(out.rectangle, size), back_light);
    return out;
}

// How much of a texel is there, by what its alpha means.
fn coverage(texel: vec4<f32>, flags: u32, level: f32) -> f32 {
    if (flags & BLEND) == OPAQUE {
        return 1.0;
    }
    if (flags & ALPHA_USE) == OPACITY {
        // Averaging thins out leaves and grass, so coarse levels keep more.
        return select(texel.a, step(0.5 - 0.1 * min(level, 3.0), texel.a), (flags & BLEND) == CUTOUT);
    }
    let glow = select(0.0, texel.r + texel.g + texel.b, (flags & ALPHA_USE) == GLOW);
    return f32(texel.a + glow > 0.0);
}

struct Sample {
    texel: vec4<f32>,
    coverage: f32,
}

// Averages the texels under a pixel. Near by that is one texel, with an edge a pixel wide; far off it is a mip level.
// Only texels wholly inside the face's own rectangle are read, so that its neighbours on the sheet never bleed in.
fn sample_face(surface: Surface) -> Sample {
    let across = dpdx(surface.texel);
    let down = dpdy(surface.texel);
    let footprint = max(sqrt(across * across + down * down), vec2(1e-4));
    let level = clamp(floor(log2(max(footprint.x, footprint.y)) + 0.3), 0.0, surface.extras.x);
    let shrink = exp2(-level);

    let cells = surface.rectangle * shrink;
    let slack = select(0.001, 0.99, level == 0.0);
    let first = ceil(cells.xy - slack);
    let last = max(floor(cells.zw + slack) - 1.0, first);
    let at = surface.texel * shrink - 0.5;
    let before = floor(at);
    let toward = saturate((at - before - 0.5) / min(footprint * shrink, vec2(1.0)) + 0.5);

    let shift = u32(level);
    let size = vec2<f32>(surface.image.yz >> vec2(shift)).xyxy;
    var taps = clamp(vec4(before, before + 1.0), first.xyxy, last.xyxy);
    taps = clamp(taps - floor((taps + 0.5) / size) * size, vec4(0.0), size - 1.0);

    // Mip levels stand side by side, beneath the image.
    let width = surface.image.y;
    let beneath = width * surface.image.z + width - (width >> (max(shift, 1u) - 1u));
    let whole = vec4<u32>(taps);
    let rows = surface.image.x + select(beneath, 0u, shift == 0u) + whole.yw * width;
    let texels = mat4x4(
        read_pixel(rows.x + whole.x),
        read_pixel(rows.x + whole.z),
        read_pixel(rows.y + whole.x),
        read_pixel(rows.y + whole.z),
    );
    let flags = surface.image.w;
    let weights = vec2(1.0 - toward.x, toward.x).xyxy * vec2(1.0 - toward.y, toward.y).xxyy * vec4(
        coverage(texels[0], flags, level),
        coverage(texels[1], flags, level),
        coverage(texels[2], flags, level),
        coverage(texels[3], flags, level),
    );
    let covered = dot(weights, vec4(1.0));
    return Sample(texels * weights / max(covered, 1e-6), covered);
}

fn lit(surface: Surface, texel: vec4<f32>, front: bool) -> vec3<f32> {
    let flags = surface.image.w;
    let tinted = texel.rgb * mix(vec3(1.0), surface.tint.rgb, select(1.0, texel.a, (flags & ALPHA_USE) == TINT_MASK));
    let glow = select(select(0.0, 1.0 - texel.a, (flags & ALPHA_USE) == GLOW), 1.0, (flags & EMISSIVE) != 0u);
    let light = surface.light.rgb * select(surface.extras.y, 1.0, front);
    let color = mix(tinted, surface.overlay.rgb, surface.overlay.a) * mix(light, vec3(1.0), glow);
    let fog = select(scene.fog_color, vec3(0.0), (flags & BLEND) == ADDITIVE);
    return to_target(mix(color, fog, surface.light.a));
}

fn is_culled(flags: u32, front: bool) -> bool {
    return (flags & CULL) != 0u && front == ((flags & MIRRORED) != 0u);
}

// With no `discard`, the device can test depth before it shades.
@fragment
fn shade_solid(surface: Surface) -> @location(0) vec4<f32> {
    return vec4(lit(surface, sample_face(surface).texel, true), 1.0);
}

fn is_cut_out(found: Sample, flags: u32, front: bool) -> bool {
    return found.coverage < select(0.5, 0.998, (flags & SOLID_TEXELS) != 0u) || is_culled(flags, front);
}

@fragment
fn shade_depth(surface: Surface, @builtin(front_facing) front: bool) {
    if is_cut_out(sample_face(surface), surface.image.w, front) {
        discard;
    }
}

@fragment
fn shade_cutout(surface: Surface, @builtin(front_facing) front: bool) -> @location(0) vec4<f32> {
    let found = sample_face(surface);
    if is_cut_out(found, surface.image.w, front) {
        discard;
    }
    return vec4(lit(surface, found.texel, front), 1.0);
}

// Premultiplied, so that translucent and additive quads can share one sorted draw.
@fragment
fn shade_blended(surface: Surface, @builtin(front_facing) front: bool) -> @location(0) vec4<f32> {
    let found = sample_face(surface);
    let flags = surface.image.w;
    let alpha = select(found.coverage * surface.tint.a, 0.0, is_culled(flags, front));
    return vec4(lit(surface, found.texel, front) * alpha, select(alpha, 0.0, (flags & BLEND) == ADDITIVE));
}

//! A model as a Lua script that a person would be glad to edit.
//!
//! Names come from other people's files, so they reach the script only through [`quote`] and [`identifier`].

use super::losses::Losses;
use super::names::{Names, class_case, identifier};
use super::shapes::{box_offset, faces, sheet_ratio, tidy, warn_of_extra_textures, warn_of_unscaled_locators};
use crate::formats::lua_text::quote;
use crate::model::{BabyDef, CubeDef, Face, FaceUv, Model, PartDef, PartPose, PolygonDef};
use glam::Vec3;

/// Lua's keywords, and the fields that a model has of its own.
const RESERVED: &str = "and break continue do else elseif end false for function goto if in local nil not or repeat \
    return then true until while advance applyClip attackTime babyHeadScale className extend geometry headParts init \
    name new part parts prepareMobModel render riding setMapTex setupAnim super texHeight texWidth yHeadOffs young \
    zHeadOffs";

/// A script that registers the model's rest pose as the entity `name`.
pub(crate) fn to_lua(model: &Model, name: &str, losses: &mut Losses) -> Vec<u8> {
    let (def, mut taken) = (&model.def, Names::without(RESERVED));
    let fields: Vec<_> =
        def.parts.iter().map(|part| format!("self.{}", taken.claim(&identifier(&part.name, "bone")))).collect();
    let mut init = vec![format!("self.texWidth, self.texHeight = {}", list(def.slots[0].sheet.to_array()))];
    init.extend(baby(&def.baby));
    init.extend(pose("self:part(\"\")", &def.root));
    for (part, field) in def.parts.iter().zip(&fields) {
        init.push(String::new());
        init.push(format!("{field} = ModelPart.new(self, {})", quote(&part.name)));
        init.extend(part.parent.map(|parent| format!("{}:addChild({field})", fields[parent])));
        init.extend(pose(field, &part.rest));
        init.extend(part.never_render.then(|| format!("{field}.neverRender = true")));
        init.extend(shapes(model, part).iter().map(|call| format!("{field}:{call}")));
        for locator in part.locators.iter().filter(|locator| locator.rotation != Vec3::ZERO) {
            losses.add("a locator loses its rotation, which Lua cannot give it", &locator.name);
        }
    }
    warn_of_unscaled_locators(model, losses);
    warn_of_extra_textures(model, losses);
    let indent = |line: &str| if line.is_empty() { "\n".into() } else { format!("  {line}\n") };
    let init: String = init.iter().flat_map(|lines| lines.split('\n')).map(indent).collect();
    let (class, id) = (class_case(name) + "Model", quote(name));
    let (low, high) = model.rest_bounds().unwrap_or_default();
    let shadow = tidy(((high - low).x * 6.0).round().max(1.0) / 10.0);
    let text = format!(
        "local {class} = Model:extend(\"{class}\")

function {class}:init()
{init}end

function {class}:setupAnim(time, r, bob, yRot, xRot, entity)
  -- Move the parts here. Each starts every frame in the pose that `init` gave it.
end

EntityRenderDispatcher.register({id}, MobRenderer.new({class}.new(), {shadow}))
"
    );
    text.into_bytes()
}

fn baby(baby: &BabyDef) -> Vec<String> {
    let own_scale = baby.head_scale != BabyDef::default().head_scale;
    let names = |names: &Vec<String>| names.iter().map(|name| quote(name)).collect::<Vec<_>>().join(", ");
    let lines = [
        own_scale.then(|| format!("self.babyHeadScale = {}", tidy(baby.head_scale))),
        baby.head_offset.map(|offset| format!("self.yHeadOffs, self.zHeadOffs = {}", list(offset.to_array()))),
        baby.head_parts.as_ref().map(|parts| format!("self.headParts = {{ {} }}", names(parts))),
    ];
    lines.into_iter().flatten().collect()
}

fn pose(field: &str, pose: &PartPose) -> Vec<String> {
    let scales = || format!("{field}.xScale, {field}.yScale, {field}.zScale = {}", list(pose.scale.to_array()));
    let lines = [
        (pose.position != Vec3::ZERO).then(|| format!("{field}:setPos({})", list(pose.position.to_array()))),
        (pose.rotation != Vec3::ZERO).then(|| format!("{field}:setRot({})", angles(pose.rotation))),
        (pose.scale != Vec3::ONE).then(scales),
        (!pose.visible()).then(|| format!("{field}.visible = false")),
        pose.skip_draw().then(|| format!("{field}.skipDraw = true")),
    ];
    lines.into_iter().flatten().collect()
}

/// Method calls on the part, without their receiver.
fn shapes(model: &Model, part: &PartDef) -> Vec<String> {
    let bind = (part.bind_rotation != Vec3::ZERO).then(|| format!("setBindRot({})", angles(part.bind_rotation)));
    let cubes = part.cubes.iter().map(|cube| add_box(model, part, cube));
    let polygons = part.polygons.iter().map(|polygon| add_quad(model, part, polygon));
    let locators =
        part.locators.iter().map(|at| format!("addLocator({}, {})", quote(&at.name), list(at.offset.to_array())));
    bind.into_iter().chain(cubes).chain(polygons).chain(locators).collect()
}

fn add_box(model: &Model, part: &PartDef, cube: &CubeDef) -> String {
    let offset = box_offset(model, part, cube, false);
    let even = cube.grow == Vec3::splat(cube.grow.x);
    let grow = if even { tidy(cube.grow.x).to_string() } else { format!("{{ {} }}", list(cube.grow.to_array())) };
    let turned = cube.rotation != Vec3::ZERO;
    let options = [
        (cube.grow != Vec3::ZERO).then(|| format!("grow = {grow}")),
        (offset.is_some() && cube.mask != CubeDef::ALL_FACES).then(|| format!("mask = {}", cube.mask)),
        cube.mirror.then(|| "mirror = true".into()),
        turned.then(|| format!("rotation = {{ {} }}", angles(cube.rotation))),
        cube.pivot.filter(|_| turned).map(|pivot| format!("pivot = {{ {} }}", list(pivot.to_array()))),
    ];
    let options: Vec<_> = options.into_iter().flatten().collect();
    let numbers = format!("{}, {}", list(cube.corner.to_array()), list(cube.size.to_array()));
    let Some(offset) = offset else {
        let options: String = options.iter().map(|option| format!("  {option},\n")).collect();
        let face = |(face, uv): (Face, FaceUv)| {
            let turn = if uv.quarter_turns == 0 {
                String::new()
            } else {
                format!(", rotation = {}", 90 * u32::from(uv.quarter_turns))
            };
            format!("    {} = {{ {}{turn} }},\n", face.name(), list([uv.from.x, uv.from.y, uv.to.x, uv.to.y]))
        };
        let faces: String = faces(model, part, cube).into_iter().map(face).collect();
        return format!("addBox({numbers}, {{\n{options}  uv = {{\n{faces}  }},\n}})");
    };
    let last = match options.len() {
        0 => String::new(),
        1 if even && cube.grow.x != 0.0 => format!(", {grow}"),
        _ => format!(", {{ {} }}", options.join(", ")),
    };
    format!("texOffs({}):addBox({numbers}{last})", list(offset.to_array()))
}

fn add_quad(model: &Model, part: &PartDef, polygon: &PolygonDef) -> String {
    let count = if polygon.corners[2] == polygon.corners[3] { 3 } else { 4 };
    let corner = |index: usize| {
        let (at, uv) = (polygon.corners[index], polygon.uvs[index] * sheet_ratio(model, part, polygon.slot));
        format!("{{ {} }}", list([at.x, at.y, at.z, uv.x, uv.y]))
    };
    format!("addQuad({})", (0..count).map(corner).collect::<Vec<_>>().join(", "))
}

fn list<const N: usize>(numbers: [f32; N]) -> String {
    numbers.map(|number| tidy(number).to_string()).join(", ")
}

fn angles(radians: Vec3) -> String {
    let angle =
        |radians: f32| if radians == 0.0 { "0".into() } else { format!("math.rad({})", tidy(radians.to_degrees())) };
    radians.to_array().map(angle).join(", ")
}

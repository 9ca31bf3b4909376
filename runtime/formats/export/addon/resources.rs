//! A mob's half of the resource pack. Each skin is a geometry, a texture and a render controller, and the formulas are
//! one clip of Molang.

use super::super::animations::{UNITS, animations_file, keyframed, named};
use super::super::baked::{CHANNELS, SCALE};
use super::super::code::{Language, print};
use super::super::formulas::Formulas;
use super::super::geometry::geometry_file;
use super::super::json::to_file;
use super::super::losses::Losses;
use super::super::names::Names;
use super::super::shipment::{Shipment, Skin};
use crate::defs::{AlphaUse, Blend, Material};
use crate::expr::{Binary, NodeId, Unary};
use crate::model::PartPose;
use glam::Vec3;
use serde_json::{Map, Value, json};
use std::collections::{BTreeMap, HashMap};

/// The formulas that the files need. Each stands in them as its place in this list, until all have been printed together.
struct Wanted {
    formulas: Formulas,
    nodes: Vec<(NodeId, bool)>,
}

/// The key of an object that stands for a formula.
const FORMULA: &str = "$formula";

impl Wanted {
    fn value(&mut self, node: NodeId, is_flag: bool) -> Value {
        match self.formulas.graph.value(node) {
            Some(value) if is_flag => json!(value != 0.0),
            Some(value) => Language::Molang.number(value).parse().unwrap_or_default(),
            None => {
                self.nodes.push((node, is_flag));
                json!({ FORMULA: self.nodes.len() - 1 })
            }
        }
    }

    fn colour(&mut self, nodes: [NodeId; 4]) -> Value {
        ["r", "g", "b", "a"].into_iter().zip(nodes).map(|(channel, node)| (channel, self.value(node, false))).collect()
    }
}

fn fill_in(json: &mut Value, printed: &[String]) {
    match json {
        _ if let Some(index) = json.get(FORMULA).and_then(Value::as_u64) => {
            *json = printed[index as usize].as_str().into()
        }
        Value::Array(items) => items.iter_mut().for_each(|item| fill_in(item, printed)),
        Value::Object(fields) => fields.values_mut().for_each(|field| fill_in(field, printed)),
        _ => {}
    }
}

/// `name` is what its files and ids are named after.
pub(super) fn add(
    mob: &Shipment,
    (id, name): (&str, &str),
    files: &mut BTreeMap<String, Vec<u8>>,
    losses: &mut Losses,
) {
    let mut wanted = Wanted { formulas: mob.formulas.clone(), nodes: Vec::new() };
    let bones: Vec<_> = mob.bones.iter().map(|bone| bone.name.clone()).collect();
    let fields = pose_fields(mob, &mut wanted.formulas);
    let (animations, short_names, animate) = clips(mob, name, &bones, channels(mob, &fields, &bones, &mut wanted));
    let shown = shown(mob, &fields, &mut wanted.formulas);

    let mut description = json!({ "identifier": id, "materials": {}, "textures": {}, "geometry": {} });
    let (mut controllers, mut used) = (Map::new(), Vec::new());
    for (index, skin) in mob.skins.iter().enumerate() {
        // The game and Blockbench look for `default`.
        let (key, stem) = match index {
            0 => ("default".into(), name.to_owned()),
            _ => (format!("{}_{index}", skin.name), format!("{name}.{}_{index}", skin.name)),
        };
        let texture = format!("textures/entity/{}", stem.replace('.', "/"));
        description["materials"][&key] = material(skin, losses).into();
        description["textures"][&key] = texture.as_str().into();
        description["geometry"][&key] = format!("geometry.{stem}").into();
        files.insert(format!("rp/{texture}.png"), skin.image.to_png());
        let geometry =
            geometry_file(&skin.model, &format!("geometry.{stem}"), (mob.model.rest_bounds(), false), losses);
        files.insert(format!("rp/models/entity/{stem}.geo.json"), geometry);
        let id = format!("controller.render.{stem}");
        used.push(if wanted.formulas.graph.value(skin.when).is_some() {
            json!(id)
        } else {
            json!({ &id: wanted.value(skin.when, true) })
        });
        controllers.insert(id, controller(skin, &key, (&bones, &shown), &mut wanted));
    }

    let code = print(wanted.formulas, Language::Molang, &wanted.nodes, &mut Names::without("started attack_time"));
    code.unreachable_fields().for_each(|field| {
        losses.add("the game has no query for these, so each is a variable that stays as it starts", field)
    });
    let starts =
        code.variables.iter().map(|variable| (variable.name.as_str(), Language::Molang.start(&variable.start)));
    let kept =
        code.kept.iter().map(String::as_str).chain(code.kept.first().map(|_| "started")).map(|name| (name, "0".into()));
    let initialize: Vec<_> = starts.chain(kept).map(|(name, value)| format!("v.{name} = {value};").into()).collect();
    let pre_animation =
        code.statements.iter().map(|statement| format!("{} = {};", statement.name, statement.value).into());
    let scripts = [("initialize", initialize), ("pre_animation", pre_animation.collect()), ("animate", animate)];
    description["scripts"] = scripts.into_iter().filter(|(_, list): &(_, Vec<Value>)| !list.is_empty()).collect();
    if !short_names.is_empty() {
        description["animations"] = short_names.into();
    }
    (description["render_controllers"], description["spawn_egg"]) = (used.into(), spawn_egg(mob));

    let mut documents = [description, Value::Object(controllers), Value::Object(animations)];
    documents.iter_mut().for_each(|document| fill_in(document, &code.outputs));
    let [description, controllers, animations] = documents;
    let entity = json!({ "format_version": "1.10.0", "minecraft:client_entity": { "description": description } });
    files.insert(format!("rp/entity/{name}.entity.json"), to_file(&entity));
    let controllers = json!({ "format_version": "1.10.0", "render_controllers": controllers });
    files.insert(format!("rp/render_controllers/{name}.render_controllers.json"), to_file(&controllers));
    if let Value::Object(animations) = animations
        && !animations.is_empty()
    {
        files.insert(format!("rp/animations/{name}.animation.json"), animations_file(animations));
    }
}

/// Every field of every bone.
fn pose_fields(mob: &Shipment, formulas: &mut Formulas) -> Vec<Vec<NodeId>> {
    let moved: HashMap<_, _> = mob.formulas.pose.iter().map(|&(bone, field, node)| ((bone, field), node)).collect();
    let of_bone = |(bone, rest): (usize, &PartPose)| {
        let field = |(field, &rest): (usize, &f32)| {
            moved.get(&(bone, field)).copied().unwrap_or_else(|| formulas.constant(rest))
        };
        rest.fields().iter().enumerate().map(field).collect()
    };
    mob.rest().iter().enumerate().map(of_bone).collect()
}

/// The `bones` of the clip that holds the formulas. A channel adds to the geometry, which has no scale.
fn channels(mob: &Shipment, fields: &[Vec<NodeId>], names: &[String], wanted: &mut Wanted) -> Map<String, Value> {
    let mut bones = Map::new();
    for ((bone, fields), name) in mob.bones.iter().zip(fields).zip(names) {
        for (channel, unit) in UNITS.into_iter().enumerate() {
            let change = [0, 1, 2].map(|axis| {
                let rest = if channel == SCALE { 0.0 } else { bone.rest.fields()[3 * channel + axis] };
                let change = wanted.formulas.plus(fields[3 * channel + axis], -f64::from(rest));
                wanted.formulas.with(Binary::Multiply, change, unit[axis])
            });
            if change.iter().any(|node| wanted.formulas.graph.value(*node) != Some((channel == SCALE).into())) {
                bones.entry(name).or_insert(json!({}))[CHANNELS[channel]] =
                    change.map(|node| wanted.value(node, false)).into();
            }
        }
    }
    bones
}

/// The clips by id, and those that play by themselves: their ids by short name, and their weights. A baked clip is a change to the mob as
/// it stands, so that it can be played over the formulas.
fn clips(
    mob: &Shipment,
    name: &str,
    bones: &[String],
    channels: Map<String, Value>,
) -> (Map<String, Value>, Map<String, Value>, Vec<Value>) {
    let (mut clips, mut short_names, mut animate, mut ids) = (Map::new(), Map::new(), Vec::new(), Names::default());
    let mut short_name = |id: &str| {
        let short = id.rsplit('.').next().unwrap_or_default().to_owned();
        short_names.insert(short.clone(), id.into());
        short
    };
    if !channels.is_empty() {
        let id = ids.claim(&format!("animation.{name}.pose"));
        animate.push(short_name(&id).into());
        clips.insert(id, json!({ "loop": true, "bones": channels }));
    }
    for (id, baked) in named(name, if mob.is_exact { mob.further_clips() } else { &mob.clips }, &mob.still, &mut ids) {
        let mut clip = keyframed(baked, &mob.still, bones);
        let weight = match mob.clips.iter().position(|own| std::ptr::eq(own, baked)) {
            Some(0) => {
                clip["anim_time_update"] = "q.modified_distance_moved / 20".into();
                Some("q.modified_move_speed")
            }
            Some(1) => Some("1 - q.modified_move_speed"),
            _ => None,
        };
        animate.extend(weight.map(|weight| json!({ short_name(&id): weight })));
        clips.insert(id, clip);
    }
    (clips, short_names, animate)
}

/// Whether each bone's own cubes show. In the game, hiding a bone does not hide its children.
fn shown(mob: &Shipment, fields: &[Vec<NodeId>], formulas: &mut Formulas) -> Vec<NodeId> {
    let (mut visible, mut shown) = (Vec::new(), Vec::new());
    for (bone, fields) in mob.bones.iter().zip(fields) {
        let own = fields[PartPose::VISIBLE];
        let own = bone.parent.map_or(own, |parent| formulas.binary(Binary::And, visible[parent], own));
        let draws = formulas.unary(Unary::Not, fields[PartPose::SKIP_DRAW]);
        visible.push(own);
        shown.push(formulas.binary(Binary::And, own, draws));
    }
    shown
}

fn controller(skin: &Skin, key: &str, (bones, shown): (&[String], &[NodeId]), wanted: &mut Wanted) -> Value {
    let mut controller = json!({
        "geometry": format!("Geometry.{key}"),
        "materials": [{ "*": format!("Material.{key}") }],
        "textures": [format!("Texture.{key}")],
    });
    let covered =
        skin.model.def.parts.iter().zip(&skin.bones).filter(|(part, _)| part.cubes.len() + part.polygons.len() > 0);
    let hidden: Vec<_> =
        covered.map(|(_, &bone)| bone).filter(|&bone| wanted.formulas.graph.value(shown[bone]) != Some(1.0)).collect();
    if !hidden.is_empty() {
        let rules = hidden.into_iter().map(|bone| json!({ &bones[bone]: wanted.value(shown[bone], true) }));
        controller["part_visibility"] = std::iter::once(json!({ "*": true })).chain(rules).collect();
    }
    for (key, colour) in [("color", skin.tint), ("overlay_color", skin.overlay)] {
        colour.into_iter().for_each(|nodes| controller[key] = wanted.colour(nodes));
    }
    if let Some(offset) = skin.uv_offset {
        controller["uv_anim"] = json!({ "offset": offset.map(|node| wanted.value(node, false)), "scale": [1, 1] });
    }
    if skin.material.emissive {
        controller["ignore_lighting"] = true.into();
    }
    controller
}

fn material(skin: &Skin, losses: &mut Losses) -> &'static str {
    let Material { blend, alpha, cull, .. } = skin.material;
    if skin.uv_offset.is_some() && blend != Blend::Additive {
        losses.add("the game only moves a texture that is additive", &skin.name);
    }
    if skin.tint.is_some() && matches!(blend, Blend::Translucent | Blend::Additive) {
        losses.add("the game may not show a changing tint on what is translucent or additive", &skin.name);
    }
    match (blend, alpha) {
        (Blend::Additive, _) => "charged_creeper",
        (Blend::Translucent, _) => "entity_alphablend",
        (_, AlphaUse::Glow) => "entity_emissive_alpha",
        _ if skin.tint.is_some() || alpha == AlphaUse::TintMask => "entity_alphatest_change_color",
        (Blend::Opaque, _) => "entity",
        _ if cull => "entity_alphatest_one_sided",
        _ => "entity_alphatest",
    }
}

/// In the mob's own colours: those of its lighter texels, and of its darker.
fn spawn_egg(mob: &Shipment) -> Value {
    let texels = mob.skins.first().map_or(&[][..], |skin| skin.image.rgba().as_chunks::<4>().0);
    let colours =
        || texels.iter().filter(|texel| texel[3] > 127).map(|&[r, g, b, _]| Vec3::from([r, g, b].map(f32::from)));
    let mean = |admits: &dyn Fn(&Vec3) -> bool| {
        colours().filter(admits).sum::<Vec3>() / colours().filter(admits).count().max(1) as f32
    };
    let middle = mean(&|_| true).element_sum();
    let hex = |colour: Vec3| format!("#{:02x}{:02x}{:02x}", colour.x as u8, colour.y as u8, colour.z as u8);
    json!({
        "base_color": hex(mean(&|colour| colour.element_sum() >= middle)),
        "overlay_color": hex(mean(&|colour| colour.element_sum() < middle)),
    })
}

//! Mobs as one web page that needs nothing else. `web/viewer.js` draws them, and has the types of what is written here.

use super::code::{Language, print};
use super::formulas::Start;
use super::json::{number, numbers};
use super::losses::Losses;
use super::names::Names;
use super::shapes::tidy;
use super::shipment::{Shipment, Skin};
use crate::defs::{AlphaUse, Blend};
use crate::expr::NodeId;
use crate::model::{Quad, Sides};
use base64::Engine;
use heck::ToTitleCase;
use serde_json::{Value, json};

const PAGE: &str = include_str!("../../../web/page.html");
const VIEWER: &str = include_str!("../../../web/viewer.js");

/// JavaScript's keywords, and the names that `pose` uses itself.
const RESERVED: &str = "arguments await break case catch class const continue debugger default delete do else enum eval \
    export extends false finally for function if implements import in instanceof interface let new null package private \
    protected public return static super switch this throw true try typeof undefined var void while with yield Math mob \
    data springs seconds started constructor curve";

pub(crate) fn to_page(mobs: &[Shipment], title: &str, losses: &mut Losses) -> Vec<u8> {
    let mobs: Vec<_> = mobs.iter().map(|mob| describe(mob, losses)).collect();
    let script = format!("{VIEWER}\nshow([\n{}\n]);\n", mobs.join(",\n"));
    let (before, after) = PAGE.split_once("<!-- script -->").expect("the page has a place for it");
    let before = before.replace("<!-- title -->", &super::names::identifier(title, "").to_title_case());
    format!("{before}<script>\n{script}</script>{after}").into_bytes()
}

/// The source of a `Mob`.
fn describe(mob: &Shipment, losses: &mut Losses) -> String {
    mob.warn_of_further_clips(losses);
    let formulas = mob.moving_formulas();
    let (moved, mut outputs): (Vec<_>, Vec<_>) =
        formulas.pose.iter().map(|&(bone, field, node)| ([bone, field], (node, false))).unzip();
    let mut places = |nodes: &[NodeId]| {
        outputs.extend(nodes.iter().map(|node| (*node, false)));
        outputs.len() - nodes.len()
    };
    let skins: Vec<_> = mob.skins.iter().map(|skin| describe_skin(skin, &mut places)).collect();
    let code = print(formulas, Language::JavaScript, &outputs, &mut Names::without(RESERVED));
    let variable = |own: &super::code::Declared| {
        let start = match &own.start {
            Start::Flag(flag) => json!(flag),
            Start::Number(value) => number(*value as f32),
            Start::Choice(choices) => json!(choices),
        };
        json!({ "name": own.name, "label": own.own_name.trim_start_matches("entity."), "start": start })
    };
    let bones: Vec<_> =
        mob.bones.iter().map(|bone| json!({ "parent": bone.parent, "rest": numbers(*bone.rest.fields()) })).collect();
    let data = json!({
        "name": mob.name.to_title_case(), "shadow": number(mob.shadow), "bones": bones, "skins": skins, "moved": moved,
        "variables": code.variables.iter().map(variable).collect::<Vec<_>>(), "kept": code.kept,
    });
    // Inside a script, a `<` could end it or start a comment.
    let data = data.to_string().replace('<', "\\u003c");
    let curves = code.curves.iter().map(|(name, curve)| {
        format!(
            "const {name} = {};",
            json!(curve.iter().map(|&(at, value)| [tidy(at), tidy(value)]).collect::<Vec<_>>())
        )
    });
    let lines =
        curves.chain(code.lines(["const"; 2])).chain([format!("return [\n    {}\n  ];", code.outputs.join(",\n    "))]);
    format!("{{ ...{data}, pose(mob, data, springs, seconds) {{\n  {}\n}} }}", lines.collect::<Vec<_>>().join("\n  "))
}

/// `places` adds some formulas to what `pose` returns, and gives the place of the first.
fn describe_skin(skin: &Skin, places: &mut impl FnMut(&[NodeId]) -> usize) -> Value {
    let quad = |(_, quad): (usize, &Quad)| {
        json!([
            skin.bones[quad.part],
            if quad.sides == Sides::Solid && !skin.material.cull {
                0
            } else if quad.sides == Sides::Plane && !skin.material.cull {
                1
            } else {
                2
            },
            quad.corners.iter().flat_map(|corner| corner.to_array().map(number)).collect::<Vec<_>>(),
            quad.uvs.iter().flat_map(|uv| uv.to_array().map(number)).collect::<Vec<_>>(),
        ])
    };
    json!({
        "image": format!("data:image/png;base64,{}", base64::engine::general_purpose::STANDARD.encode(skin.image.to_png())),
        "blend": match skin.material.blend {
            Blend::Opaque => "opaque",
            Blend::Cutout => "cutout",
            Blend::Translucent => "translucent",
            Blend::Additive => "additive",
        },
        "alpha": match skin.material.alpha {
            AlphaUse::Opacity => 0,
            AlphaUse::Presence | AlphaUse::TintMask => 1,
            AlphaUse::Glow => 2,
        },
        "emissive": skin.material.emissive,
        "when": places(&[skin.when]),
        "tint": skin.tint.map(|nodes| places(&nodes)),
        "overlay": skin.overlay.map(|nodes| places(&nodes)),
        "uvOffset": skin.uv_offset.map(|nodes| places(&nodes)),
        "quads": skin.model.quads().map(quad).collect::<Vec<_>>(),
    })
}

//! Bedrock's materials. Their definitions are inside the game, so the built-in ones are known here by name.

use super::reader::Reader;
use crate::defs::client::ClientMaterial;
use crate::defs::{AlphaUse, Blend, Material};
use crate::diagnostic::Span;
use crate::id::Id;
use crate::json::Json;

/// A pack's own material, from a `.material` file.
pub(super) struct Definition {
    pub id: Id,
    pub span: Span,
    pub parent: Option<String>,
    /// The defines and states that it turns on or off, in order.
    switches: Vec<(String, bool)>,
    /// Whether it sets `blendDst` to `One`.
    adds: bool,
}

const fn known(blend: Blend, alpha: AlphaUse, cull: bool) -> ClientMaterial {
    ClientMaterial {
        material: Material { blend, alpha, emissive: false, cull },
        is_known: true,
        is_invisible: false,
        has_glint: false,
    }
}

const OPAQUE: ClientMaterial = known(Blend::Opaque, AlphaUse::Presence, true);
const CUTOUT: ClientMaterial = known(Blend::Cutout, AlphaUse::Opacity, false);
const BLENDED: ClientMaterial = known(Blend::Translucent, AlphaUse::Opacity, true);
const BLENDED_BOTH_SIDES: ClientMaterial = known(Blend::Translucent, AlphaUse::Opacity, false);
const ADDITIVE: ClientMaterial = known(Blend::Additive, AlphaUse::Opacity, false);
const GLOWING: ClientMaterial = known(Blend::Cutout, AlphaUse::Glow, false);
const TINTED: ClientMaterial = known(Blend::Cutout, AlphaUse::TintMask, false);
/// Alpha marks what is there, but says nothing of how opaque it is.
const MASKED: ClientMaterial = known(Blend::Cutout, AlphaUse::Presence, false);

/// The materials of the game's own mobs that are not plain cut-outs.
const OF_MOBS: [(ClientMaterial, &[&str]); 6] = [
    (
        GLOWING,
        &[
            "blaze_head",
            "blaze_body",
            "drowned",
            "enderman",
            "ender_dragon",
            "ghast",
            "glow_squid",
            "magma_cube",
            "phantom",
            "spider",
        ],
    ),
    (TINTED, &["sheep", "wolf", "cat", "ocelot", "horse_leather_armor", "armor_leather"]),
    (MASKED, &["villager_v2_masked", "zombie_villager_v2_masked", "horse", "llama", "tropicalfish"]),
    (
        BLENDED,
        &[
            "slime_outer",
            "sulfur_cube_outer",
            "guardian_ghost",
            "player_spectator",
            "shulker_bullet",
            "beacon_beam_transparent",
        ],
    ),
    (BLENDED_BOTH_SIDES, &["breeze_wind", "breeze_eyes", "warden_bioluminescent_layer", "conduit_wind"]),
    (ADDITIVE, &["charged_creeper", "wither_boss_armor"]),
];

/// The first of these that is part of a name decides what one of the game's general materials does.
const BY_WORD: [(&str, ClientMaterial); 14] = [
    ("dissolve_layer0", ClientMaterial { is_invisible: true, ..CUTOUT }),
    ("dissolve_layer1", GLOWING),
    ("additive", ADDITIVE),
    ("multitexture", MASKED),
    ("emissive_alpha", GLOWING),
    ("emissive", known(Blend::Opaque, AlphaUse::Glow, true)),
    ("_invisible", GLOWING),
    ("change_color", TINTED),
    ("multicolor_tint", TINTED),
    ("alphablend", BLENDED),
    ("block_blend", BLENDED),
    ("alphatest", CUTOUT),
    ("nocull", known(Blend::Opaque, AlphaUse::Presence, false)),
    ("opaque", OPAQUE),
];

/// One of the game's materials, by lower-case name. An unknown one is a cut-out.
pub(super) fn built_in(name: &str) -> ClientMaterial {
    let name = name.split('.').next().unwrap_or(name); // What follows a dot is a variant, such as `.skinning`.
    let of_mob = OF_MOBS.iter().find(|(_, names)| names.contains(&name)).map(|entry| entry.0);
    let by_word = || BY_WORD.iter().find(|(word, _)| name.contains(word)).map(|entry| entry.1);
    let mut surface = match name {
        "entity" | "entity_static" | "entity_glint" => OPAQUE,
        _ => of_mob.or_else(by_word).unwrap_or_default(),
    };
    surface.has_glint = name.contains("glint") || name.contains("enchanted") || name == "xp_bottle";
    surface.material.cull |= name.ends_with("one_sided") || name.ends_with("single_side");
    surface
}

pub(super) fn read(json: &Json, reader: &mut Reader) -> Vec<Definition> {
    let members = reader.section(json, "materials").iter().filter(|member| member.value.is_object());
    let definition = |member: &crate::json::Member| {
        let name = member.key.to_lowercase();
        let (id, parent) = name.split_once(':').map_or((&*name, None), |(id, parent)| (id, Some(parent.into())));
        let lists = ["defines", "states", "+defines", "+states", "-defines", "-states"]
            .map(|key| (reader.list(&member.value, key), !key.starts_with('-')));
        let switches =
            lists.iter().flat_map(|&(list, on)| list.iter().filter_map(move |name| Some((name.as_str()?.into(), on))));
        if let Some(shader) = member.value.get("fragmentShader").or(member.value.get("vertexShader")) {
            reader.unsupported(&shader.span, "a material's own shader", "only its defines and states count");
        }
        let adds = member.value.get("blendDst").and_then(Json::as_str) == Some("One");
        Definition { id: Id::new(id), span: member.key_span.clone(), parent, switches: switches.collect(), adds }
    };
    members.map(definition).collect()
}

impl Definition {
    pub fn applied_to(&self, mut surface: ClientMaterial) -> ClientMaterial {
        let material = &mut surface.material;
        for (switch, on) in &self.switches {
            match (switch.as_str(), *on, material.blend) {
                ("ALPHA_TEST", true, Blend::Opaque) => material.blend = Blend::Cutout,
                ("ALPHA_TEST", false, Blend::Cutout) | ("Blending", false, Blend::Translucent | Blend::Additive) => {
                    material.blend = Blend::Opaque
                }
                ("Blending", true, Blend::Opaque | Blend::Cutout) => material.blend = Blend::Translucent,
                ("USE_EMISSIVE" | "USE_ONLY_EMISSIVE", true, _) => material.alpha = AlphaUse::Glow,
                ("USE_COLOR_MASK", true, _) => material.alpha = AlphaUse::TintMask,
                ("USE_EMISSIVE" | "USE_ONLY_EMISSIVE" | "USE_COLOR_MASK", false, _) => {
                    material.alpha = AlphaUse::Opacity
                }
                ("DisableCulling", on, _) => material.cull = !on,
                ("DisableColorWrite", on, _) => surface.is_invisible = on,
                _ => {}
            }
            if matches!(switch.as_str(), "ALPHA_TEST" | "Blending") && material.alpha == AlphaUse::Presence {
                material.alpha = AlphaUse::Opacity;
            }
        }
        if self.adds && material.blend == Blend::Translucent {
            material.blend = Blend::Additive;
        }
        ClientMaterial { is_known: true, ..surface }
    }
}

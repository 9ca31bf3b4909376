//! What each of Blockbench's model formats means by the fields that they share.

use super::super::reader::field;
use crate::json::Json;
use glam::Vec3;

/// What times the frames of a tall texture.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Frames {
    /// It has none, and is stretched over its sheet.
    Never,
    /// The texture's `fps`.
    PerSecond,
    /// Its `frame_time`.
    InTicks,
}

#[derive(Clone, Copy)]
pub(super) struct Format {
    /// A texture's own `uv_width` and `uv_height` count, in place of the project's `resolution`.
    pub has_own_uv_sizes: bool,
    pub frames: Frames,
    /// The box unwrap takes a cube's size rounded down.
    pub floors_box_uv: bool,
    /// Groups are bones. Otherwise they only keep the outliner tidy, and cannot be turned.
    pub has_bones: bool,
    /// Where the middle of the model's footprint is.
    pub centre: Vec3,
    /// Its front is toward +z.
    pub faces_back: bool,
    /// Its clips take the shortest way between rotations, and a loop runs from its last key back to its first.
    pub has_own_interpolation: bool,
    pub is_geckolib: bool,
}

impl Format {
    pub fn of(project: &Json, meta: &Json, version: [u32; 3]) -> Self {
        let free = Self {
            has_own_uv_sizes: true,
            frames: Frames::PerSecond,
            floors_box_uv: true,
            has_bones: true,
            centre: Vec3::ZERO,
            faces_back: false,
            has_own_interpolation: false,
            is_geckolib: false,
        };
        let bedrock = Self { has_own_uv_sizes: false, ..free };
        // The first versions had two formats, and no field that named them.
        let is_block = version[0] < 4 && field(meta, "bone_rig").and_then(Json::as_bool) != Some(true);
        let unnamed = if is_block { "java_block" } else { "bedrock_old" };
        match field(meta, "model_format").and_then(Json::as_str).unwrap_or(unnamed) {
            // It holds several files at once, such as a player and what it wears.
            "bedrock"
                if project.get("multi_file_ruleset").and_then(Json::as_str).is_some_and(|own| !own.is_empty()) =>
            {
                free
            }
            "bedrock" | "bedrock_old" | "bedrock_block" => bedrock,
            "java_block" => {
                Self { frames: Frames::InTicks, has_bones: false, centre: Vec3::new(8.0, 0.0, 8.0), ..bedrock }
            }
            "modded_entity" => Self { frames: Frames::Never, floors_box_uv: false, ..bedrock },
            "skin" => Self { frames: Frames::Never, ..bedrock },
            "optifine_entity" | "optifine_part" => Self { frames: Frames::Never, ..free },
            "geckolib_model" | "animated_entity_model" | "azure_model" => {
                Self { frames: Frames::InTicks, is_geckolib: true, ..bedrock }
            }
            "hytale_character" | "hytale_prop" => Self {
                frames: Frames::Never,
                floors_box_uv: false,
                faces_back: true,
                has_own_interpolation: true,
                ..free
            },
            // Figura's is the same as `free`. Blockbench, too, opens a format that it does not know as that.
            _ => free,
        }
    }
}

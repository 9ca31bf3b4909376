//! Restores the bind poses that Mojang's sample pack lost when its geometry was exported again, after v1.21.80.

use super::GeometryBone;
use crate::diagnostic::Diagnostic;
use glam::Vec3;

/// The geometry, the bone, its bind pose in degrees, and its [`fingerprint`].
const LOST: [(&str, &str, [f32; 3], u32); 23] = [
    ("geometry.cat", "body", [90.0, 0.0, 0.0], 0x3F9D_CCB7),
    ("geometry.cat", "tail1", [90.0, 0.0, 0.0], 0xC31E_5BC3),
    ("geometry.cat", "tail2", [90.0, 0.0, 0.0], 0xA590_31C3),
    ("geometry.fox", "body", [90.0, 0.0, 0.0], 0xD4BD_F927),
    ("geometry.fox", "tail", [80.0, 0.0, 0.0], 0x145C_2EE9),
    ("geometry.llama.v1.8", "body", [90.0, 0.0, 0.0], 0xF2FC_AE87),
    ("geometry.ocelot.v1.8", "body", [90.0, 0.0, 0.0], 0x3F9D_CCB7),
    ("geometry.ocelot.v1.8", "tail1", [90.0, 0.0, 0.0], 0xC31E_5BC3),
    ("geometry.ocelot.v1.8", "tail2", [90.0, 0.0, 0.0], 0xA590_31C3),
    ("geometry.parrot", "body", [28.287, 0.0, 0.0], 0xE5D6_0BF7),
    ("geometry.parrot", "feather", [-12.685, 0.0, 0.0], 0x525A_31A3),
    ("geometry.polarbear", "body", [90.0, 0.0, 0.0], 0x851C_2BDF),
    ("geometry.rabbit.v1.8", "haunchLeft", [-20.0, 0.0, 0.0], 0x4EC3_120F),
    ("geometry.rabbit.v1.8", "haunchRight", [-20.0, 0.0, 0.0], 0x03BE_520F),
    ("geometry.rabbit.v1.8", "body", [-20.0, 0.0, 0.0], 0x336F_E9F7),
    ("geometry.rabbit.v1.8", "frontLegLeft", [-10.0, 0.0, 0.0], 0x75EF_6AFF),
    ("geometry.rabbit.v1.8", "frontLegRight", [-10.0, 0.0, 0.0], 0xAE23_747F),
    ("geometry.rabbit.v1.8", "earRight", [0.0, -15.0, 0.0], 0x913C_AC1B),
    ("geometry.rabbit.v1.8", "earLeft", [0.0, 15.0, 0.0], 0x0CBC_6CE3),
    ("geometry.rabbit.v1.8", "tail", [-20.0, 0.0, 0.0], 0xA3EB_90B7),
    ("geometry.snowgolem.v1.8", "arm1", [0.0, 0.0, 57.3], 0x29F9_CB4F),
    ("geometry.snowgolem.v1.8", "arm2", [0.0, 180.0, -57.3], 0x29F9_CB4F),
    ("geometry.villager_v2", "brim", [-90.0, 0.0, 0.0], 0x06A8_D147),
];

/// FNV-1a over the pivot and each cube's origin and size, in thousandths of a pixel. It keeps an author's own
/// `geometry.fox` from being mistaken for Mojang's.
fn fingerprint(bone: &GeometryBone) -> u32 {
    let points =
        bone.pivot.or(Some(Vec3::ZERO)).into_iter().chain(bone.cubes.iter().flat_map(|cube| [cube.origin, cube.size]));
    let numbers = points.flat_map(|point| point.to_array()).map(|number| (number * 1000.0).round() as i32 as u32);
    numbers.fold(0x811C_9DC5, |hash, number| (hash ^ number).wrapping_mul(0x0100_0193))
}

/// Gives a warning for each bone that it mends.
pub(super) fn repair(geometry: &str, bones: &mut [GeometryBone]) -> Vec<Diagnostic> {
    let mend = |&(_, name, pose, print): &(&str, &str, [f32; 3], u32)| {
        let bone = bones.iter_mut().find(|bone| bone.name == name)?;
        let mut turns = bone.cubes.iter().map(|cube| cube.rotation).chain(bone.rotation).chain(bone.bind_pose);
        if turns.any(|turn| turn != Vec3::ZERO) || fingerprint(bone) != print {
            return None;
        }
        bone.bind_pose = Some(pose.into());
        let warning = Diagnostic::warning(format!("restored the lost bind pose {pose:?} of `{name}` in `{geometry}`"));
        let help = "Mojang's newer samples dropped this `bind_pose_rotation`; `--no-repair` leaves the bone as it is";
        Some(warning.at(&bone.span).with_help(help))
    };
    LOST.iter().filter(|row| row.0 == geometry).filter_map(mend).collect()
}

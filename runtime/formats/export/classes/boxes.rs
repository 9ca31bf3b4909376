//! A mob's base model in the only shapes that a model class has: upright boxes with the box unwrap.
//!
//! A turned cube gets a part of its own. A cube with other UVs gets a new place below the sheet, and its faces are
//! copied there.

use super::super::losses::Losses;
use super::super::shapes::{box_offset, faces, with_bind_rotation};
use super::super::shipment::{Shipment, Skin};
use crate::model::{CubeDef, Face, FaceUv, PartDef, PartPose};
use crate::texture::Image;
use glam::{UVec2, Vec2, Vec3};

/// Pixels along a side of the new texture.
const MAX_SIDE: f32 = 4096.0;

pub(super) struct BoxModel {
    /// The bones in their order, and then the parts for turned cubes.
    pub parts: Vec<BoxPart>,
    pub sheet: UVec2,
    pub image: Image,
}

pub(super) struct BoxPart {
    pub name: String,
    pub parent: Option<usize>,
    pub rest: PartPose,
    /// Each with its place on the sheet. None is turned.
    pub boxes: Vec<(UVec2, CubeDef)>,
    /// Whether it only holds turned cubes of its parent's.
    pub is_helper: bool,
}

/// Rows of unwraps below the old sheet.
struct Shelves {
    sheet: Vec2,
    next: Vec2,
    /// A face, where it is on the old sheet, and where on the new.
    moved: Vec<(Face, FaceUv, FaceUv)>,
}

impl Shelves {
    fn place(&mut self, skin: &Skin, part: &PartDef, cube: &CubeDef, size: Vec3) -> (UVec2, CubeDef) {
        let room = Vec2::new(2.0 * (size.x + size.z), size.y + size.z);
        if self.next.x + room.x > self.sheet.x {
            self.next = Vec2::new(0.0, self.sheet.y);
        }
        let (offset, spare) = (self.next, (cube.size - size) / 2.0);
        (self.sheet, self.next.x) = (self.sheet.max(offset + room), offset.x + room.x);
        let unwrapped =
            CubeDef { grow: cube.grow + spare, mirror: cube.mirror, ..CubeDef::new(cube.corner + spare, size, offset) };
        let moved = faces(&skin.model, part, cube).into_iter();
        self.moved.extend(moved.filter_map(|(face, old)| Some((face, old, unwrapped.face_uv(face)?))));
        (offset.as_uvec2(), unwrapped)
    }

    fn image(&self, old: &Image, old_sheet: Vec2) -> Image {
        let old_size = UVec2::new(old.width(), old.height()).as_vec2();
        let scale = (old_size / old_sheet).max_element().ceil().min(MAX_SIDE / self.sheet.max_element());
        let texel = |uv: Vec2| {
            let at = ((uv / old_sheet).rem_euclid(Vec2::ONE) * old_size).min(old_size - 1.0).as_uvec2();
            old.pixel(at.x, at.y)
        };
        let size = (self.sheet * scale).ceil().max(Vec2::ONE).as_uvec2();
        let mut image = Image::from_fn(size.x, size.y, |x, y| {
            let uv = (UVec2::new(x, y).as_vec2() + 0.5) / scale;
            if uv.cmplt(old_sheet).all() { texel(uv) } else { [0; 4] }
        });
        for (face, from, to) in &self.moved {
            let ([a, b, _, d], [low, high]) =
                (from.corners(*face), [to.from, to.to].map(|uv| (uv * scale).as_uvec2().min(size)));
            for (x, y) in (low.x..high.x).flat_map(|x| (low.y..high.y).map(move |y| (x, y))) {
                let share = ((UVec2::new(x, y) - low).as_vec2() + 0.5) / (high - low).as_vec2();
                *image.pixel_mut(x, y) = texel(a + (b - a) * share.x + (d - a) * share.y);
            }
        }
        image
    }
}

impl BoxModel {
    /// `is_whole` asks for sizes that are whole numbers.
    pub fn of(mob: &Shipment, is_whole: bool, losses: &mut Losses) -> Self {
        let base = mob.skins.iter().find(|skin| skin.layer == 0 && skin.is_worn_at_first);
        for skin in mob.skins.iter().filter(|skin| base.is_none_or(|base| !std::ptr::eq(base, *skin))) {
            losses.add(
                "a class has one texture, so armour, layers, attachments and other textures are left out",
                &skin.name,
            );
        }
        let own_bones = mob.bones.iter().take(mob.own_bones());
        let part = |bone: &super::super::shipment::Bone| BoxPart {
            name: bone.name.clone(),
            parent: bone.parent,
            rest: bone.rest,
            boxes: Vec::new(),
            is_helper: false,
        };
        let mut parts: Vec<_> = own_bones.map(part).collect();
        let Some(skin) = base else { return Self { parts, sheet: UVec2::ONE, image: Image::clear(1, 1) } };
        let old_sheet = skin.model.def.slots[0].sheet;
        let mut shelves =
            Shelves { sheet: old_sheet.ceil(), next: Vec2::new(0.0, old_sheet.y.ceil()), moved: Vec::new() };
        for (part, &bone) in skin.model.def.parts.iter().zip(&skin.bones) {
            if !part.polygons.is_empty() {
                losses.add("a class has only boxes, so the free faces of these parts are left out", &part.name);
            }
            let first_helper = parts.len();
            for cube in part.cubes.iter().map(|cube| with_bind_rotation(cube, part.bind_rotation)) {
                let fits = cube.mask == CubeDef::ALL_FACES && (!is_whole || cube.size == cube.size.round());
                let offset = box_offset(&skin.model, part, &cube, false).filter(|at| fits && *at == at.abs().round());
                let (offset, mut plain) = match offset {
                    Some(offset) => (offset.as_uvec2(), cube.clone()),
                    None => shelves.place(
                        skin,
                        part,
                        &cube,
                        cube.size.abs().map(|side| if side > 0.0 { side.round().clamp(1.0, MAX_SIDE) } else { 0.0 }),
                    ),
                };
                let mut holder = bone;
                if cube.rotation != Vec3::ZERO {
                    let rest =
                        PartPose { position: cube.pivot_or_centre(), rotation: cube.rotation, ..PartPose::default() };
                    holder =
                        (first_helper..parts.len()).find(|&known| parts[known].rest == rest).unwrap_or_else(|| {
                            let name = format!("{}_r{}", part.name, parts.len() - first_helper + 1);
                            parts.push(BoxPart { name, parent: Some(bone), rest, boxes: Vec::new(), is_helper: true });
                            parts.len() - 1
                        });
                    plain.corner -= rest.position;
                }
                parts[holder].boxes.push((offset, plain));
            }
        }
        let image = mob.first_image(skin, losses);
        let image = if shelves.sheet == old_sheet { image } else { shelves.image(&image, old_sheet) };
        Self { parts, sheet: shelves.sheet.as_uvec2(), image }
    }
}

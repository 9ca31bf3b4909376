//! Where each texel of a sheet lies on its model.
//!
//! Places are in the model's squared-up rest pose: only whole quarter turns count. So a body that is built upright and
//! laid flat has its `top` on top, while a tilted ear keeps its own sides, and stripes run straight across both.

use crate::model::{Face, Model, Quad, rotation_matrix};
use glam::{Affine3A, IVec2, Mat3, Vec2, Vec3};
use std::f32::consts::FRAC_PI_2;
use std::sync::Arc;

pub(crate) struct Surface {
    pub(super) size: IVec2,
    pub(super) patches: Vec<Patch>,
    /// `None` for a flat picture.
    pub(super) model: Option<Arc<Model>>,
}

/// One face, as columns and rows that are upright to someone who looks at it.
pub(super) struct Patch {
    pub part: usize,
    /// Among its part's cubes, then its polygons.
    pub shape: usize,
    pub face: Face,
    /// Columns and rows.
    pub size: IVec2,
    /// The least and greatest corner of its box, without grow.
    pub bounds: (Vec3, Vec3),
    /// The size of a flat picture, whose patterns must meet themselves at its edges.
    pub period: Option<Vec3>,
    /// The first texel, then the step to the next column and to the next row.
    sheet: [IVec2; 3],
    /// The same in the model. Half a pixel inside the box, so that faces agree along the edge that they share.
    place: [Vec3; 3],
}

pub(super) struct Texel<'a> {
    pub patch: &'a Patch,
    /// Column and row.
    pub cell: IVec2,
    pub place: Vec3,
}

impl Texel<'_> {
    pub fn on_sheet(&self) -> IVec2 {
        let [first, across, down] = self.patch.sheet;
        first + across * self.cell.x + down * self.cell.y
    }

    /// Pixels from the side of its box that looks toward `side`.
    pub fn depth_from(&self, side: Face) -> f32 {
        let (low, high) = self.patch.bounds;
        low.dot(outward(side)).max(high.dot(outward(side))) - self.place.dot(outward(side))
    }
}

pub(super) fn outward(face: Face) -> Vec3 {
    [Vec3::X, Vec3::NEG_X, Vec3::NEG_Y, Vec3::Y, Vec3::NEG_Z, Vec3::Z][face as usize]
}

/// The ways that a face's columns and rows run. Both flanks run from front to back, so one stamp suits the two.
fn reading_order(face: Face) -> (Vec3, Vec3) {
    match face {
        Face::Left | Face::Right => (Vec3::Z, Vec3::Y),
        Face::Top | Face::Bottom => (Vec3::X, Vec3::NEG_Z),
        Face::Front => (Vec3::X, Vec3::Y),
        Face::Back => (Vec3::NEG_X, Vec3::Y),
    }
}

/// The rotation when it is whole quarter turns, else none.
fn squared(radians: Vec3) -> Mat3 {
    let turns = radians / FRAC_PI_2;
    if !turns.abs_diff_eq(turns.round(), 1e-3) {
        return Mat3::IDENTITY;
    }
    Mat3::from_cols_array(&rotation_matrix(radians).to_cols_array().map(f32::round))
}

fn checked_size(size: Vec2, longest: u32) -> Result<IVec2, String> {
    let size = size.ceil();
    if !(size.cmpge(Vec2::ONE).all() && size.max_element() <= longest as f32) {
        return Err(format!("a painted texture is 1 to {longest} pixels a side, not {}x{}", size.x, size.y));
    }
    Ok(size.as_ivec2())
}

impl Surface {
    /// A picture that is one `front` face, such as a block's.
    pub fn flat(size: Vec2, longest: u32) -> Result<Self, String> {
        let size = checked_size(size, longest)?;
        let extent = size.as_vec2().extend(1.0);
        let patch = Patch {
            part: 0,
            shape: 0,
            face: Face::Front,
            size,
            bounds: (Vec3::ZERO, extent),
            period: Some(extent),
            sheet: [IVec2::ZERO, IVec2::X, IVec2::Y],
            place: [Vec3::splat(0.5), Vec3::X, Vec3::Y],
        };
        Ok(Self { size, patches: vec![patch], model: None })
    }

    /// The model's first sheet.
    pub fn of(model: Arc<Model>, longest: u32) -> Result<Self, String> {
        let size = checked_size(model.def.slots[0].sheet, longest)?;
        let mut frames: Vec<Affine3A> = Vec::with_capacity(model.parts.len());
        for (part, rest) in model.parts.iter().zip(&model.rest) {
            let own = Affine3A::from_mat3_translation(squared(rest.rotation), rest.position);
            frames.push(part.parent.map_or(own, |parent| frames[parent] * own));
        }
        let patch = |quad: &Quad| Patch::new(&model, quad, frames[quad.part], size);
        let patches = model.meshes[0].quads().iter().filter_map(patch).collect();
        Ok(Self { size, patches, model: Some(model) })
    }
}

/// A quad's corners and its box's bounds in the squared-up model, with grow taken off so that layers match their base.
fn squared_quad(model: &Model, quad: &Quad, frame: Affine3A) -> ([Vec3; 4], (Vec3, Vec3)) {
    let part = &model.def.parts[quad.part];
    let frame = frame * Affine3A::from_mat3(squared(part.bind_rotation));
    let unbind = rotation_matrix(part.bind_rotation).transpose();
    let corners = quad.corners.map(|corner| unbind * corner);
    let span = |points: &[Vec3]| points.iter().fold((Vec3::MAX, Vec3::MIN), |(lo, hi), &p| (lo.min(p), hi.max(p)));
    if quad.face.is_none() {
        let corners = corners.map(|corner| frame.transform_point3(corner));
        return (corners, span(&corners));
    }
    let cube = &part.cubes[quad.shape];
    let (pivot, centre) = (cube.pivot_or_centre(), cube.corner + cube.size / 2.0);
    let (unturn, turn) = (rotation_matrix(cube.rotation).transpose(), squared(cube.rotation));
    let shrink = (cube.size / (cube.size + 2.0 * cube.grow)).map(|share| if share.is_normal() { share } else { 1.0 });
    let plain = |corner: Vec3| centre + (pivot + unturn * (corner - pivot) - centre) * shrink;
    let placed = |point: Vec3| frame.transform_point3(pivot + turn * (point - pivot));
    (corners.map(|corner| placed(plain(corner))), span(&[cube.corner, cube.corner + cube.size].map(placed)))
}

impl Patch {
    /// `None` for a face that covers no texel.
    fn new(model: &Model, quad: &Quad, frame: Affine3A, sheet: IVec2) -> Option<Self> {
        let (corners, bounds) = squared_quad(model, quad, frame);
        let normal = (corners[2] - corners[0]).cross(corners[3] - corners[1]);
        let face = Face::ALL.into_iter().max_by(|&a, &b| normal.dot(outward(a)).total_cmp(&normal.dot(outward(b))))?;

        let uvs = quad.uvs.map(|uv| uv * sheet.as_vec2());
        let (a, b) = (uvs[1] - uvs[0], uvs[3] - uvs[0]);
        let (to_a, to_b) = (corners[1] - corners[0], corners[3] - corners[0]);
        let area = Some(a.perp_dot(b)).filter(|area| area.is_normal())?;
        let per_texel = |step: Vec2| (to_a * step.perp_dot(b) + to_b * a.perp_dot(step)) / area;

        let (right, down) = reading_order(face);
        let sideways = per_texel(Vec2::Y).dot(right).abs() > per_texel(Vec2::X).dot(right).abs();
        let (across, below) = if sideways { (IVec2::Y, IVec2::X) } else { (IVec2::X, IVec2::Y) };
        let toward = |step: IVec2, way: Vec3| if per_texel(step.as_vec2()).dot(way) < 0.0 { -step } else { step };
        let steps = [toward(across, right), toward(below, down)];

        let (low, high) = quad.texels(sheet);
        let first = IVec2::select((steps[0] + steps[1]).cmplt(IVec2::ZERO), high - 1, low);
        let start = corners[0] + per_texel(first.as_vec2() + 0.5 - uvs[0]) - outward(face) * 0.5;
        Some(Self {
            part: quad.part,
            shape: quad.shape + if quad.face.is_none() { model.def.parts[quad.part].cubes.len() } else { 0 },
            face,
            size: IVec2::new((high - low).dot(across), (high - low).dot(below)),
            bounds,
            period: None,
            sheet: [first, steps[0], steps[1]],
            place: [start, per_texel(steps[0].as_vec2()), per_texel(steps[1].as_vec2())],
        })
    }

    pub fn texels(&self) -> impl Iterator<Item = Texel<'_>> {
        let [start, across, down] = self.place;
        (0..self.size.y).flat_map(move |y| {
            let place = move |x| start + across * x as f32 + down * y as f32;
            (0..self.size.x).map(move |x| Texel { patch: self, cell: IVec2::new(x, y), place: place(x) })
        })
    }
}

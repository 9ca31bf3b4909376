//! The geometry that `addBox` makes.

use super::fixture::*;
use crate::support::mob;
use mobsmith::glam::{Vec2, Vec3};
use mobsmith::{Quad, Sides};

tests![
    each_face_has_its_corners_where_the_unwrap_puts_them,
    mirroring_reflects_the_picture_and_keeps_normals_outward,
    fractional_sizes_are_exact,
    a_plane_is_two_faces_and_no_slivers,
    masks_and_per_face_uvs_choose_faces,
    a_bind_rotation_turns_only_the_parts_own_cubes,
    a_babys_head_lands_on_its_body,
];

/// The quads of one box, with UVs in texels.
fn quads(call: &str) -> Vec<Quad> {
    let mut runtime =
        script(&mob("a", &format!("self.body.neverRender = true self.box = ModelPart.new(self, 0, 0):{call}"), ""));
    let crowd = [spawn(&runtime, 1, "demo:a")];
    let list = draw(&mut runtime, &crowd);
    let mut quads: Vec<_> =
        list.batches().flat_map(|batch| batch.world_quads()).map(|(_, quad, _)| quad.clone()).collect();
    quads.iter_mut().for_each(|quad| quad.uvs = quad.uvs.map(|uv| uv * Vec2::new(64.0, 32.0)));
    quads
}

#[track_caller]
fn texel(quads: &[Quad], normal: Vec3, corner: [f32; 3]) -> [f32; 2] {
    let quad = quads.iter().find(|quad| quad.normal == normal).expect("no such face");
    quad.uvs[quad.corners.iter().position(|at| *at == Vec3::from(corner)).expect("no such corner")].into()
}

fn each_face_has_its_corners_where_the_unwrap_puts_them() {
    let quads = quads("addBox(0, 0, 0, 2, 3, 5)");
    // Each face's normal, then the corner and texel at its picture's top-left, and at its bottom-right.
    for (normal, first, from, last, to) in [
        (Vec3::X, [2.0, 0.0, 0.0], [7.0, 5.0], [2.0, 3.0, 5.0], [12.0, 8.0]),
        (-Vec3::X, [0.0, 0.0, 5.0], [0.0, 5.0], [0.0, 3.0, 0.0], [5.0, 8.0]),
        (-Vec3::Y, [0.0, 0.0, 5.0], [5.0, 0.0], [2.0, 0.0, 0.0], [7.0, 5.0]),
        (Vec3::Y, [0.0, 3.0, 5.0], [7.0, 0.0], [2.0, 3.0, 0.0], [9.0, 5.0]),
        (-Vec3::Z, [0.0, 0.0, 0.0], [5.0, 5.0], [2.0, 3.0, 0.0], [7.0, 8.0]),
        (Vec3::Z, [2.0, 0.0, 5.0], [12.0, 5.0], [0.0, 3.0, 5.0], [14.0, 8.0]),
    ] {
        assert_eq!([texel(&quads, normal, first), texel(&quads, normal, last)], [from, to], "{normal}");
    }
    assert_eq!(texel(&self::quads("addHumanoidBox(0, 0, 0, 2, 3, 5)"), Vec3::Y, [0.0, 3.0, 5.0]), [7.0, 5.0]);
}

fn mirroring_reflects_the_picture_and_keeps_normals_outward() {
    let (plain, mirrored) = (quads("addBox(-1, 0, 0, 2, 3, 5)"), quads("mirror():addBox(-1, 0, 0, 2, 3, 5)"));
    let reflect = Vec3::new(-1.0, 1.0, 1.0);
    for quad in &plain {
        for (corner, uv) in quad.corners.into_iter().zip(quad.uvs) {
            assert_eq!(texel(&mirrored, quad.normal * reflect, (corner * reflect).into()), uv.to_array());
        }
    }
}

fn fractional_sizes_are_exact() {
    let quads = quads("addBox(0, 0, 0, 0.5, 2.5, 2, 0.25)");
    assert_eq!(texel(&quads, -Vec3::Z, [0.75, 2.75, -0.25]), [2.5, 4.5]);
}

fn a_plane_is_two_faces_and_no_slivers() {
    let faces: Vec<_> = quads("addBox(0, 0, 0, 4, 4, 0)").iter().map(|quad| (quad.normal, quad.sides)).collect();
    assert_eq!(faces, [(-Vec3::Z, Sides::Plane), (Vec3::Z, Sides::Plane)]);
    assert!(quads("addBox(4, 4, 4, -4, -4, -4)").iter().all(|quad| quad.sides == Sides::FrontOnly));
}

fn masks_and_per_face_uvs_choose_faces() {
    let normals = |call| quads(call).iter().map(|quad| quad.normal).collect::<Vec<_>>();
    assert_eq!(normals("addBoxWithMask(0, 0, 0, 1, 1, 1, 0, 0b001001)"), [Vec3::X, Vec3::Y]);
    assert_eq!(normals("addBox(0, 0, 0, 1, 1, 1, { mask = 1, mirror = true })"), [-Vec3::X]);
    let turned = quads("addBox(0, 0, 0, 1, 1, 1, { uv = { front = { 8, 8, 12, 10, rotation = 90 } } })");
    assert_eq!((turned.len(), texel(&turned, -Vec3::Z, [1.0, 0.0, 0.0])), (1, [8.0, 8.0]));
}

fn a_bind_rotation_turns_only_the_parts_own_cubes() {
    let child = "self.body:setBindRot(math.pi / 2, 0, 0):addChild(ModelPart.new(self, 'head'):setPos(0, -8, 0))";
    let mut runtime = script(&mob("a", child, ""));
    let crowd = [spawn(&runtime, 1, "demo:a")];
    let head = runtime.pose(&crowd[0]).unwrap().part("body.head").unwrap().matrix.translation;
    assert!(head.abs_diff_eq([0.0, 0.5, 0.0].into(), 1e-6));
    let list = draw(&mut runtime, &crowd);
    let top = list
        .batches()
        .flat_map(|batch| batch.world_quads())
        .flat_map(|(.., corners)| corners)
        .map(|at| at.y)
        .fold(0.0, f32::max);
    assert!((top - 0.25).abs() < 1e-6);
}

fn a_babys_head_lands_on_its_body() {
    let mut runtime = script(&mob("a", "self.head = ModelPart.new(self):setPos(2, 16, -4)", ""));
    let mut baby = spawn(&runtime, 1, "demo:a");
    baby.young = true;
    let posed = runtime.pose(&baby).unwrap();
    let [head, body] = ["head", "body"].map(|name| posed.part(name).unwrap().matrix);
    assert!(head.translation.abs_diff_eq([1.0 / 16.0, 0.25, 0.125].into(), 1e-6));
    assert_eq!([head.x_axis.x * 16.0, body.x_axis.x * 16.0], [0.75, 0.5]);
}

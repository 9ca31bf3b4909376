//! A bone's `poly_mesh`.

use super::super::reader::{Reader, as_numbers};
use super::space::to_model;
use crate::json::Json;
use crate::model::PolygonDef;
use glam::{Vec2, Vec3};

/// Each polygon, and whether its UVs are in 0..1.
pub(super) fn read(json: &Json, reader: &mut Reader) -> Vec<(PolygonDef, bool)> {
    reader.object(json, "`poly_mesh`");
    let normalized = reader.flag(json, "normalized_uvs").unwrap_or(false);
    let [positions, normals] = ["positions", "normals"].map(|key| points::<3, Vec3>(json, key, reader));
    let uvs = points::<2, Vec2>(json, "uvs", reader);
    let mut polygons = Vec::new();
    for (place, corners) in index_lists(json, positions.len(), reader) {
        if !matches!(corners.len(), 3 | 4) {
            reader.report(place.error(format!("a polygon needs 3 or 4 corners, not {}", corners.len())));
            continue;
        }
        let has_uv = |index: usize| uvs.is_empty() || index < uvs.len();
        if !corners.iter().all(|&[position, _, uv]| position < positions.len() && has_uv(uv)) {
            reader.report(place.error("this polygon refers past the end of `positions` or `uvs`"));
            continue;
        }
        let corners = [0, 1, 2, corners.len() - 1].map(|corner| corners[corner]);
        let mut polygon = PolygonDef {
            corners: corners.map(|[position, ..]| to_model(positions[position])),
            uvs: corners.map(|[.., uv]| uvs.get(uv).copied().unwrap_or_default()),
            slot: 0,
            span: Some(place.span.clone()),
        };
        // Exporters disagree about winding, so the normals say which side is outside.
        let outward: Vec3 = corners.iter().filter_map(|&[_, normal, _]| normals.get(normal)).sum();
        let [a, b, c, d] = polygon.corners;
        if (c - a).cross(d - b).dot(outward.with_y(-outward.y)) < 0.0 {
            // In this order a triangle still repeats its last corner.
            polygon.corners = [b, a, d, c];
            polygon.uvs = [1, 0, 3, 2].map(|corner| polygon.uvs[corner]);
        }
        polygons.push((polygon, normalized));
    }
    polygons
}

fn points<const N: usize, T: From<[f32; N]>>(json: &Json, key: &str, reader: &mut Reader) -> Vec<T> {
    let items = reader.list(json, key);
    let point = |item| {
        as_numbers::<N>(item).map(T::from).or_else(|| {
            reader.report(item.error(format!("each of `{key}` must be a list of {N} numbers")));
            None
        })
    };
    items.iter().filter_map(point).collect()
}

/// For each polygon, where it is written, and each corner's position, normal and UV.
fn index_lists<'j>(json: &'j Json, positions: usize, reader: &mut Reader) -> Vec<(&'j Json, Vec<[usize; 3]>)> {
    let in_step = match json.get("polys").and_then(Json::as_str) {
        Some("tri_list") => 3,
        Some("quad_list") => 4,
        _ => {
            let index = |number: f32| if number < 0.0 { usize::MAX } else { number as usize };
            let corner = |corner| as_numbers::<3>(corner).map_or([usize::MAX; 3], |numbers| numbers.map(index));
            return reader
                .list(json, "polys")
                .iter()
                .map(|poly| (poly, poly.items().iter().map(corner).collect()))
                .collect();
        }
    };
    let polygon = |first: usize| (first..positions.min(first + in_step)).map(|index| [index; 3]).collect();
    (0..positions).step_by(in_step).map(|first| (json, polygon(first))).collect()
}

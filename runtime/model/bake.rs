//! [`ModelDef`] to [`Model`].

use super::{Baby, Face, GROUND, Mesh, Model, ModelDef, Part, PartDef, Quad, Sides, rotation_matrix};
use crate::diagnostic::Diagnostic;
use crate::limits::{Limits, show_bytes};
use foldhash::{HashMap, HashSet};
use glam::{Vec2, Vec3};
use std::sync::Arc;

/// A path holds the names of all its ancestors, so long names would multiply.
const MAX_NAME_BYTES: usize = 256;
/// In all the paths of one model.
const MAX_PATH_BYTES: usize = 16 << 20;

impl ModelDef {
    /// Cubes and polygons.
    pub fn shape_count(&self) -> usize {
        self.parts.iter().map(|part| part.cubes.len() + part.polygons.len()).sum()
    }

    /// For each baked part, its index in [`ModelDef::parts`]: depth first, siblings in their given order.
    pub fn baked_order(&self, limits: &Limits) -> Result<Vec<usize>, Diagnostic> {
        let top = self.parts.len();
        let mut children = vec![Vec::new(); top + 1];
        for (index, part) in self.parts.iter().enumerate().rev() {
            children[part.parent.unwrap_or(top)].push(index);
        }
        let mut stack: Vec<_> = children[top].iter().map(|&index| (index, 1)).collect();
        let mut order = Vec::with_capacity(top);
        while let Some((index, depth)) = stack.pop() {
            if depth > limits.part_depth {
                let limit = limits.part_depth;
                return Err(self.fault(index, format!("is nested past the limit of {limit} levels of parts")));
            }
            order.push(index);
            stack.extend(children[index].iter().map(|&child| (child, depth + 1)));
        }
        let reached: HashSet<_> = order.iter().collect();
        match (0..top).find(|index| !reached.contains(index)) {
            // Climbing from a part that no top-level part leads to ends inside the cycle.
            Some(lost) => {
                let in_cycle = (0..top).fold(lost, |at, _| self.parts[at].parent.unwrap_or(at));
                Err(self.fault(in_cycle, "is its own ancestor"))
            }
            None => Ok(order),
        }
    }

    pub fn bake(mut self, limits: &Limits) -> Result<Model, Diagnostic> {
        self.validate(limits)?;
        let order = self.baked_order(limits)?;
        let mut baked_index = vec![0; order.len()];
        for (index, &given) in order.iter().enumerate() {
            baked_index[given] = index;
        }
        self.parts = order.iter().map(|&given| std::mem::take(&mut self.parts[given])).collect();
        for part in &mut self.parts {
            part.parent = part.parent.map(|given| baked_index[given]);
            if part.name.is_empty() {
                part.name = "part".into(); // The empty path is the root's.
            }
        }
        let (parts, meshes) = (self.flat_parts()?, self.meshes());
        let mut quads = meshes.iter().flat_map(|mesh| mesh.quads());
        if let Some(quad) = quads.find(|quad| !quad.uvs.iter().all(|uv| uv.is_finite())) {
            return Err(self.fault(quad.part, "has a texture coordinate that is far too large for its sheet"));
        }
        Ok(Model {
            rest: self.parts.iter().map(|part| part.rest).chain([self.root]).collect(),
            meshes,
            baby: self.baby(&parts),
            lookup: self.lookup(&parts),
            by_path: parts.iter().map(|part| part.path.clone()).zip(0..).collect(),
            by_name: self
                .parts
                .iter()
                .enumerate()
                .rev()
                .map(|(at, part)| (part.name.to_ascii_lowercase(), at))
                .collect(),
            parts,
            def: self,
        })
    }

    fn fault(&self, part: usize, what: impl std::fmt::Display) -> Diagnostic {
        let part = &self.parts[part];
        let name = &part.name[..part.name.floor_char_boundary(MAX_NAME_BYTES)];
        Diagnostic::error(format!("the part `{name}` of `{}` {what}", self.name)).at(&self.span).at(&part.span)
    }

    fn validate(&self, limits: &Limits) -> Result<(), Diagnostic> {
        let refuse = |what: String| Err(Diagnostic::error(format!("`{}` {what}", self.name)).at(&self.span));
        let usable = |sheet: Vec2| sheet.is_finite() && sheet.min_element() > 0.0;
        for (count, limit, what) in
            [(self.parts.len(), limits.parts, "parts"), (self.shape_count(), limits.cubes, "cubes")]
        {
            if count > limit {
                return refuse(format!("has {count} {what}, past the limit of {limit} {what} in one model"));
            }
        }
        if self.slots.is_empty() || !self.slots.iter().all(|slot| usable(slot.sheet)) {
            return refuse("needs a texture width and height above 0".into());
        }
        for (index, part) in self.parts.iter().enumerate() {
            if part.name.len() > MAX_NAME_BYTES {
                return Err(self.fault(index, format!("has a name past the limit of {MAX_NAME_BYTES} bytes")));
            }
            if !part.sheet.is_none_or(usable) {
                return Err(self.fault(index, "needs a texture width and height above 0"));
            }
            if !part.rest.fields().iter().all(|value| value.is_finite()) || !part.bind_rotation.is_finite() {
                return Err(self.fault(index, "has a rest pose that is not finite"));
            }
        }
        Ok(())
    }

    fn flat_parts(&self) -> Result<Vec<Part>, Diagnostic> {
        let is_head = |name: &str| match &self.baby.head_parts {
            Some(names) => names.iter().any(|head| head.eq_ignore_ascii_case(name)),
            None => ["head", "hat", "hair"].iter().any(|head| head.eq_ignore_ascii_case(name)),
        };
        let mut uses: HashMap<String, usize> = HashMap::default();
        let mut parts: Vec<Part> = Vec::with_capacity(self.parts.len());
        let mut bytes = 0;
        for PartDef { name, parent, never_render, .. } in &self.parts {
            let plain = parent.map_or(name.to_owned(), |parent| format!("{}.{name}", parts[parent].path));
            let mut path = plain.clone();
            while uses.contains_key(&path) {
                let count = uses.entry(plain.clone()).or_default();
                *count += 1;
                path = format!("{plain}_{count}");
            }
            bytes += path.len();
            if bytes > MAX_PATH_BYTES {
                let limit = show_bytes(MAX_PATH_BYTES as u64);
                return Err(self.fault(parts.len(), format!("takes the paths of its parts past the limit of {limit}")));
            }
            uses.insert(path.clone(), 1);
            let is_head = parent.is_none() && is_head(name);
            parts.push(Part { path: path.into(), parent: *parent, never_render: *never_render, is_head });
        }
        Ok(parts)
    }

    fn lookup(&self, parts: &[Part]) -> HashMap<String, usize> {
        let mut by_name: HashMap<String, Option<usize>> = HashMap::default();
        for (index, part) in self.parts.iter().enumerate() {
            by_name.entry(part.name.to_lowercase()).and_modify(|only| *only = None).or_insert(Some(index));
        }
        let names = by_name.into_iter().filter_map(|(name, only)| Some((name, only?)));
        let paths = || parts.iter().enumerate().rev();
        // Later entries win: a path over a name, and a path that is lower-case as written over one that is not.
        let folded = paths().map(|(index, part)| (part.path.to_lowercase(), index));
        let exact = paths().filter(|(_, part)| *part.path == part.path.to_lowercase());
        names.chain(folded).chain(exact.map(|(index, part)| (part.path.to_string(), index))).collect()
    }

    fn baby(&self, parts: &[Part]) -> Baby {
        let head_scale = self.baby.head_scale;
        let carried = |head: usize| {
            let pivot = self.parts[head].rest.position;
            (pivot + GROUND) * Baby::BODY_SCALE / head_scale - pivot
        };
        let given = self.baby.head_offset.map(|offset| Vec3::new(0.0, offset.x, offset.y));
        let head_offset = given.or_else(|| parts.iter().position(|part| part.is_head).map(carried)).unwrap_or_default();
        Baby { head_scale, head_offset }
    }

    fn meshes(&self) -> Vec<Arc<Mesh>> {
        let mut by_slot = vec![Vec::new(); self.slots.len()];
        for (index, part) in self.parts.iter().enumerate() {
            let bind = rotation_matrix(part.bind_rotation);
            let mut add = |shape, face, slot: usize, corners: [Vec3; 4], uvs: [Vec2; 4], sides| {
                let slot = slot.min(self.slots.len() - 1);
                let sheet = part.sheet.unwrap_or(self.slots[slot].sheet);
                let quad = Quad::new(index, corners.map(|corner| bind * corner), uvs.map(|uv| uv / sheet), sides);
                by_slot[slot].extend(quad.map(|quad| Quad { shape, face, ..quad }));
            };
            for (shape, cube) in part.cubes.iter().enumerate() {
                for face in Face::ALL {
                    if let Some(quad) = cube.quad(face) {
                        add(shape, Some(face), quad.slot, quad.corners, quad.uvs, cube.sides());
                    }
                }
            }
            for (shape, polygon) in part.polygons.iter().enumerate() {
                add(shape, None, polygon.slot, polygon.corners, polygon.uvs, Sides::Solid);
            }
        }
        by_slot.into_iter().map(|quads| Arc::new(Mesh::new(quads, self.parts.len()))).collect()
    }
}

//! Sorts a frame's instances into groups, and keeps enough carriers for each.

use super::frame::{Entry, Frame, ROW_BYTES};
use super::material::{MobMaterial, blends};
use super::mesh;
use crate::mobs::Mobs;
use bevy::asset::RenderAssetUsages;
use bevy::camera::visibility::NoFrustumCulling;
use bevy::ecs::system::SystemParam;
use bevy::light::NotShadowCaster;
use bevy::mesh::MeshTag;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use bevy::render::storage::ShaderBuffer;
use mobsmith::{Batch, Blend, Instance, PartMatrix, Texture, View};
use std::sync::{Arc, Weak};

const MIN_BUFFER_BYTES: usize = 1 << 20;
/// What every device can bind.
const MAX_BUFFER_BYTES: usize = 128 << 20;
/// Bevy sorts what blends by the middle of its mesh, which at this scale is where its carrier is.
const CARRIER_SCALE: f32 = 1e-6;
/// Blocks between the carriers that blend, which keeps them in order and side by side.
const CARRIER_SPACING: f32 = 1e-3;

/// A mesh's key, a material, and a texture's revision.
type Key = (u64, mobsmith::Material, u64);

struct Group {
    key: Key,
    source: Weak<mobsmith::Mesh>,
    texture: mobsmith::TextureId,
    copies: usize,
    mesh: Handle<Mesh>,
    material: Handle<MobMaterial>,
    carriers: Vec<Entity>,
    entries: Vec<Entry>,
    /// Where each entry is, in a group that blends.
    places: Vec<Vec3>,
}

#[derive(Default)]
pub struct Groups {
    /// In the order that they were first drawn, which is that of a mob's layers.
    all: Vec<Group>,
    by_key: HashMap<Key, usize>,
    buffer: Handle<ShaderBuffer>,
    buffer_bytes: usize,
}

#[derive(SystemParam)]
pub struct Stores<'w> {
    meshes: ResMut<'w, Assets<Mesh>>,
    images: ResMut<'w, Assets<Image>>,
    materials: ResMut<'w, Assets<MobMaterial>>,
    buffers: ResMut<'w, Assets<ShaderBuffer>>,
}

#[derive(Component)]
pub struct Carrier;

type Carriers<'w, 's> = Query<'w, 's, (&'static mut MeshTag, &'static mut Transform), With<Carrier>>;

pub fn pose(
    (mut mobs, mut frame): (ResMut<Mobs>, ResMut<Frame>),
    (mut groups, mut stores): (Local<Groups>, Stores),
    (mut carriers, mut commands): (Carriers, Commands),
    cameras: Query<(&Camera, &GlobalTransform), With<Camera3d>>,
) {
    let (Mobs { runtime, population, particles, .. }, Frame { list, entries, buffer }) = (&mut *mobs, &mut *frame);
    // None is culled, since one that is out of view may cast its shadow into it.
    runtime.draw(&population.states, &View::all(), list);
    particles.draw(runtime.content(), list);
    groups.drop_stale(list.textures(), &mut commands);

    let mut row = 0;
    for batch in list.batches() {
        let is_drawn =
            |instance: &Instance| population.bodies.get(instance.entity as usize).is_none_or(|body| body.is_drawn);
        groups.add(batch, row, list.textures(), is_drawn, &mut stores);
        row += size_of_val(batch.matrices()) / ROW_BYTES;
    }
    let eye = cameras.iter().filter(|(camera, _)| camera.is_active).min_by_key(|(camera, _)| camera.order);
    let (eye, mut blended) = (eye.map_or(Vec3::ZERO, |(_, place)| place.translation()), 0);
    entries.clear();
    for group in &mut groups.all {
        let centre = group.sort(eye);
        let count = group.entries.len().div_ceil(group.copies);
        group
            .carriers
            .drain(count.min(group.carriers.len())..)
            .for_each(|carrier| commands.entity(carrier).try_despawn());
        for index in 0..count {
            let tag = MeshTag((row + size_of::<Entry>() / ROW_BYTES * (entries.len() + index * group.copies)) as u32);
            blended += usize::from(centre.is_some());
            let place = centre.map_or(Vec3::ZERO, |centre| centre.move_towards(eye, blended as f32 * CARRIER_SPACING));
            group.carry(
                index,
                tag,
                Transform::from_translation(place).with_scale(Vec3::splat(CARRIER_SCALE)),
                &mut carriers,
                &mut commands,
            );
        }
        group.entries.resize(count * group.copies, Entry::default());
        entries.append(&mut group.entries);
    }
    let bytes = row * ROW_BYTES + size_of_val(&entries[..]);
    if bytes > MAX_BUFFER_BYTES {
        error_once!("the mobs are not drawn: their matrices are past the limit of {} MiB", MAX_BUFFER_BYTES >> 20);
        list.clear();
        entries.clear();
        groups
            .all
            .iter_mut()
            .flat_map(|group| group.carriers.drain(..))
            .for_each(|carrier| commands.entity(carrier).try_despawn());
    } else {
        groups.make_room(bytes, &mut stores);
    }
    buffer.clone_from(&groups.buffer);
}

impl Groups {
    /// Those whose mesh or texture a reload has replaced.
    fn drop_stale(&mut self, textures: &mobsmith::Textures, commands: &mut Commands) {
        let is_stale = |group: &mut Group| {
            group.source.strong_count() == 0 || textures.get(group.texture).revision() != group.key.2
        };
        let stale: Vec<_> = self.all.extract_if(.., is_stale).collect();
        if !stale.is_empty() {
            stale.iter().flat_map(|group| &group.carriers).for_each(|carrier| commands.entity(*carrier).try_despawn());
            self.by_key = self.all.iter().enumerate().map(|(index, group)| (group.key, index)).collect();
        }
    }

    /// `row` is that of the batch's first matrix.
    fn add(
        &mut self,
        batch: &Batch,
        row: usize,
        textures: &mobsmith::Textures,
        is_drawn: impl Fn(&Instance) -> bool,
        stores: &mut Stores,
    ) {
        let (parts, mut first) = (batch.mesh().part_count(), 0);
        for run in
            batch.instances().chunk_by(|a, b| a.texture == b.texture).filter(|_| !batch.mesh().quads().is_empty())
        {
            let group = self.group(batch, run[0].texture, textures.get(run[0].texture), stores);
            let drawn = (first..).zip(run).filter(|(_, instance)| is_drawn(instance));
            group.entries.extend(drawn.clone().map(|(index, &Instance { tint, overlay, uv_scale, uv_offset, .. })| {
                let matrices = (row + index * parts * size_of::<PartMatrix>() / ROW_BYTES) as u32;
                Entry { matrices, tint, overlay, layer: batch.layer() + 1, uv_scale, uv_offset }
            }));
            if blends(batch.material()) {
                let shown = |index: usize| {
                    batch.matrices()[index * parts..][..parts].iter().find(|matrix| **matrix != PartMatrix::default())
                };
                group.places.extend(
                    drawn.map(|(index, _)| shown(index).map_or(Vec3::ZERO, |matrix| matrix.0.map(|row| row[3]).into())),
                );
            }
            first += run.len();
        }
    }

    fn group(&mut self, batch: &Batch, id: mobsmith::TextureId, texture: &Texture, stores: &mut Stores) -> &mut Group {
        let key = (batch.mesh().key(), batch.material(), texture.revision());
        let index = *self.by_key.entry(key).or_insert_with(|| {
            let mesh = self.all.iter().find(|other| other.key.0 == key.0).map(|other| other.mesh.clone());
            let material =
                MobMaterial::new(key.1, stores.images.add(mesh::image(texture.image())), self.buffer.clone());
            self.all.push(Group {
                key,
                source: Arc::downgrade(batch.mesh()),
                texture: id,
                copies: mesh::copies(batch.mesh()),
                mesh: mesh.unwrap_or_else(|| stores.meshes.add(mesh::carrier_mesh(batch.mesh()))),
                material: stores.materials.add(material),
                carriers: Vec::new(),
                entries: Vec::new(),
                places: Vec::new(),
            });
            self.all.len() - 1
        });
        &mut self.all[index]
    }

    fn make_room(&mut self, bytes: usize, stores: &mut Stores) {
        if bytes > self.buffer_bytes {
            self.buffer_bytes = bytes.next_power_of_two().max(MIN_BUFFER_BYTES);
            self.buffer =
                stores.buffers.add(ShaderBuffer::with_size(self.buffer_bytes, RenderAssetUsages::RENDER_WORLD));
            for group in &self.all {
                stores
                    .materials
                    .get_mut(&group.material)
                    .into_iter()
                    .for_each(|mut material| material.frame = self.buffer.clone());
            }
        }
    }
}

impl Group {
    /// Puts the entries of a group that blends in order, the farthest first, and gives their middle.
    fn sort(&mut self, eye: Vec3) -> Option<Vec3> {
        let centre = (!self.places.is_empty()).then(|| self.places.iter().sum::<Vec3>() / self.places.len() as f32)?;
        let mut sorted: Vec<_> =
            self.places.drain(..).map(|place| place.distance_squared(eye)).zip(self.entries.drain(..)).collect();
        sorted.sort_by(|a, b| b.0.total_cmp(&a.0));
        self.entries.extend(sorted.into_iter().map(|(_, entry)| entry));
        Some(centre)
    }

    /// Points one of its carriers at some entries, and spawns it if need be.
    fn carry(
        &mut self,
        index: usize,
        tag: MeshTag,
        place: Transform,
        carriers: &mut Carriers,
        commands: &mut Commands,
    ) {
        if let Some((mut old_tag, mut old_place)) =
            self.carriers.get(index).and_then(|carrier| carriers.get_mut(*carrier).ok())
        {
            old_tag.set_if_neq(tag);
            old_place.set_if_neq(place);
            return;
        }
        let looks = (Mesh3d(self.mesh.clone()), MeshMaterial3d(self.material.clone()), NoFrustumCulling);
        let mut carrier = commands.spawn((Carrier, tag, place, looks));
        let carrier = carrier.insert_if(NotShadowCaster, || self.key.1.blend == Blend::Additive).id();
        // A game that clears its world despawns them too.
        match self.carriers.get_mut(index) {
            Some(gone) => *gone = carrier,
            None => self.carriers.push(carrier),
        }
    }
}

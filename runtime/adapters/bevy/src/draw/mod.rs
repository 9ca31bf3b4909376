//! Draws the mobs through Bevy's own materials, which gives them its lights, shadows, fog and tone mapping.
//!
//! All instances with one mesh, material and texture are a *group*. A group is drawn by a few hidden entities, its
//! *carriers*, which Bevy batches into one draw call. Each carrier's mesh has several copies of the mob's quads, and the
//! shader moves each copy by the matrices of one instance.

mod frame;
mod groups;
mod material;
mod mesh;

use bevy::asset::{AssetEventSystems, embedded_asset};
use bevy::camera::visibility::VisibilitySystems;
use bevy::prelude::*;
use bevy::render::storage::ShaderBuffer;
use bevy::render::{ExtractSchedule, Render, RenderApp, RenderSystems};
use material::MobMaterial;

pub fn build(app: &mut App, set: impl SystemSet) {
    if let Some(render) = app.get_sub_app_mut(RenderApp) {
        render.init_resource::<frame::Frame>();
        render
            .add_systems(ExtractSchedule, frame::extract)
            .add_systems(Render, frame::upload.in_set(RenderSystems::PrepareResources));
        embedded_asset!(app, "mob.wgsl");
        app.add_plugins(MaterialPlugin::<MobMaterial>::default());
    } else {
        app.init_asset::<MobMaterial>().init_asset::<ShaderBuffer>();
    }
    let pose = groups::pose.in_set(set).before(AssetEventSystems).before(VisibilitySystems::VisibilityPropagate);
    app.init_resource::<frame::Frame>().add_systems(PostUpdate, pose);
}

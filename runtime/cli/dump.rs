//! `mobsmith dump`

use super::load::Packs;
use super::output::{self, Status};
use super::pose::PoseArgs;
use super::subject::{NamedSubject, SubjectArgs};
use crate::block::BlockQuad;
use crate::{DrawList, Id};
use anyhow::Result;
use glam::{Vec2, Vec3};
use serde::Serialize;

/// Print a subject's posed quads as JSON
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  mobsmith dump crab.lua --set time=3 --set r=1\n  \
                        mobsmith dump my_mobs --block my_mobs:slab --facing east")]
pub struct Dump {
    #[command(flatten)]
    packs: Packs,
    #[command(flatten)]
    subject: SubjectArgs,
    #[command(flatten)]
    pose: PoseArgs,
}

#[derive(Serialize)]
struct Report<'a> {
    id: &'a Id,
    parts: Vec<DumpedPart>,
    quads: Vec<DumpedQuad<'a>>,
}

#[derive(Serialize)]
struct DumpedPart {
    path: String,
    pivot: [f32; 3],
    visible: bool,
}

#[derive(Serialize)]
struct DumpedQuad<'a> {
    part: Option<&'a str>,
    layer: u32,
    texture: &'a Id,
    pos: [[f32; 3]; 4],
    uv: [[f32; 2]; 4],
}

impl Dump {
    pub fn run(self) -> Result<Status> {
        let mut loaded = self.packs.load()?;
        let staged = self.pose.stage(&loaded, self.subject.resolve(&loaded)?)?;
        let runtime = &mut loaded.runtime;
        let list = staged.draw(runtime, 0.0);
        let posed = staged.state.as_ref().and_then(|state| runtime.pose_with(state, staged.at_rest));
        let parts = posed.iter().flat_map(|posed| posed.parts()).map(|part| DumpedPart {
            path: part.path.to_string(),
            pivot: (Vec3::from(part.matrix.translation) + Vec3::ZERO).to_array(), // -0 becomes 0
            visible: part.visible,
        });
        let (id, content) = (staged.subject.id(), runtime.content().clone());
        let quads = match &staged.subject {
            NamedSubject::Block { facing, .. } => {
                let quads = content.blocks().get(id).into_iter().flat_map(|block| block.shape(*facing).quads());
                quads.map(of_block).collect()
            }
            NamedSubject::Model { .. } => drawn(&list),
        };
        let report = Report { id, parts: parts.collect(), quads };
        loaded.settle(id)?;
        output::result(output::json(&report)?)?;
        Ok(Status::Success)
    }
}

fn of_block(quad: &BlockQuad) -> DumpedQuad<'_> {
    DumpedQuad {
        part: None,
        layer: 0,
        texture: &quad.texture_name,
        pos: quad.corners.map(Into::into),
        uv: quad.uvs.map(Into::into),
    }
}

fn drawn(list: &DrawList) -> Vec<DumpedQuad<'_>> {
    let quads = list.batches().flat_map(|batch| {
        batch.world_quads().map(move |(instance, quad, corners)| DumpedQuad {
            part: batch.model.as_ref().map(|model| &*model.parts[quad.part].path),
            layer: batch.layer(),
            texture: list.textures().get(instance.texture).name(),
            pos: corners.map(Into::into),
            uv: quad.uvs.map(|uv| (uv * Vec2::from(instance.uv_scale)).into()),
        })
    });
    quads.collect()
}

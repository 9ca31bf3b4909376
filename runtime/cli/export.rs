//! `mobsmith export`

use super::animate;
use super::load::{Loaded, Packs};
use super::output::{self, Status};
use super::pose::{PoseArgs, Staged};
use super::spare::spare_subject;
use super::subject::{SubjectArgs, find};
use crate::anim::Clip;
use crate::formats::export::{Exported, GlbSubject, Motion, to_geometry, to_glb, to_lua};
use crate::limits::{Limits, show_bytes};
use crate::model::Model;
use crate::pack::{PackFile, id_from_name, stem};
use crate::script::LuaFile;
use crate::texture::uv_template;
use crate::{Content, DrawList, EntityState, Material, PartPose, PlayingClip, Runtime, TextureId};
use anyhow::{Result, bail, ensure};
use std::path::PathBuf;
use std::sync::Arc;

const SAMPLES_PER_SECOND: f32 = 40.0;
const MAX_SAMPLES: f32 = 2400.0;
/// Samples times parts, in all the animations of one file, which are held until it is written.
const MAX_POSES: usize = 1 << 24;

/// Write a model as .glb, .geo.json or .lua, or its UV template or a texture as .png
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  mobsmith export crab.lua -o crab.glb\n  mobsmith export fox.geo.json -o fox.lua\n  \
                        mobsmith export crab.lua -o template.png\n  \
                        mobsmith export my_mobs --texture entity/crab -o my_mobs/textures/entity/crab.png"
)]
pub struct Export {
    #[command(flatten)]
    packs: Packs,
    /// The file to write. Its extension chooses the format
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// Save this texture's pixels, painted or not, instead of a model
    #[arg(long, value_name = "ID", conflicts_with = "subject")]
    texture: Option<String>,
    /// A clip for the .glb [default: every clip that fits the model]
    #[arg(long, value_name = "ID")]
    clip: Vec<String>,
    #[command(flatten)]
    subject: SubjectArgs,
}

impl Export {
    pub fn run(self) -> Result<Status> {
        let extension = self.output.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let (known, shown) = (["glb", "json", "lua", "png"], self.output.display());
        ensure!(
            known.contains(&&*extension),
            "cannot tell the format of {shown}; end it with .glb, .geo.json, .lua or .png"
        );
        ensure!(self.texture.is_none() || extension == "png", "a texture is saved as .png");
        ensure!(self.clip.is_empty() || extension == "glb", "only a .glb holds clips");

        let mut loaded = self.packs.load()?;
        self.packs.spare_single_files(loaded.runtime.content(), &self.output)?;
        let Exported { bytes, warnings } = match &self.texture {
            Some(name) => texture(&loaded, name)?,
            None => self.model(&mut loaded, &extension)?,
        };
        if let Some(reason) = unloadable(&bytes, &extension, loaded.runtime.content().limits()) {
            bail!("{shown} would not load, so it is not written: {reason}");
        }
        warnings.iter().for_each(|warning| output::warning(warning));
        output::save(&self.output, &bytes)?;
        output::note(format!("wrote {shown}"));
        Ok(Status::Success)
    }

    fn model(&self, loaded: &mut Loaded, extension: &str) -> Result<Exported> {
        let mut staged = PoseArgs::default().stage(loaded, self.subject.resolve(loaded)?)?;
        let id = staged.subject.id().clone();
        let Some(state) = staged.state.clone() else {
            bail!("`{id}` is a block, and only entities and geometries are exported")
        };
        let list = staged.draw(&mut loaded.runtime, 0.0);
        spare_subject(loaded.runtime.content(), &staged.subject, std::slice::from_ref(&list), &self.output)?;
        let posed = loaded.runtime.pose(&state);
        loaded.settle(&id)?;
        let model =
            posed.map(|posed| posed.model.clone()).ok_or_else(|| loaded.missing(format!("`{id}` has no model")))?;
        let name = id_from_name(stem(&self.output.file_name().unwrap_or_default().to_string_lossy()));
        let mut exported = match extension {
            "png" => return Ok(template(&model)),
            "lua" => to_lua(&model, &name),
            "json" => to_geometry(&model, &name),
            _ => self.glb(loaded, &mut staged, &model, &list)?,
        };
        if list.batches().any(|batch| batch.layer() > 0) {
            exported
                .warnings
                .push("only the base model is exported, without its armour, layers and attachments".into());
        }
        Ok(exported)
    }

    fn glb(&self, loaded: &mut Loaded, staged: &mut Staged, model: &Arc<Model>, list: &DrawList) -> Result<Exported> {
        let content = loaded.runtime.content().clone();
        let clips: Result<Vec<_>> =
            self.clip.iter().map(|name| find(loaded, "clip", name, content.clip_ids())).collect();
        let mut clips = clips?;
        if clips.is_empty() {
            clips.extend(content.assets.clips.iter().filter(|(_, clip)| fits(clip, model)).map(|(id, _)| id.clone()));
        }
        let (id, still) = (staged.subject.id().clone(), staged.state.take().expect("a model has a state"));
        let runtime = &mut loaded.runtime;
        let pose = poses(runtime, &still, model);
        let mut walking = still.clone();
        walking.limb_amount = 1.0;
        let mut states = vec![("walk", walking)];
        for clip in &clips {
            let mut playing = still.clone();
            playing.id += states.len() as u64;
            playing.clips_mut().push(PlayingClip::new(clip.clone(), 0.0));
            states.push((clip, playing));
        }
        let samples: usize = states.iter().map(|(_, state)| timing(&content, state).1 + 1).sum();
        ensure!(
            samples.saturating_mul(model.rest.len()) <= MAX_POSES,
            "the animations of `{id}` are past the limit of {MAX_POSES} sampled part poses; choose fewer with --clip"
        );
        let (mut motions, mut warnings) = (Vec::new(), Vec::new());
        for (name, state) in output::progress("sampling", states.len()).wrap_iter(states.into_iter()) {
            let is_wanted = !self.clip.is_empty() && !state.clips().is_empty();
            motions.push(Motion { is_wanted, ..sample(runtime, name, state, model, &mut warnings) });
        }
        loaded.settle(&id)?;
        let (mut held, limit) = (0, content.limits().texture_bytes);
        let look = |slot: usize| {
            let batch =
                list.batches().find(|batch| batch.layer() == 0 && Arc::ptr_eq(batch.mesh(), &model.meshes[slot]));
            let worn = batch.map(|batch| batch.instances()[0].texture).filter(|worn| *worn != TextureId::MISSING);
            let image = worn.map_or_else(
                || uv_template(model, slot, &mut warnings),
                |worn| list.textures().get(worn).image().clone(),
            );
            held += image.rgba().len();
            ensure!(held <= limit, "the textures of `{id}` are past the limit of {}", show_bytes(limit as u64));
            Ok((image, batch.map_or(Material::default(), |batch| batch.material())))
        };
        let looks = (0..model.meshes.len()).map(look).collect::<Result<_>>()?;
        let mut exported = to_glb(&GlbSubject { name: &id, model, pose: &pose, looks, motions });
        exported.warnings.extend(warnings);
        Ok(exported)
    }
}

/// Why mobsmith itself would refuse an exported file.
fn unloadable(bytes: &[u8], extension: &str, limits: &Limits) -> Option<String> {
    let file = || PackFile::from_bytes("", "", bytes);
    let error = match extension {
        "lua" => LuaFile::new(file()).code(limits).err(),
        "json" => file().text(limits.json_bytes, "JSON file").err(),
        _ => None,
    };
    error.map(|error| error.message().into())
}

fn texture(loaded: &Loaded, name: &str) -> Result<Exported> {
    let textures = loaded.runtime.content().textures();
    let id = find(loaded, "texture", name, textures.iter().map(|(_, texture)| texture.name()))?;
    Ok(Exported { bytes: textures.get(textures.find(&id).unwrap_or_default()).image().to_png(), warnings: Vec::new() })
}

fn template(model: &Model) -> Exported {
    let mut used = (0..model.meshes.len()).filter(|&slot| !model.meshes[slot].quads().is_empty());
    let mut warnings = Vec::new();
    let bytes = uv_template(model, used.next().unwrap_or(0), &mut warnings).to_png();
    warnings.extend(used.next().map(|_| "the model has several sheets; this is the first".into()));
    Exported { bytes, warnings }
}

/// Nearly every model has a `head`, so sharing a bone or two does not make a clip this model's.
fn fits(clip: &Clip, model: &Model) -> bool {
    let has = |name: &str| model.first_named(name).is_some();
    4 * clip.bones.iter().filter(|bone| has(&bone.name)).count() >= 3 * clip.bones.len().max(1)
}

/// A Bedrock entity may change its geometry as it moves. The file has one, which then rests.
fn poses(runtime: &mut Runtime, state: &EntityState, model: &Arc<Model>) -> Vec<PartPose> {
    let posed = runtime.pose(state).filter(|posed| Arc::ptr_eq(&posed.model, model));
    posed.map_or_else(|| model.rest.clone(), |posed| posed.poses.clone())
}

/// The seconds that a state's motion lasts, and the steps that it is sampled in.
fn timing(content: &Content, state: &EntityState) -> (f32, usize) {
    let seconds = animate::period(content, state).unwrap_or(1.0);
    (seconds, (seconds * SAMPLES_PER_SECOND).ceil().clamp(1.0, MAX_SAMPLES) as usize)
}

fn sample(
    runtime: &mut Runtime,
    name: &str,
    mut state: EntityState,
    model: &Arc<Model>,
    warnings: &mut Vec<String>,
) -> Motion {
    let (seconds, steps) = timing(runtime.content(), &state);
    if seconds * SAMPLES_PER_SECOND > MAX_SAMPLES {
        let rate = MAX_SAMPLES / seconds;
        warnings
            .push(format!("`{name}` lasts {seconds} s, so it has {rate} samples a second, not {SAMPLES_PER_SECOND}"));
    }
    // Springs and fades get two strides in which to settle.
    let warm_up = if state.clips().is_empty() { 2 * steps } else { 0 };
    let pose = |index: usize| {
        // The last sample falls just short of the end, where a clip would wrap or stop.
        let step = if index == 0 { 0.0 } else { seconds * 0.9999 / steps as f32 };
        animate::step(&mut state, step);
        runtime.advance(step, std::slice::from_ref(&state));
        (index >= warm_up).then(|| poses(runtime, &state, model))
    };
    Motion { name: name.into(), is_wanted: false, seconds, poses: (0..=warm_up + steps).filter_map(pose).collect() }
}

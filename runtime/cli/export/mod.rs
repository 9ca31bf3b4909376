//! `mobsmith export`

mod bake;
mod gather;

use super::load::{Loaded, Packs};
use super::output::{self, Status};
use super::pose::{PoseArgs, Setting, setting};
use super::spare::spare_subject;
use super::subject::{self, NamedSubject, SubjectArgs, find};
use crate::formats::export::{self, Class, Losses, Shipment};
use crate::limits::Limits;
use crate::model::Model;
use crate::pack::{PackFile, id_from_name, stem};
use crate::script::LuaFile;
use crate::texture::uv_template;
use anyhow::{Context, Result, bail, ensure};
use bake::Bake;
use gather::Order;
use std::path::PathBuf;

#[derive(Clone, Copy, PartialEq)]
enum Format {
    Addon,
    Java,
    Cpp,
    Page,
    Project,
    Animations,
    Glb,
    Geometry,
    Lua,
    Png,
}

/// The first that a name ends with holds.
const ENDINGS: [(&str, Format); 11] = [
    (".mcaddon", Format::Addon),
    (".java", Format::Java),
    (".cpp", Format::Cpp),
    (".html", Format::Page),
    (".bbmodel", Format::Project),
    (".animation.json", Format::Animations),
    (".glb", Format::Glb),
    (".geo.json", Format::Geometry),
    (".json", Format::Geometry),
    (".lua", Format::Lua),
    (".png", Format::Png),
];

/// Write a mob for another game or tool, or its UV template or a texture as .png
#[derive(clap::Args)]
#[command(after_help = "The ending of FILE chooses the format:\n  \
    .mcaddon .java .cpp .html       moving exactly as it does here\n  \
    .bbmodel .animation.json .glb   with its walk and its clips as keyframes\n  \
    .geo.json .lua .png             standing still\n\n\
    Examples:\n  mobsmith export my_mobs --all -o my_mobs.mcaddon\n  mobsmith export crab.lua -o CrabModel.java\n  \
    mobsmith export crab.lua -o crab.glb --bake angry:data.angry=true\n  mobsmith export fox.geo.json -o fox.lua\n  \
    mobsmith export my_mobs --texture entity/crab -o my_mobs/textures/entity/crab.png")]
pub struct Export {
    #[command(flatten)]
    packs: Packs,
    /// The file to write. Its ending chooses the format
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// Every entity, in one .mcaddon, .html or .animation.json
    #[arg(long, conflicts_with_all = ["subject", "texture"])]
    all: bool,
    /// Save this texture's pixels, painted or not, instead of a model
    #[arg(long, value_name = "ID", conflicts_with = "subject")]
    texture: Option<String>,
    /// A clip to include [default: every clip that fits the model]
    #[arg(long, value_name = "ID")]
    clip: Vec<String>,
    /// A further looping clip, of the mob with these inputs, such as sit:data.sitting=true
    #[arg(long, value_name = "NAME:INPUT=VALUE,...", value_parser = Bake::parse)]
    bake: Vec<Bake>,
    /// Start it with another `state` or data.NAME (as JSON) than its type's
    #[arg(long, value_name = "NAME=VALUE", value_parser = setting)]
    set: Vec<Setting>,
    #[command(flatten)]
    subject: SubjectArgs,
}

impl Export {
    pub fn run(self) -> Result<Status> {
        let (format, mut losses) = (self.format()?, Losses::default());
        let mut loaded = Loaded::new(self.packs.build(crate::Runtime::builder().for_export())?);
        self.packs.spare_single_files(loaded.runtime.content(), &self.output)?;
        let files = match &self.texture {
            Some(name) => vec![(self.output.clone(), texture(&loaded, name)?)],
            None => self.mobs(&mut loaded, format, &mut losses)?,
        };
        if let Some(reason) = unloadable(&files[0].1, format, loaded.runtime.content().limits()) {
            bail!("{} would not load, so it is not written: {reason}", self.output.display());
        }
        losses.warnings().for_each(|warning| output::warning(&warning));
        for (path, bytes) in files {
            output::save(&path, &bytes)?;
            output::note(format!("wrote {}", path.display()));
        }
        Ok(Status::Success)
    }

    fn file_name(&self) -> String {
        self.output.file_name().unwrap_or_default().to_string_lossy().into()
    }

    fn format(&self) -> Result<Format> {
        let name = self.file_name().to_lowercase();
        let Some(&(_, format)) = ENDINGS.iter().find(|(ending, _)| name.ends_with(ending)) else {
            let endings = ENDINGS.map(|(ending, _)| ending).join(", ");
            bail!("cannot tell the format of {}; end it with one of {endings}", self.output.display())
        };
        ensure!(self.texture.is_none() || format == Format::Png, "a texture is saved as .png");
        let holds_clips = matches!(format, Format::Addon | Format::Project | Format::Animations | Format::Glb);
        ensure!(
            holds_clips || self.clip.len() + self.bake.len() == 0,
            "only a .glb, .bbmodel, .animation.json or .mcaddon holds clips"
        );
        let holds_several = matches!(format, Format::Addon | Format::Page | Format::Animations);
        ensure!(holds_several || !self.all, "only a .mcaddon, .html or .animation.json holds several entities");
        ensure!(format != Format::Cpp || !name.contains(['"', '\\', '\n']), "C++ cannot include a header of that name");
        Ok(format)
    }

    /// Each file's path and contents, the output's first.
    fn mobs(&self, loaded: &mut Loaded, format: Format, losses: &mut Losses) -> Result<Vec<(PathBuf, Vec<u8>)>> {
        let content = loaded.runtime.content().clone();
        let subjects = if self.all {
            let [listed, all] = [subject::entities(&content), content.entity_ids().map(NamedSubject::entity).collect()]
                .map(|subjects| subject::own_only(&content, subjects));
            let shipped: foldhash::HashSet<_> = listed.iter().map(NamedSubject::id).collect();
            for hidden in all.iter().map(NamedSubject::id).filter(|id| !shipped.contains(id)) {
                losses.add("--all leaves out items and hidden types, which --entity exports", hidden);
            }
            listed
        } else {
            vec![self.subject.resolve(loaded)?]
        };
        if subjects.is_empty() {
            return Err(loaded.missing("these packs have no entities".into()));
        }
        let clips = self
            .clip
            .iter()
            .map(|name| find(loaded, "clip", name, content.assets.clips.all_ids()))
            .collect::<Result<Vec<_>>>()?;
        let holds_poses = !matches!(format, Format::Geometry | Format::Lua | Format::Png);
        let is_code = matches!(format, Format::Addon | Format::Java | Format::Cpp | Format::Page);
        let (order, mut mobs, mut drawn) =
            (Order { clips: &clips, bakes: &self.bake, holds_poses, is_code }, Vec::new(), Vec::new());
        for subject in output::progress("exporting", subjects.len()).wrap_iter(subjects.into_iter()) {
            let staged = PoseArgs::setting(&self.set).stage(loaded, subject)?;
            let (NamedSubject::Model { id, .. }, Some(start)) = (&staged.subject, &staged.state) else {
                bail!("`{}` is a block, and only entities and geometries are exported", staged.subject.id())
            };
            let list = staged.draw(&mut loaded.runtime, 0.0);
            spare_subject(&content, &staged.subject, std::slice::from_ref(&list), &self.output)?;
            match order.gather(loaded, (id, start, &list), losses)? {
                Some(mob) => mobs.push(mob),
                None if self.all => losses.add("these have no model, and are left out", id),
                None => return Err(loaded.missing(format!("`{id}` has no model"))),
            }
            drawn.push((staged.subject, list));
        }
        ensure!(!mobs.is_empty(), "none of these entities has a model");
        let (bytes, beside) = self.write(format, &mobs, &content, losses)?;
        let mut files = vec![(self.output.clone(), bytes)];
        for (path, bytes) in beside.into_iter().map(|(extension, bytes)| (self.output.with_extension(extension), bytes))
        {
            self.packs.spare_single_files(&content, &path)?;
            spare_subject(&content, &drawn[0].0, std::slice::from_ref(&drawn[0].1), &path)?;
            files.push((path, bytes));
        }
        Ok(files)
    }

    /// The output's contents, and the files that go beside it.
    fn write(
        &self,
        format: Format,
        mobs: &[Shipment],
        content: &crate::Content,
        losses: &mut Losses,
    ) -> Result<(Vec<u8>, Vec<Companion>)> {
        let (mob, name) = (&mobs[0], id_from_name(stem(&self.file_name())));
        let class_name = self.output.file_stem().unwrap_or_default().to_string_lossy();
        let class = |Class { source, beside }| Ok((source.into_bytes(), beside));
        let pack = || {
            let own = content.entity_type(&mob.formulas.start.kind).map(|kind| kind.pack());
            content.packs().find(|pack| Some(&*pack.id) == own).context("the entity has no pack")
        };
        if matches!(format, Format::Geometry | Format::Lua) {
            if mob.moves() {
                losses.note("this format holds no animation; .animation.json, .bbmodel and .mcaddon do");
            }
            let layers = mob.skins.iter().filter(|skin| skin.layer > 0);
            layers.for_each(|skin| {
                losses.add("only the base model is exported, without its armour, layers and attachments", &skin.name)
            });
        }
        let bytes = match format {
            Format::Java => return class(export::to_java(mob, &class_name, losses)),
            Format::Cpp => return class(export::to_cpp(mob, &class_name, losses)),
            Format::Addon => export::to_zip(&export::to_addon(mobs, &pack()?.pack.manifest, losses))?,
            Format::Page => export::to_page(mobs, if self.all { &pack()?.id } else { &mob.name }, losses),
            Format::Project => export::to_project(mob, losses),
            Format::Animations => export::to_animations(mobs, losses),
            Format::Glb => export::to_glb(mob, losses),
            Format::Geometry => export::to_geometry(&mob.model, &name, mob.has_root, losses),
            Format::Lua => export::to_lua(&mob.model, &name, losses),
            Format::Png => template(&mob.model, losses),
        };
        Ok((bytes, Vec::new()))
    }
}

/// A file that goes beside the output: its extension and its contents.
type Companion = (&'static str, Vec<u8>);

/// Why mobsmith itself would refuse an exported file.
fn unloadable(bytes: &[u8], format: Format, limits: &Limits) -> Option<String> {
    let file = || PackFile::from_bytes("", "", bytes);
    let error = match format {
        Format::Lua => LuaFile::new(file()).code(limits).err(),
        Format::Geometry | Format::Animations | Format::Project => file().text(limits.json_bytes, "JSON file").err(),
        _ => None,
    };
    error.map(|error| error.message().into())
}

fn texture(loaded: &Loaded, name: &str) -> Result<Vec<u8>> {
    let textures = loaded.runtime.content().textures();
    let id = find(loaded, "texture", name, textures.iter().map(|(_, texture)| texture.name()))?;
    Ok(textures.get(textures.find(&id).unwrap_or_default()).image().to_png())
}

fn template(model: &Model, losses: &mut Losses) -> Vec<u8> {
    let mut used = (0..model.meshes.len()).filter(|&slot| !model.meshes[slot].quads().is_empty());
    let mut warnings = Vec::new();
    let bytes = uv_template(model, used.next().unwrap_or(0), &mut warnings).to_png();
    warnings.extend(used.next().map(|_| "the model has several sheets; this is the first".into()));
    warnings.iter().for_each(|warning| losses.note(warning));
    bytes
}

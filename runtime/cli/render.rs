//! `mobsmith render`

use super::animate;
use super::load::{Loaded, Packs};
use super::output::{self, Status};
use super::pose::{PoseArgs, Staged};
use super::sheet::Sheet;
use super::spare::spare_subject;
use super::subject::{self, NamedSubject, SubjectArgs};
use super::wardrobe::Wardrobe;
use crate::block::Bounds;
use crate::host::TICKS_A_SECOND;
use crate::render::headless::{Camera, Headless, ViewName};
use crate::{Content, DrawList, Image};
use anyhow::{Result, bail, ensure};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use image::codecs::gif::{GifEncoder, Repeat};
use std::path::PathBuf;

const MAX_SIDE: u32 = 8192;
/// In all the frames of one picture, which are held until they are encoded.
const MAX_PIXELS: u64 = 1 << 28;

/// Draw a subject to a PNG, an animated PNG or GIF, or a labelled contact sheet
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  mobsmith render crab.lua --view front -o front.png\n  \
                        mobsmith render crab.lua --frames 20 -o walk.gif\n  mobsmith render my_mobs --all -o sheet.png")]
pub struct Render {
    #[command(flatten)]
    packs: Packs,
    /// The .png or .gif to write
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// Draw every entity, and every geometry that no entity uses, on one sheet
    #[arg(long, conflicts_with_all = ["subject", "facing"])]
    all: bool,
    /// The picture's size [default: 512x512, or as large as a sheet needs]
    #[arg(long, value_name = "WxH", value_parser = size)]
    size: Option<(u32, u32)>,
    /// The side of the subject that is shown
    #[arg(long, value_name = "NAME", default_value = "iso", value_parser = views())]
    view: ViewName,
    /// Make a loop of N frames, in which it walks or plays its clips
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=2000))]
    frames: Option<u16>,
    #[command(flatten)]
    subject: SubjectArgs,
    #[command(flatten)]
    pose: PoseArgs,
}

fn size(text: &str) -> Result<(u32, u32), String> {
    let side = |text: &str| text.parse().ok().filter(|side| (1..=MAX_SIDE).contains(side));
    let (width, height) = text.split_once(['x', 'X']).unwrap_or((text, text));
    side(width).zip(side(height)).ok_or(format!("write a size such as 640x480, each side from 1 to {MAX_SIDE}"))
}

fn views() -> impl TypedValueParser<Value = ViewName> {
    PossibleValuesParser::new(ViewName::ALL.map(ViewName::name))
        .map(|name| ViewName::from_name(&name).unwrap_or_default())
}

impl Render {
    pub fn run(self) -> Result<Status> {
        let gif = match self.output.extension().map(|extension| extension.to_string_lossy().to_lowercase()).as_deref() {
            Some("png" | "apng") => false,
            Some("gif") => true,
            _ => bail!("cannot tell the format of {}; end it with .png or .gif", self.output.display()),
        };
        let mut loaded = self.packs.load()?;
        self.packs.spare_single_files(loaded.runtime.content(), &self.output)?;
        let subjects =
            if self.all { everything(loaded.runtime.content()) } else { vec![self.subject.resolve(&loaded)?] };
        if subjects.is_empty() {
            return Err(loaded.missing("these packs have nothing to draw".into()));
        }
        if !self.pose.sets_a_texture() {
            Wardrobe::of(loaded.runtime.content(), &subjects).notes().into_iter().for_each(output::note);
        }
        let sheet = self.all.then(|| Sheet::new(subjects.len(), self.size)).transpose()?;
        let size = sheet.as_ref().map_or(self.size.unwrap_or((512, 512)), Sheet::size);
        let moves = subjects.iter().any(|subject| matches!(subject, NamedSubject::Model { .. }));
        let frames = usize::from(self.frames.filter(|_| moves).unwrap_or(1));
        let pixels = u64::from(size.0) * u64::from(size.1) * frames as u64;
        ensure!(
            pixels <= MAX_PIXELS,
            "{frames} frames of {}x{} are too many; lower --frames or --size",
            size.0,
            size.1
        );

        let mut pictures: Vec<_> = sheet.iter().flat_map(|sheet| vec![sheet.blank(); frames]).collect();
        let (mut step, mut status) = (None, Status::Success);
        let progress = output::progress("drawing", subjects.len() * frames);
        for (index, subject) in subjects.into_iter().enumerate() {
            let mut staged = self.pose.stage(&loaded, subject)?;
            staged.state.iter_mut().for_each(|state| state.id = index as u64 + 1);
            let lists = self.play(&mut loaded, &mut staged, &mut step);
            spare_subject(loaded.runtime.content(), &staged.subject, &lists, &self.output)?;
            match progress.suspend(|| loaded.settle(staged.subject.id())) {
                Err(_) if self.all => status = Status::Failure,
                settled => settled?,
            }
            let view = if staged.state.is_some() { self.view } else { self.view.for_block() };
            // One box round every frame keeps the camera still.
            let bounds = lists.iter().filter(|_| frames > 1).filter_map(DrawList::bounds).reduce(Bounds::union);
            let camera = bounds.map_or_else(|| Camera::fitted(view, &lists[0]), |bounds| Camera::Fitted(view, bounds));
            for (frame, list) in lists.iter().enumerate() {
                let picture =
                    Headless::shared()?.picture(list, &camera, sheet.as_ref().map_or(size, Sheet::picture_size))?;
                match &sheet {
                    Some(sheet) => sheet.place(
                        &mut pictures[frame],
                        index,
                        &picture,
                        staged.subject.name(loaded.runtime.content()),
                    ),
                    None => pictures.push(picture),
                }
                progress.inc(1);
            }
        }
        drop(progress);
        let step = step.unwrap_or(1.0 / TICKS_A_SECOND);
        output::save(&self.output, &if gif { to_gif(pictures, step)? } else { to_png(&pictures, step)? })?;
        output::note(format!("wrote {}", self.output.display()));
        if let Some(file) = self.packs.wearer_of(loaded.runtime.content(), &self.output) {
            output::warning(&format!("{} will wear this picture as its texture, unless it is renamed", file.display()));
        }
        Ok(status)
    }

    /// Draws each frame. The first subject that moves sets `step`, the seconds between frames, so that it loops.
    fn play(&self, loaded: &mut Loaded, staged: &mut Staged, step: &mut Option<f32>) -> Vec<DrawList> {
        let runtime = &mut loaded.runtime;
        let (Some(frames), Some(state)) = (self.frames, &mut staged.state) else {
            return vec![staged.draw(runtime, 0.0)];
        };
        let walks = state.clips().is_empty();
        if walks && !self.pose.sets("r") {
            state.limb_amount = 1.0;
        }
        let frames = f32::from(frames);
        let step = *step.get_or_insert_with(|| match animate::period(runtime.content(), state) {
            Some(period) if walks => period * (frames / TICKS_A_SECOND / period).round().max(1.0) / frames,
            Some(period) => period / frames,
            None => 1.0 / TICKS_A_SECOND,
        });
        // A walk has no beginning, so springs and fades get one loop in which to settle.
        let warm_up = if walks { frames as usize } else { 0 };
        let draw = |frame: usize| {
            let seconds = if frame == 0 { 0.0 } else { step };
            staged.state.iter_mut().for_each(|state| animate::step(state, seconds));
            Some(staged.draw(runtime, seconds)).filter(|_| frame >= warm_up)
        };
        (0..warm_up + frames as usize).filter_map(draw).collect()
    }
}

/// Entities, then the geometries that none of them uses. Blocks, for packs that have nothing else.
fn everything(content: &Content) -> Vec<NamedSubject> {
    let subjects = [subject::entities(content), subject::unused_geometries(content)].concat();
    let subjects = subject::own_only(content, subjects);
    if subjects.is_empty() { subject::own_only(content, subject::blocks(content, None)) } else { subjects }
}

/// The time between frames in a format's own unit, of which a second has `per_second`.
fn delay(pictures: &[Image], step: f32, per_second: f32, (least, most): (u16, u16)) -> u16 {
    let wanted = (step * per_second).round();
    let held = wanted.clamp(least.into(), most.into());
    if held != wanted && pictures.len() > 1 {
        let shown = held / per_second;
        output::warning(&format!("this format shows each frame for {shown} s, not {step} s; change --frames"));
    }
    held as u16
}

fn to_png(pictures: &[Image], step: f32) -> Result<Vec<u8>> {
    if let [still] = pictures {
        return Ok(still.to_png());
    }
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, pictures[0].width(), pictures[0].height());
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_animated(pictures.len() as u32, 0)?;
    encoder.set_frame_delay(delay(pictures, step, 1000.0, (1, u16::MAX)), 1000)?;
    let mut writer = encoder.write_header()?;
    pictures.iter().try_for_each(|picture| writer.write_image_data(picture.rgba()))?;
    writer.finish()?;
    Ok(bytes)
}

fn to_gif(pictures: Vec<Image>, step: f32) -> Result<Vec<u8>> {
    // GIF counts in hundredths of a second, and browsers slow down anything under two.
    let delay = image::Delay::from_numer_denom_ms(u32::from(delay(&pictures, step, 100.0, (2, 60_000))) * 10, 1);
    let mut bytes = Vec::new();
    let mut encoder = GifEncoder::new_with_speed(&mut bytes, 10);
    encoder.set_repeat(Repeat::Infinite)?;
    for picture in output::progress("encoding", pictures.len()).wrap_iter(pictures.into_iter()) {
        // A GIF's pixel is either clear or opaque.
        let pixel = |x, y| match picture.pixel(x, y) {
            [r, g, b, 96..=255] => image::Rgba([r, g, b, 255]),
            _ => image::Rgba([0; 4]),
        };
        let buffer = image::RgbaImage::from_fn(picture.width(), picture.height(), pixel);
        encoder.encode_frame(image::Frame::from_parts(buffer, 0, 0, delay))?;
    }
    drop(encoder);
    Ok(bytes)
}

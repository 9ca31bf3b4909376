//! The world as the renderer gets it: a camera, posed entities and chunks.

use super::arm;
use crate::app::backdrop::BackdropStyle;
use crate::app::canvas::Canvas;
use crate::app::daylight::Daylight;
use crate::app::lens::{Lens, direction};
use crate::app::orbit::Orbit;
use crate::app::picture::Picture;
use crate::block::ChunkMesh;
use crate::render::Scene;
use crate::world::{CHUNK, World};
use crate::{DrawList, ParticleSystem, Runtime, View};
use glam::{IVec3, Vec3};
use std::collections::VecDeque;
use std::time::{Duration, Instant};

/// Degrees from the top of the window to its bottom.
const FIELD: f32 = 62.0;
/// Blocks at which fog starts, and at which it hides everything.
const FOG: (f32, f32) = (26.0, 105.0);
const WATER: [f32; 3] = [0.16, 0.38, 0.62];
/// Blocks from the ground at which a shadow has faded away.
const SHADOW_REACH: f32 = 6.0;
/// A reload can dirty every chunk, so a frame meshes only as many as fit in this.
const MESHING_BUDGET: Duration = Duration::from_millis(6);

#[derive(Clone, Copy, Default, PartialEq)]
enum Perspective {
    #[default]
    First,
    Behind,
    Facing,
}

#[derive(Default)]
pub(super) struct Scenery {
    pub list: DrawList,
    pub lens: Lens,
    pub particles: ParticleSystem,
    /// Where the first-person hand is in the world.
    pub hand: Option<Vec3>,
    time_of_day: f32,
    perspective: Perspective,
    /// An onlooker's camera, and whether it has been fitted to the scene.
    orbit: Option<(Orbit, bool)>,
    is_under_water: bool,
    /// The world's clock when it was last posed, in ticks.
    clock: Option<f64>,
    waiting: VecDeque<IVec3>,
    /// Whether the renderer has lost them all.
    lacks_chunks: bool,
    mesh: ChunkMesh,
}

impl Scenery {
    pub fn for_onlooker() -> Self {
        Self { orbit: Some(Default::default()), ..Self::default() }
    }

    pub fn is_onlooker(&self) -> bool {
        self.orbit.is_some()
    }

    /// Call when the world has been put at another moment.
    pub fn jump(&mut self) {
        (self.clock, self.particles) = (None, ParticleSystem::default());
    }

    pub fn next_perspective(&mut self) {
        self.perspective = match self.perspective {
            Perspective::First => Perspective::Behind,
            Perspective::Behind => Perspective::Facing,
            Perspective::Facing => Perspective::First,
        };
    }

    pub fn is_first_person(&self) -> bool {
        self.perspective == Perspective::First && !self.is_onlooker()
    }

    pub fn looks_ahead(&self) -> bool {
        self.perspective != Perspective::Facing
    }

    /// The world's time, which wraps each day so that it keeps its precision.
    fn seconds(&self) -> f32 {
        (self.clock.unwrap_or(0.0) / 20.0 % 86_400.0) as f32
    }

    pub fn daylight(&self) -> Daylight {
        Daylight::at(self.time_of_day)
    }

    pub fn picture(&self) -> Picture<'_> {
        let (scene, backdrop) = match self.orbit {
            Some(_) => (self.lens.scene(), BackdropStyle::Floor),
            None => (self.scene(), BackdropStyle::Sky { seconds: self.seconds(), daylight: self.daylight() }),
        };
        Picture { list: &self.list, scene, backdrop }
    }

    fn scene(&self) -> Scene {
        let Daylight { light, horizon, .. } = self.daylight();
        let scene = self.lens.scene().with_light(light.into());
        match self.is_under_water {
            true => scene.with_fog((light * Vec3::from(WATER)).into(), -6.0, 24.0),
            false => scene.with_fog(horizon.into(), FOG.0, FOG.1),
        }
    }

    pub fn pose(&mut self, world: &mut World, runtime: &mut Runtime, ui: &egui::Ui) {
        let partial = world.partial();
        let window = ui.ctx().content_rect();
        if let Some((orbit, is_fitted)) = &mut self.orbit {
            if !std::mem::replace(is_fitted, true) {
                runtime.draw(world.settled(), &View::all(), &mut self.list);
                orbit.fit(&self.list, window, window);
            }
            orbit.steer(&ui.interact(window, egui::Id::unique("stage"), egui::Sense::DRAG));
            self.lens = orbit.lens(window, window);
        } else {
            self.aim(world, partial, window);
        }
        self.time_of_day = world.time_of_day();

        // Animation follows the world's clock, so that it stops for `pause` and moves on for `step`.
        let now = world.ticks() as f64 + f64::from(partial);
        let before = self.clock.unwrap_or(now);
        self.clock = Some(now.max(before));
        let has_player = world.player().is_some();
        let states = world.interpolated(partial);
        let seconds = ((now - before).max(0.0) / 20.0) as f32;
        runtime.advance(seconds, states);
        runtime.draw(states, &View::frustum(self.lens.scene().view_projection()), &mut self.list);
        let player = states.first().filter(|_| has_player && self.is_first_person());
        self.hand = player.map(|player| arm::hold_up(&mut self.list, player, &self.lens));
        self.particles.advance(runtime.content(), seconds);
        self.particles.draw(runtime.content(), &mut self.list);

        // Those on the ground are where their shadows belong. The rest are marked, then laid down.
        for shadow in self.list.shadows_mut().iter_mut().filter(|shadow| !states[shadow.entity as usize].on_ground) {
            shadow.opacity = -shadow.opacity;
        }
        for shadow in self.list.shadows_mut().iter_mut().filter(|shadow| shadow.opacity < 0.0) {
            let ground = world.ground_below(shadow.position, SHADOW_REACH).unwrap_or(shadow.position.y - SHADOW_REACH);
            shadow.opacity *= (shadow.position.y - ground) / SHADOW_REACH - 1.0;
            shadow.position.y = ground;
        }
    }

    fn aim(&mut self, world: &World, partial: f32, window: egui::Rect) {
        let mut eye = world.eye(partial).unwrap_or(Vec3::Y * 2.0);
        let (yaw, pitch) = world.player().map_or((0.0, 0.0), |player| (player.yaw(), player.pitch()));
        let (yaw, pitch) = if self.looks_ahead() { (yaw, pitch) } else { (yaw + 180.0, -pitch) };
        if !self.is_first_person() {
            let height = world.entities().next().map_or(2.0, |player| world.body(player).bounds().max.y);
            let back = -direction(yaw, pitch);
            eye += back * 0.92 * world.clip(eye, back, 2.4 * height);
        }
        self.is_under_water = world.is_under_water(eye);
        self.lens = Lens::new(eye, (yaw, pitch), FIELD, window, window);
    }

    /// For as long as the window shows something else.
    pub fn remove_chunks(&mut self, world: &World, canvas: &mut Canvas) {
        if !std::mem::replace(&mut self.lacks_chunks, true) {
            world.chunks().for_each(|chunk| canvas.renderer.remove_chunk(chunk * CHUNK));
        }
    }

    pub fn upload_chunks(&mut self, world: &mut World, canvas: &mut Canvas) {
        let (dirty, needs_all) = (world.take_dirty_chunks(), std::mem::take(&mut self.lacks_chunks) || canvas.is_new);
        if needs_all {
            self.waiting = world.chunks().collect();
        } else if !dirty.is_empty() {
            // The newest come first, so that a block shows at once even while a reload is being meshed.
            self.waiting.retain(|chunk| !dirty.contains(chunk));
            dirty.iter().rev().for_each(|chunk| self.waiting.push_front(*chunk));
        }
        // The chunks round one block go together, or a hole would show between them for a frame.
        let at_least = if needs_all { usize::MAX } else { 8 };
        let (start, mut done) = (Instant::now(), 0);
        while let Some(chunk) = self.waiting.pop_front_if(|_| done < at_least || start.elapsed() < MESHING_BUDGET) {
            world.mesh_chunk(chunk, &mut self.mesh);
            canvas.renderer.set_chunk(&canvas.gpu.device, &canvas.gpu.queue, chunk * CHUNK, &self.mesh);
            done += 1;
        }
    }
}

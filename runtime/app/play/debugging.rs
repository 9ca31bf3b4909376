//! What the debugging keys do: watching a mob, inspecting it, and rewinding.

use super::history::{History, MAX_ENTITIES};
use super::rewind::{Request, Rewind};
use super::{Play, replay_test, watch};
use crate::Host;
use crate::app::Inspector;
use crate::app::theme::{BAD, GOOD, TEXT};
use egui::{Pos2, Ui};

impl Play {
    fn mob_at(&mut self, point: Option<Pos2>) -> Option<u64> {
        let lens = &self.scenery.lens;
        watch::pick(&mut self.world, lens.eye, lens.ray(point.unwrap_or(lens.centre())))
    }

    /// The one that is watched, or else the one in the middle of the window.
    pub(super) fn mob_to_hand(&mut self) -> Option<u64> {
        self.watched.filter(|id| self.world.entity(*id).is_some()).or_else(|| self.mob_at(None))
    }

    fn watch(&mut self, mob: Option<u64>) {
        if std::mem::replace(&mut self.watched, mob) != mob {
            self.runtime.watch(mob);
        }
    }

    pub(super) fn toggle_watch(&mut self) {
        let mob = self.watched.is_none().then(|| self.mob_at(None));
        if mob == Some(None) {
            self.notices.say("Look at a mob to watch it".into(), TEXT);
        }
        self.watch(mob.flatten());
    }

    pub(super) fn watch_clicked(&mut self, ui: &Ui) {
        let mob = self.mob_at(ui.input(|input| input.pointer.interact_pos()));
        self.watch(mob.or(self.watched));
    }

    pub(super) fn inspect(&mut self) {
        let Some(state) = self.mob_to_hand().and_then(|id| self.world.entity(id)) else {
            return self.notices.say("Look at a mob to inspect it".into(), TEXT);
        };
        self.inspector = Some(Box::new(Inspector::of_live(&mut self.runtime, state)));
    }

    pub(super) fn start_rewind(&mut self) {
        self.rewind = Rewind::start(&self.history, &mut self.world, &mut self.runtime);
        match self.rewind {
            Some(_) => self.has_pointer = false,
            None => self
                .notices
                .say(format!("Nothing to rewind: that needs a tick, and at most {MAX_ENTITIES} entities"), BAD),
        }
    }

    pub(super) fn serve(&mut self, request: Request) {
        if let Err(reason) = self.try_serve(request) {
            self.notices.say(reason, BAD);
        }
    }

    fn try_serve(&mut self, request: Request) -> Result<(), String> {
        let Some(rewind) = &mut self.rewind else { return Ok(()) };
        let (world, runtime) = (&mut self.world, &mut self.runtime);
        match request {
            Request::PlayOrPause if !rewind.is_over(world) => world.set_paused(!world.is_paused()),
            Request::Scrub(_) | Request::Replay | Request::PlayOrPause => {
                if let Request::Scrub(ticks) = request {
                    rewind.scrub(world, ticks);
                }
                self.scenery.jump();
                world.set_paused(matches!(request, Request::Scrub(_)));
                self.history.seek(rewind.mark, world, runtime)?;
            }
            Request::SaveTest => {
                let kind = self.watched.and_then(|id| runtime.content().entity_type(&world.entity(id)?.kind));
                let saved =
                    replay_test::save(&self.history, rewind.stretch(world), runtime, kind.map(|kind| kind.pack()));
                let path = saved.map_err(|reason| format!("No test was saved: {reason}"))?;
                self.notices.say(format!("Saved {}", path.display()), GOOD);
            }
            Request::GoOn => {
                self.history.branch(rewind.mark, world, runtime);
                world.set_paused(false);
                self.rewind = None;
            }
            Request::Return => {
                self.scenery.jump();
                self.rewind.take().map_or(Ok(()), |rewind| rewind.end(world, runtime))?;
            }
        }
        if self.rewind.is_none() {
            self.greet_newcomers();
        }
        Ok(())
    }

    /// They arrive by no action of the player's, so no replay could cross their coming.
    pub(super) fn greet_newcomers(&mut self) {
        let (Some(welcome), before) = (&mut self.welcome, self.world.entity_count()) else { return };
        let notice = welcome.greet_newcomers(&mut self.world, self.runtime.content());
        notice.into_iter().for_each(|notice| self.notices.say(notice, TEXT));
        if self.world.entity_count() != before {
            self.history = History::default();
        }
    }

    /// Runs the ticks that are due, and records them or replays them.
    pub(super) fn run_ticks(&mut self) {
        for _ in 0..self.world.take_steps() {
            // The runtime would not keep them through all the ticks of a slow frame.
            self.start_effects();
            match &self.rewind {
                Some(rewind) if rewind.is_over(&self.world) => self.world.set_paused(true),
                Some(_) => {
                    self.history.replay_actions(&mut self.world, &mut self.runtime);
                    self.world.tick(&mut self.runtime);
                }
                None => {
                    self.world.tick(&mut self.runtime);
                    self.history.note_tick(&self.world, &mut self.runtime);
                }
            }
        }
    }
}

//! Moves on the clips that scripts play, and fires their cues. It needs nothing drawn.

use super::Scope;
use crate::anim::{AnimationEvent, Clip, EventKind, Looping};
use crate::diagnostic::Diagnostic;
use crate::host::{Event, PlayedClip};
use crate::id::Id;

/// What a clip reaches in one tick.
enum Moment {
    Cue(AnimationEvent),
    End(Id),
    Problem(Diagnostic),
}

/// False once it has stopped and faded away. A clip that a reload took away ends, so that nothing waits on it for ever.
fn advance(played: &mut PlayedClip, clip: Option<&Clip>, entity: u64, moments: &mut Vec<Moment>) -> bool {
    let (from, is_first, is_stopping) = (played.seconds(), played.ticks == 0, played.fade < 0.0);
    played.ticks = played.ticks.saturating_add(1);
    played.level = (played.level + played.fade).clamp(0.0, 1.0);
    let Some(clip) = clip.filter(|_| !is_stopping) else {
        moments.extend((!is_stopping).then(|| Moment::End(played.clip.clone())));
        return clip.is_some() && played.level > 0.0;
    };
    let loops = played.loops.unwrap_or(clip.wraps());
    let cues = clip.cues_crossed((!is_first).then_some(from), played.seconds(), loops);
    moments.extend(cues.into_iter().map(|cue| Moment::Cue(cue.event(entity, &clip.id))));
    moments.extend(clip.lost_cues(from, played.seconds(), loops).map(Moment::Problem));
    if loops || clip.length == 0.0 || played.seconds() < clip.length {
        return true;
    }
    let holds = clip.looping == Looping::Hold && played.loops.is_none();
    moments.extend((from < clip.length || !holds).then(|| Moment::End(clip.id.clone())));
    if !holds {
        played.fade = -played.fade;
    }
    holds || played.fade < 0.0
}

impl Scope<'_> {
    pub(super) fn advance_clips(&mut self) {
        let (content, mut moments, mut next) = (&self.load.content, Vec::new(), 0);
        while let Some(&id) = self.state.ledger.playing.range(next..).next() {
            next = id.saturating_add(1);
            let Some(entity) = self.host.entity_mut(id).filter(|entity| !entity.played().is_empty()) else {
                self.state.ledger.playing.remove(&id);
                continue;
            };
            // Those of a type whose pack is absent wait for it.
            if content.entity_type(&entity.kind).is_none()
                && entity.played().iter().any(|played| !content.assets.clips.contains_key(&played.clip))
            {
                continue;
            }
            let age = entity.exact_age() + 1.0;
            entity.played_mut().retain_mut(|played| {
                played.age = if age.is_finite() { age } else { 0.0 };
                advance(played, content.assets.clips.get(&played.clip).map(|clip| &**clip), id, &mut moments)
            });
            for moment in moments.drain(..) {
                match moment {
                    Moment::Cue(cue) => self.fire_cue(id, cue),
                    Moment::End(clip) if self.is_heard("clipEnd", id) => {
                        self.raise(&mut Event::new("clipEnd").about(id).with("clip", clip.as_str()), None);
                    }
                    Moment::End(_) => {}
                    Moment::Problem(problem) => self.state.report(self.load, problem),
                }
            }
        }
    }

    fn fire_cue(&mut self, id: u64, cue: AnimationEvent) {
        let Some(entity) = self.host.entity(id) else { return };
        let cue = self.load.content.with_effect(cue, &entity.kind);
        if cue.kind != EventKind::Timeline {
            let place = cue.locator.as_ref().and_then(|locator| self.place_of(id, locator));
            self.host
                .entity(id)
                .into_iter()
                .for_each(|entity| self.state.start_effect_of(self.load, &cue, entity, place));
        }
        self.send_animation_event(&cue);
        if cue.kind == EventKind::Timeline && self.is_heard("cue", id) {
            self.raise(&mut cue.to_cue(), None);
        }
    }

    /// A blow that was on its way must not land once its entity is dead.
    pub(super) fn stop_clips(&mut self, id: u64) {
        if self.state.ledger.playing.remove(&id) {
            self.host.entity_mut(id).into_iter().for_each(|entity| entity.played_mut().clear());
        }
    }
}

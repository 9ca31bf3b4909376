//! What a host reads of its mobs' doings: paths, riders, sounds, particles and the HUD.

use super::Runtime;
use crate::anim::EventKind;
use crate::effects::Effect;
use crate::host::{EntityState, Host};
use crate::ledger::HudItem;
use crate::script::HostScope;
use foldhash::HashMap;

impl Runtime {
    /// The sounds and bursts of particles that have started since the last call. Call it each frame or each tick: none
    /// is kept past the end of the tick after its own.
    pub fn take_effects(&mut self) -> Vec<Effect> {
        self.behaviour.effects.take()
    }

    /// What packs show on the screen, in the order of their keys.
    pub fn hud(&self) -> impl Iterator<Item = &HudItem> {
        self.behaviour.ledger.hud.values().filter(|item| self.content().has_pack(&item.pack))
    }

    /// The entities that are following a path, in id order.
    pub fn on_paths(&self) -> impl Iterator<Item = u64> {
        self.behaviour.ledger.routes.by_entity.iter().filter(|(_, route)| route.ended.is_none()).map(|(id, _)| *id)
    }

    /// Each rider and its vehicle, in the order of the riders' ids. A host's physics should leave riders alone.
    pub fn riders(&self) -> impl Iterator<Item = (u64, u64)> {
        self.behaviour.ledger.rides.iter().map(|(rider, ride)| (rider, ride.vehicle))
    }

    /// Puts each rider in its seat. Call it once a tick's movement is done, or riders trail a tick behind.
    pub fn seat_riders(&mut self, host: &mut dyn Host) {
        self.scope(host).seat_riders();
    }

    /// Lets a rider get off.
    pub fn dismount(&mut self, host: &mut dyn Host, rider: u64) {
        self.scope(host).dismount(rider);
    }

    /// Adds the cues that the host's own clips have crossed to this frame's events, and starts the effects of them all.
    pub(super) fn sound_cues(&mut self, entities: &[EntityState], are_all: bool) {
        let (content, events) = (&self.load.content, &mut self.dispatcher.events);
        let earlier = std::mem::take(&mut self.host_clip_times);
        if !are_all && !earlier.is_empty() {
            let given: foldhash::HashSet<_> = entities.iter().map(|entity| entity.id).collect();
            self.host_clip_times
                .extend(earlier.iter().filter(|((id, _), _)| !given.contains(id)).map(|(key, at)| (key.clone(), *at)));
        }
        // A crowd is only gone through when there is something to find.
        for entity in entities.iter().take_while(|_| content.has_cues) {
            for (playing, clip) in
                entity.clips().iter().filter_map(|own| Some((own, content.assets.clips.get(&own.clip)?)))
            {
                let key = (entity.id, playing.clip.clone());
                let from = earlier.get(&key).copied().filter(|from| *from <= playing.seconds);
                for cue in clip.cues_crossed(from, playing.seconds, clip.wraps()) {
                    let event = content.with_effect(cue.event(entity.id, &clip.id), &entity.kind);
                    let heard = content.entity_type(&entity.kind).filter(|kind| !kind.def.behaviour.event.is_empty());
                    self.dispatcher.heard_events.extend(heard.map(|_| event.clone()));
                    if event.kind == EventKind::Timeline {
                        self.behaviour.queue_cue(&self.load, &event);
                    }
                    events.push(event);
                }
                if let Some(warning) = from.and_then(|from| clip.lost_cues(from, playing.seconds, clip.wraps())) {
                    self.behaviour.report(&self.load, warning);
                }
                self.host_clip_times.insert(key, playing.seconds);
            }
        }
        let has_any = !content.assets.sounds.by_id.is_empty() || !content.assets.particles.is_empty();
        if has_any && events.iter().any(|event| event.kind != EventKind::Timeline) {
            let by_id: HashMap<_, _> = entities.iter().map(|entity| (entity.id, entity)).collect();
            for (event, entity) in events.iter().filter_map(|event| Some((event, by_id.get(&event.entity)?))) {
                self.behaviour.start_effect_of(&self.load, event, entity, None);
            }
        }
    }
}

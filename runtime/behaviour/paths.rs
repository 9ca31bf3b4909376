//! Walks entities along their trails, a step at a time, and says when each has arrived or is stuck.

use super::Scope;
use super::searches::{Walker, run_searches};
use crate::content::Content;
use crate::diagnostic::{Cause, Diagnostic};
use crate::host::{EntityState, Event, Host};
use crate::ledger::{Need, Route, Routes, Target, TrailKey};
use crate::navigation::{Goal, Grid, Mover, Voxels};
use crate::script::HostScope;
use crate::senses::{STEP_HEIGHT, channel_of};
use crate::senses::{size, with_voxels};
use crate::stature::channel;
use glam::{Vec3, Vec3Swizzles};

/// Ticks between two looks for a shortcut, and between two tries at a target that could not be reached.
const SHORTCUT_TICKS: u64 = 10;
const RETRY_TICKS: u64 = 40;
/// Blocks. A shortcut is only looked for this near, where the few steps that it may take can find one.
const SHORTCUT_RANGE: f32 = 32.0;
/// Blocks between two bodies at which one has reached the other.
const ARM_LENGTH: f32 = 0.5;
/// A trail that is larger than this is not worth copying for a target that has moved on a cell.
const MAX_COPIED: usize = 4096;

/// What one entity does about its route in this tick.
enum Move {
    Toward(Vec3),
    /// It may still have a last short way to go.
    Arrive(Vec3),
    Stuck,
    Wait,
}

impl Scope<'_> {
    pub(super) fn follow_paths(&mut self) {
        let (content, time, routes) = (&*self.load.content, self.state.ledger.time, &mut self.state.ledger.routes);
        let host = &*self.host;
        routes.by_entity.retain(|id, route| {
            host.entity(*id).is_some_and(EntityState::is_alive)
                && route.ended.is_none_or(|(end, _)| route.asked.max(end).saturating_add(1) >= time)
        });
        let Some(first) = routes.by_entity.keys().next().and_then(|id| host.entity(*id)) else {
            return *routes = Routes::default();
        };
        let planned = with_voxels(host, &content.assets, first.position, |voxels| {
            let (mut moves, mut waiting) = (Vec::new(), Vec::new());
            let mut by_entity = std::mem::take(&mut routes.by_entity);
            for (&id, route) in &mut by_entity {
                let Some(entity) = host.entity(id).filter(|entity| content.entity_type(&entity.kind).is_some()) else {
                    continue;
                };
                let Some(walker) = walker(host, content, entity, route.target) else {
                    moves.extend(route.ended.replace((time, false)).is_none().then_some((id, Move::Stuck)));
                    continue;
                };
                moves.push((id, follow(route, routes, &walker, voxels, time)));
                waiting.extend((route.need != Need::None).then_some(walker));
            }
            routes.by_entity = by_entity;
            run_searches(routes, waiting, voxels, content.limits(), time);
            moves
        });
        match planned {
            Ok(moves) => moves.into_iter().for_each(|(id, step)| self.make_move(id, step)),
            Err(refusal) => {
                self.report(Diagnostic::error(format!("no path can be found: {refusal}")).caused_by(Cause::Refusal));
                std::mem::take(&mut self.state.ledger.routes)
                    .by_entity
                    .into_keys()
                    .for_each(|id| self.make_move(id, Move::Stuck));
            }
        }
    }

    fn make_move(&mut self, id: u64, step: Move) {
        let Some(here) = self.host.entity(id).map(|entity| entity.position) else { return };
        let (to, event) = match step {
            // The handler of an earlier entity's event may have ended this route.
            Move::Toward(to) if self.state.ledger.routes.is_under_way(id) => (to, None),
            Move::Arrive(to) => (to, Some("arrive")),
            Move::Stuck => (here, Some("stuck")),
            Move::Toward(_) | Move::Wait => return,
        };
        if let Err(refusal) = self.host.move_to(id, to) {
            self.report(Diagnostic::error(format!("no path can be followed: {refusal}")));
        }
        if let Some(name) = event.filter(|name| self.is_heard(name, id)) {
            self.raise(&mut Event::new(name).about(id), None);
        }
    }
}

/// `None` when its target is gone.
fn walker(host: &dyn Host, content: &Content, entity: &EntityState, target: Target) -> Option<Walker> {
    let (assets, kind) = (&*content.assets, content.entity_type(&entity.kind)?);
    let factor = |id| channel_of(entity, &assets.stature, id);
    let width = |size: Vec3| (size.x + size.z) / 2.0;
    let own = entity.size(kind.size());
    let climb = factor(channel::JUMP).powi(2).max(STEP_HEIGHT * factor(channel::STEP_HEIGHT));
    let mover = match kind.gravity() {
        0.0 => Mover::floating(width(own), own.y),
        _ => Mover::walking(width(own), own.y).with_steps(climb, 3.0),
    };
    let (goal, near, key) = match target {
        Target::Point(point) => {
            (Goal::at(point, mover), 0.3 + width(own) / 2.0, TrailKey::Cell(point.floor().as_ivec3().into()))
        }
        Target::Entity(id) => {
            let other = host.entity(id).filter(|other| other.is_alive())?;
            let (theirs, goal) = (size(other, assets), Goal::at(other.position, mover));
            let touching = (width(own) + width(theirs)) / 2.0;
            let heights = (goal.heights.0.max(theirs.y), goal.heights.1.max(own.y));
            (Goal { reach: goal.reach.max(touching), heights, ..goal }, touching + ARM_LENGTH, TrailKey::Entity(id))
        }
    };
    let speed = kind.speed() * entity.pace() * factor(channel::MOTION);
    goal.point.is_finite().then_some(Walker { id: entity.id, feet: entity.position, speed, mover, goal, near, key })
}

fn follow(route: &mut Route, routes: &mut Routes, walker: &Walker, voxels: &dyn Voxels, time: u64) -> Move {
    let Walker { feet, goal, near, speed, .. } = *walker;
    let is_within = |reach: f32| goal.point.xz().distance(feet.xz()) <= reach && goal.is_level_with(feet);
    let has_moved =
        |route: &Route, blocks: f32| route.searched_for.is_none_or(|then| then.distance(goal.point) > blocks);
    match route.ended {
        Some((_, true)) if is_within(near + 0.75) || !goal.is_level_with(feet) && !has_moved(route, 1.5) => {
            return Move::Wait;
        }
        Some((end, false)) if time < end.saturating_add(RETRY_TICKS) && !has_moved(route, 1.5) => return Move::Wait,
        Some(_) => {
            *route = Route { asked: route.asked, is_for_goal: route.is_for_goal, ..Route::new(route.target, time) }
        }
        None => {}
    }
    let step = match is_within(near) {
        true if matches!(route.target, Target::Point(_)) => Move::Arrive(goal.point),
        true => Move::Arrive(feet),
        false => {
            let is_hopeless = matches!(route.trail, Some((mover, TrailKey::Hopeless(_))) if mover == walker.mover && !has_moved(route, 2.0));
            if !is_hopeless {
                change_trail(route, routes, (walker.mover, walker.key));
            }
            let step = next_step(route, routes, walker, &Grid::new(voxels, walker.mover), is_hopeless);
            let is_due =
                time >= route.searched.saturating_add(SHORTCUT_TICKS) && goal.point.distance(feet) < SHORTCUT_RANGE;
            if route.need == Need::None && !is_hopeless && is_due && has_moved(route, 1.0) {
                route.need = Need::Shortcut;
            }
            // Time enough to turn round and cover a few blocks. Waiting for a search does not count.
            route.ticks = route.ticks.saturating_add(u32::from(!matches!(route.need, Need::Quick | Need::Long)));
            if route.ticks as f32 > 40.0 + (4.0 / speed).min(400.0) { Move::Stuck } else { step }
        }
    };
    if let Move::Arrive(_) | Move::Stuck = step {
        let ended = Some((time, matches!(step, Move::Arrive(_))));
        *route = Route { ended, searched_for: Some(goal.point), need: Need::None, trail: None, ..*route };
    }
    step
}

/// A script that passes a mover's x, y and z each tick asks for a new cell every so often. The trail to the old one
/// is most of the way there.
fn change_trail(route: &mut Route, routes: &mut Routes, key: (Mover, TrailKey)) {
    let Some(old @ (mover, TrailKey::Cell(_))) = route.trail.replace(key).filter(|old| *old != key) else { return };
    let is_of_use = mover == key.0 && !routes.trails.contains_key(&key);
    if let Some(trail) = routes.trails.get(&old).filter(|trail| is_of_use && trail.0.len() <= MAX_COPIED) {
        routes.trails.insert(key, trail.clone());
    }
}

fn next_step(route: &mut Route, routes: &mut Routes, walker: &Walker, grid: &Grid, is_hopeless: bool) -> Move {
    let earlier_need = std::mem::replace(&mut route.need, Need::None);
    let here = grid.locate(walker.feet);
    if let Some(last) = here.map(|here| here.position(walker.mover)).filter(|last| walker.goal.is_met_at(*last)) {
        route.ticks *= u32::from(std::mem::replace(&mut route.waypoint, here) == here);
        // A wide body may still hang on the ledge above, and would never drop if it turned for the point now.
        return Move::Toward(if walker.goal.is_level_with(walker.feet) { walker.goal.point } else { last });
    }
    let trail = route.trail.and_then(|key| routes.trails.get_mut(&key));
    let is_near = |place: Vec3| place.xz().distance(walker.feet.xz()) < 1.5 + walker.mover.span() as f32;
    let waypoint = match here.zip(trail).and_then(|(here, trail)| Some((here, *trail.0.get(&here)?, trail))) {
        Some((here, Some(next), _)) if grid.connects(here, next) => Some(next),
        Some((_, None, _)) if is_hopeless => return Move::Stuck,
        Some((_, next, trail)) => {
            // Blocks have changed, so no step of it can be trusted.
            if next.is_some() {
                trail.0.clear();
            }
            None
        }
        // It has been pushed aside, or is in the air. Unless that is soon over, it needs a way from where it is.
        None => {
            route.waypoint.filter(|next| is_near(next.position(walker.mover)) && (route.ticks < 10 || here.is_none()))
        }
    };
    match (waypoint, here) {
        (Some(_), _) => route.ticks *= u32::from(std::mem::replace(&mut route.waypoint, waypoint) == waypoint),
        (None, Some(_)) => route.need = if earlier_need == Need::Long { Need::Long } else { Need::Quick },
        // No search can start from here. It may yet walk or fall to where one can.
        (None, None) => return Move::Toward(walker.goal.point),
    }
    waypoint.map_or(Move::Wait, |next| Move::Toward(next.position(walker.mover)))
}

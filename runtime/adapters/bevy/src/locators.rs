//! Children that ride on a mob's locators.

use crate::components::OnLocator;
use crate::convert::{ABOUT_TURN, to_bevy};
use crate::mobs::Mobs;
use bevy::prelude::*;

pub fn place_riders(mut mobs: ResMut<Mobs>, mut riders: Query<(&OnLocator, &ChildOf, &mut Transform)>) {
    let Mobs { runtime, population, .. } = &mut *mobs;
    for (OnLocator { name }, parent, mut transform) in &mut riders {
        let Some(index) = population.index_of(parent.parent()) else {
            warn_once!("an entity with `OnLocator` must be the child of a mob");
            continue;
        };
        // Posed at the origin, its matrices are relative to the parent, as a child's transform is.
        let mut state = population.states[index].clone();
        (state.position, state.yaw) = Default::default();
        state.set_rotation(None);
        let Some(posed) = runtime.pose(&state) else { continue };
        let Some(matrix) = posed.locator(name).or_else(|| Some(posed.part(name)?.matrix)) else {
            warn_once!("`{}` has no locator or part `{name}`", state.kind);
            continue;
        };
        // A model's own +Y is down, and its -Z forward.
        let [up, forward] = [-matrix.y_axis, -matrix.z_axis].map(|axis| ABOUT_TURN * to_bevy(axis.into()));
        transform.translation = ABOUT_TURN * to_bevy(matrix.translation.into()) / population.bodies[index].scale;
        transform.look_to(forward, up);
    }
}

//! What the game tells some of its own mobs. Without it they would have no size, lie on their sides, or look unusual.

use crate::value::Value;

/// Entities in the namespace `minecraft`, a query or variable, and the value that it has until something sets it.
const NUMBERS: [(&[&str], &str, f64); 7] = [
    (&["slime", "magma_cube"], "query.variant", 1.0),
    (&["shulker"], "query.variant", 16.0),
    (&["ocelot", "cat"], "variable.state", 3.0),
    (&["goat"], "variable.goat_has_left_horn", 1.0),
    (&["goat"], "variable.goat_has_right_horn", 1.0),
    (&["cod", "salmon", "pufferfish", "tropicalfish", "tadpole", "dolphin"], "query.is_in_water", 1.0),
    (&["guardian", "elder_guardian", "nautilus", "zombie_nautilus"], "query.is_in_water", 1.0),
];

/// The same for entity properties.
const PROPERTIES: [(&[&str], &str, &str); 5] = [
    (&["pig", "cow", "chicken"], "query.property('minecraft:climate_variant')", "temperate"),
    (&["armadillo"], "query.property('minecraft:armadillo_state')", "unrolled"),
    (&["copper_golem"], "query.property('minecraft:oxidation_level')", "unoxidized"),
    (&["copper_golem"], "query.property('minecraft:chest_interaction')", "none"),
    (&["sulfur_cube"], "query.property('minecraft:sulfur_cube_archetype')", "none"),
];

pub(super) fn defaults(entity: &str) -> impl Iterator<Item = (&'static str, Value)> {
    let name = entity.strip_prefix("minecraft:").unwrap_or_default();
    let numbers = NUMBERS.iter().filter(move |row| row.0.contains(&name)).map(|row| (row.1, row.2.into()));
    numbers.chain(PROPERTIES.iter().filter(move |row| row.0.contains(&name)).map(|row| (row.1, row.2.into())))
}

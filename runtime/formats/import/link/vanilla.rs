//! What the game tells some of its own mobs, without which they would have no size or would lie on their sides.

/// Entities in the namespace `minecraft`, a query or variable, and the value that it has until something sets it.
const DEFAULTS: [(&[&str], &str, f64); 3] = [
    (&["slime", "magma_cube"], "query.variant", 1.0),
    (&["ocelot", "cat"], "variable.state", 3.0),
    (&["cod", "salmon", "pufferfish", "tropicalfish", "tadpole", "dolphin"], "query.is_in_water", 1.0),
];

pub(super) fn defaults(entity: &str) -> impl Iterator<Item = (&'static str, f64)> {
    let name = entity.strip_prefix("minecraft:").unwrap_or_default();
    DEFAULTS.iter().filter(move |row| row.0.contains(&name)).map(|row| (row.1, row.2))
}

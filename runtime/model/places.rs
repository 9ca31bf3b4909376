//! The names that seats and `entity:locate` go by: a model's locators, and then its parts.

use super::Model;
use crate::id::did_you_mean;

impl Model {
    fn locator_names(&self) -> impl Iterator<Item = &str> {
        self.def.parts.iter().flat_map(|part| &part.locators).map(|locator| locator.name.as_str())
    }

    pub fn has_place(&self, name: &str) -> bool {
        self.locator_names().any(|known| known.eq_ignore_ascii_case(name)) || self.find(name).is_some()
    }

    pub fn suggest_place(&self, name: &str) -> Option<String> {
        did_you_mean(name, self.locator_names()).or_else(|| self.suggest_part(name))
    }
}

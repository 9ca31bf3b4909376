//! `mobsmith list`

use super::load::Packs;
use super::output::{self, BOLD, Colours, Status};
use crate::Id;
use crate::diagnostic::printable;
use anyhow::Result;
use serde_json::json;

/// List the ids that packs define
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  mobsmith list my_mobs\n  mobsmith list fox.geo.json --json")]
pub struct List {
    #[command(flatten)]
    packs: Packs,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

impl List {
    pub fn run(self) -> Result<Status> {
        let loaded = self.packs.load()?;
        let content = loaded.runtime.content();
        let mut groups: [(_, Vec<&Id>); 6] = [
            ("entities", content.entity_ids().collect()),
            ("geometries", content.geometry_ids().collect()),
            ("clips", content.clip_ids().collect()),
            ("blocks", content.blocks().ids().collect()),
            ("rigs", content.stature().rig_ids().collect()),
            ("frames", content.stature().frame_ids().collect()),
        ];
        groups.iter_mut().for_each(|(_, ids)| ids.sort());
        let text = if self.json {
            output::json(&serde_json::Value::from_iter(groups.map(|(name, ids)| (name, json!(ids)))))?
        } else {
            let lines = groups.iter().filter(|(_, ids)| !ids.is_empty()).flat_map(|(name, ids)| {
                let ids = ids.iter().map(|id| format!("  {}", printable(id)));
                std::iter::once(Colours::stdout().paint(BOLD, name)).chain(ids)
            });
            lines.collect::<Vec<_>>().join("\n")
        };
        output::result_if_read(text)?;
        Ok(Status::success_if(!loaded.has_errors()))
    }
}

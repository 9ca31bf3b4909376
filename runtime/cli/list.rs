//! `mobsmith list`

use super::load::Packs;
use super::output::{self, BOLD, Colours, Status};
use super::subject::{NamedSubject, SubjectArgs};
use crate::Id;
use crate::diagnostic::printable;
use anyhow::Result;
use serde_json::json;

/// List the ids that packs define, or the textures and clips that go with one subject
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  mobsmith list my_mobs\n  mobsmith list fox.geo.json --json\n  mobsmith list my_mod --geometry fox"
)]
pub struct List {
    #[command(flatten)]
    packs: Packs,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    subject: SubjectArgs,
}

impl List {
    pub fn run(self) -> Result<Status> {
        let loaded = self.packs.load()?;
        let content = loaded.runtime.content();
        let textures;
        let mut groups: Vec<(_, Vec<&Id>)> = vec![
            ("entities", content.entity_ids().collect()),
            ("geometries", content.geometry_ids().collect()),
            ("clips", content.clip_ids().collect()),
            ("blocks", content.blocks().ids().collect()),
            ("rigs", content.stature().rig_ids().collect()),
            ("frames", content.stature().frame_ids().collect()),
        ];
        groups.iter_mut().for_each(|(_, ids)| ids.sort());
        if let Some(subject) = self.subject.named(&loaded)? {
            let NamedSubject::Model { kind, .. } = subject else {
                anyhow::bail!("only entities and geometries have a list")
            };
            textures = content.textures_for(&kind);
            let clips = content.clips_for(&kind).into_iter().map(|clip| &clip.id);
            groups = vec![("textures", textures.iter().collect()), ("clips", clips.collect())];
        }
        let text = if self.json {
            output::json(&serde_json::Value::from_iter(groups.iter().map(|(name, ids)| (*name, json!(ids)))))?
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

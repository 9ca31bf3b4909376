//! Joins the folders of one mod into one pack.
//!
//! A repository keeps a mod's assets in several: written and generated, or common and for each mod loader.

use super::listing::Candidate;
use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

/// Replaces the candidates that share a mod's name with one, which has the place of the one that is most worked in.
pub(super) fn join(candidates: &mut Vec<Candidate>) {
    let mods = candidates.iter().filter(|candidate| candidate.is_mod);
    let mut groups: BTreeMap<_, Vec<usize>> = mods.map(|own| (own.name.clone(), Vec::new())).collect();
    for (index, candidate) in candidates.iter().enumerate() {
        // The repository itself is a pack of the mod's name when it keeps its projects in `models/`.
        let has_no_id = || candidate.listing.as_ref().is_ok_and(|listing| !listing.has_own_manifest());
        if let Some(group) = groups.get_mut(&candidate.name).filter(|_| has_no_id()) {
            group.push(index);
        }
    }
    let mut is_joined = vec![false; candidates.len()];
    for group in groups.into_values().filter(|group| group.len() > 1) {
        let size = |index: &&usize| candidates[**index].listing.as_ref().map_or(0, |listing| listing.count_handmade());
        let main = *group.iter().max_by_key(size).expect("a group has members");
        let parts = group.iter().map(|&index| &candidates[index]).filter_map(|part| {
            let roots = candidates[main].root.as_deref().zip(part.root.as_deref());
            Some((roots.map_or(String::new(), |(from, to)| route(from, to)), &**part.listing.as_ref().ok()?))
        });
        let (listing, quiet) = (parts.collect(), group.iter().all(|&index| candidates[index].quiet));
        (candidates[main].listing, candidates[main].quiet) = (Ok(Arc::new(listing)), quiet);
        group.into_iter().for_each(|index| is_joined[index] = index != main);
    }
    let mut is_joined = is_joined.into_iter();
    candidates.retain(|_| is_joined.next() == Some(false));
}

/// What goes before a path in `to` so that it leads there from `from`, such as `../../generated/`.
fn route(from: &Path, to: &Path) -> String {
    let shared = from.iter().zip(to).take_while(|(a, b)| a == b).count();
    let down = to.iter().skip(shared).map(|step| format!("{}/", step.to_string_lossy()));
    from.iter().skip(shared).map(|_| "../".into()).chain(down).collect()
}

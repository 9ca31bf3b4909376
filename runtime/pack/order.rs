//! Which packs load, and in what order.

use super::manifest::Requirement;
use super::{Pack, STANDARD};
use crate::diagnostic::Diagnostic;
use crate::id::did_you_mean;
use std::collections::{BTreeMap, BinaryHeap, VecDeque};
use std::sync::Arc;

/// The indices of the packs that can load, lowest rank first. Packs keep the order that they were given in, except
/// that a dependency moves down to just below the first pack that needs it.
pub(crate) fn arrange(packs: &[Arc<Pack>], out: &mut Vec<Diagnostic>) -> Vec<usize> {
    let mut set = Set { packs, by_id: BTreeMap::new(), live: vec![true; packs.len()], out };
    set.drop_duplicates();
    set.drop_cycles();
    set.drop_unmet();
    set.drop_conflicts();
    set.drop_unmet();
    set.sorted()
}

struct Set<'a> {
    packs: &'a [Arc<Pack>],
    /// Skipped packs stay here, so that their dependents can say what happened.
    by_id: BTreeMap<&'a str, usize>,
    live: Vec<bool>,
    out: &'a mut Vec<Diagnostic>,
}

impl<'a> Set<'a> {
    fn id(&self, pack: usize) -> &'a str {
        &self.packs[pack].manifest.id
    }

    fn find(&self, requirement: &Requirement) -> Option<usize> {
        self.by_id.get(&*requirement.id).copied().filter(|&pack| self.live[pack])
    }

    fn live_packs(&self) -> Vec<usize> {
        (0..self.packs.len()).filter(|&pack| self.live[pack]).collect()
    }

    fn skip(&mut self, pack: usize, problems: impl IntoIterator<Item = Diagnostic>) {
        for problem in problems {
            self.live[pack] = false;
            self.out.push(problem);
        }
    }

    fn drop_duplicates(&mut self) {
        for pack in 0..self.packs.len() {
            let id = self.id(pack);
            let first = *self.by_id.entry(id).or_insert(pack);
            if first != pack {
                let [first, second] = [first, pack].map(|pack| &self.packs[pack].location);
                let error = Diagnostic::error(format!("two packs have the id `{id}`: {first} and {second}"));
                self.skip(pack, [error.in_pack(id).with_help("the second is skipped; remove one, or change its id")]);
            }
        }
    }

    /// For each pack, the live packs in its `depends`.
    fn needs(&self) -> Vec<Vec<usize>> {
        let needs = |pack: &Arc<Pack>| pack.manifest.depends.iter().filter_map(|needed| self.find(needed)).collect();
        self.packs.iter().map(needs).collect()
    }

    fn drop_cycles(&mut self) {
        let (needs, mut cyclic) = (self.needs(), Vec::new());
        for pack in self.live_packs() {
            let cycle = self.packs[pack].manifest.depends.iter().find_map(|needed| {
                let names: Vec<_> = route(&needs, self.find(needed)?, pack)?.into_iter().map(|p| self.id(p)).collect();
                let message =
                    format!("packs depend on each other in a cycle: {} -> {}", self.id(pack), names.join(" -> "));
                Some(Diagnostic::error(message).at(&needed.span).with_help("move what they share into a third pack"))
            });
            cyclic.push((pack, cycle));
        }
        cyclic.into_iter().for_each(|(pack, cycle)| self.skip(pack, cycle));
    }

    fn drop_unmet(&mut self) {
        loop {
            let before = self.out.len();
            for pack in self.live_packs() {
                let manifest = &self.packs[pack].manifest;
                let present = manifest.optional.iter().filter(|wanted| self.find(wanted).is_some());
                let unmet: Vec<_> =
                    manifest.depends.iter().chain(present).filter_map(|r| self.unmet(pack, r)).collect();
                self.skip(pack, unmet);
            }
            if self.out.len() == before {
                return;
            }
        }
    }

    fn unmet(&self, pack: usize, needed: &Requirement) -> Option<Diagnostic> {
        let wanted = format!("`{}` needs `{}` {}", self.id(pack), needed.id, needed.versions);
        let error = match self.by_id.get(&*needed.id).map(|&found| (found, &self.packs[found].manifest.version)) {
            None => Diagnostic::error(format!("{wanted}, which is not loaded"))
                .or_help(did_you_mean(&needed.id, self.by_id.keys().copied()))
                .with_help("load that pack too; on the command line, `--with PATH` adds a dependency"),
            Some((_, version)) if !needed.accepts(version) => {
                Diagnostic::error(format!("{wanted}, but found version {version}"))
            }
            Some((found, _)) if !self.live[found] => Diagnostic::error(format!("{wanted}, which was skipped")),
            Some(_) => return None,
        };
        Some(error.at(&needed.span))
    }

    /// From the top down, so that of two packs that refuse each other the earlier one stays.
    fn drop_conflicts(&mut self) {
        for pack in self.live_packs().into_iter().rev() {
            let conflict = |refused: &Requirement| {
                let other = &self.packs[self.find(refused).filter(|&other| other != pack)?].manifest;
                let (id, versions, found) = (self.id(pack), &refused.versions, &other.version);
                let message = format!("`{id}` conflicts with `{}` {versions}, and version {found} is loaded", other.id);
                refused.accepts(found).then(|| Diagnostic::error(message).at(&refused.span))
            };
            let conflicts: Vec<_> = self.packs[pack].manifest.conflicts.iter().filter_map(conflict).collect();
            self.skip(pack, conflicts);
        }
    }

    fn sorted(&self) -> Vec<usize> {
        let (live, mut needs) = (self.live_packs(), self.needs());
        for &pack in &live {
            for wanted in self.packs[pack].manifest.optional.iter().filter_map(|wanted| self.find(wanted)) {
                // Two packs may each be glad of the other. One of them has to go first.
                if route(&needs, wanted, pack).is_none() {
                    needs[pack].push(wanted);
                }
            }
        }
        let mut dependents = vec![0; self.packs.len()];
        live.iter().flat_map(|&pack| &needs[pack]).for_each(|&needed| dependents[needed] += 1);
        let rank = |pack: usize| (self.id(pack) != STANDARD, pack);
        let mut free: BinaryHeap<_> = live.iter().filter(|&&pack| dependents[pack] == 0).map(|&p| rank(p)).collect();
        let mut order = Vec::new();
        while let Some((_, highest)) = free.pop() {
            order.push(highest);
            for &needed in &needs[highest] {
                dependents[needed] -= 1;
                if dependents[needed] == 0 {
                    free.push(rank(needed));
                }
            }
        }
        order.reverse();
        order
    }
}

/// The shortest chain of needs from one pack to another, with both its ends.
fn route(needs: &[Vec<usize>], from: usize, to: usize) -> Option<Vec<usize>> {
    let (mut reached_by, mut queue) = (BTreeMap::from([(from, None)]), VecDeque::from([from]));
    while let Some(pack) = queue.pop_front() {
        if pack == to {
            let mut route: Vec<_> = std::iter::successors(Some(to), |pack| reached_by[pack]).collect();
            route.reverse();
            return Some(route);
        }
        for &next in &needs[pack] {
            reached_by.entry(next).or_insert_with(|| {
                queue.push_back(next);
                Some(pack)
            });
        }
    }
    None
}

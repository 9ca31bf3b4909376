//! Gives each entity the first of its type's goals that holds, and runs that goal's `tick`.

use super::Scope;
use crate::defs::GoalDef;
use crate::id::Id;
use crate::script::Batch;

impl Scope<'_> {
    /// It goes a goal at a time, not an entity at a time, so that each callback runs as one batch.
    pub(super) fn pursue_goals(&mut self, goals: &[GoalDef], ids: &[u64]) {
        if goals.is_empty() {
            return;
        }
        let [mut undecided, mut chosen] = std::mem::take(&mut self.state.choosing);
        undecided.extend_from_slice(ids);
        for goal in goals {
            match goal.when {
                Some(when) => self.run_ticks(when, Batch { ids: &undecided, state: None }, Some(&mut chosen)),
                None => chosen.extend_from_slice(&undecided),
            }
            let mut taken = chosen.iter().peekable();
            undecided.retain(|id| taken.next_if_eq(&id).is_none());
            chosen.iter().for_each(|&id| self.set_goal(id, Some(&goal.name)));
            self.state.is_in_goal = true;
            goal.tick.iter().for_each(|tick| self.run_ticks(*tick, Batch { ids: &chosen, state: None }, None));
            self.state.is_in_goal = false;
            chosen.clear();
        }
        undecided.drain(..).for_each(|id| self.set_goal(id, None));
        self.state.choosing = [undecided, chosen];
    }

    pub(super) fn end_lost_goals(&mut self) {
        if std::mem::take(&mut self.state.may_have_lost_goals) {
            let has_none = |id: &u64| self.behaviour_of(*id).is_some_and(|behaviour| behaviour.goals.is_empty());
            let lost = Vec::from_iter(self.state.ledger.goals.keys().copied().filter(has_none));
            lost.into_iter().for_each(|id| self.set_goal(id, None));
        }
    }

    fn set_goal(&mut self, id: u64, name: Option<&Id>) {
        let ledger = &mut self.state.ledger;
        let Some(feet) = self.host.entity(id).map(|entity| entity.position).filter(|_| ledger.goals.get(&id) != name)
        else {
            return;
        };
        match name {
            Some(name) => ledger.goals.insert(id, name.clone()),
            None => ledger.goals.remove(&id),
        };
        // It would go on chasing for a goal that has ended.
        if ledger.routes.by_entity.get(&id).is_some_and(|route| route.is_for_goal) {
            ledger.routes.by_entity.remove(&id);
            _ = self.host.move_to(id, feet);
        }
    }
}

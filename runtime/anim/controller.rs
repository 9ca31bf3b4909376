//! An animation controller as its file describes it.

use super::Cue;
use crate::diagnostic::Span;
use crate::id::Id;
use crate::molang::Expression;

#[derive(Debug)]
pub(crate) struct Controller {
    pub id: Id,
    pub span: Span,
    /// An index into `states`, which is never empty.
    pub initial: usize,
    pub states: Vec<State>,
}

#[derive(Debug, Default)]
pub(crate) struct State {
    pub name: String,
    pub plays: Vec<Playing>,
    /// Each state that it may go to, and when. The first that holds is taken.
    pub transitions: Vec<(usize, Expression)>,
    pub on_entry: Actions,
    pub on_exit: Actions,
    /// Sets the state's `variables`, each frame.
    pub each_frame: Vec<Expression>,
    pub fade: Fade,
}

/// A clip or controller to play, by the entity's short name for it.
#[derive(Clone, Debug)]
pub(crate) struct Playing {
    /// In lower case.
    pub name: String,
    pub weight: Option<Expression>,
    pub span: Span,
}

#[derive(Debug, Default)]
pub(crate) struct Actions {
    pub scripts: Vec<Expression>,
    pub cues: Vec<Cue>,
}

/// How a state gives way once it is left.
#[derive(Clone, Debug, Default)]
pub(crate) struct Fade {
    /// Seconds since it was left, and its weight then, in time order. Empty for a cut.
    pub curve: Vec<(f32, f32)>,
    /// Whether each angle goes the short way round.
    pub shortest_path: bool,
}

impl Fade {
    /// The weight of what is being left. `None` once the fade is over.
    pub fn weight(&self, seconds: f32) -> Option<f32> {
        let next = self.curve.partition_point(|point| point.0 <= seconds);
        let (to_time, to) = *self.curve.get(next)?;
        let (from_time, from) = next.checked_sub(1).map_or((0.0, 1.0), |previous| self.curve[previous]);
        Some(from + (to - from) * (seconds - from_time) / (to_time - from_time))
    }
}

//! All that one kind of entity plays, as a tree whose every node has its own [`Clock`] in each entity's row.

use super::{Actions, Channel, Clip, ClipCode, Controller, Cue, Fade, Playing, Scalar, State};
use crate::diagnostic::Diagnostic;
use crate::id::Id;
use crate::molang::{AnimInput, Code, Compiler};
use bytemuck::{Pod, Zeroable};
use foldhash::HashMap;
use std::hash::BuildHasher;
use std::ops::Range;
use std::sync::Arc;

const MAX_DEPTH: usize = 16;
/// Controllers that play controllers multiply, and every entity pays for each node.
const MAX_PIECES: usize = 16_384;

/// What one entity remembers about one node. All zero is a node that has not started.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Clock {
    /// Seconds: a clip's time, a state's age, or how long a controller has been fading.
    pub(super) time: f32,
    /// The delay that a clip has left, or a state's share of what is fading out.
    pub(super) amount: f32,
    /// A controller's state, and the one that it left last.
    pub(super) current: u16,
    pub(super) left: u16,
    pub(super) flags: u32,
}

impl Clock {
    pub(super) const STARTED: u32 = 1;
    /// A clip that has played through once, or a state whose clips all have.
    pub(super) const FINISHED: u32 = 2;
    pub(super) const ANY_FINISHED: u32 = 4;
    /// A clip that is past its start delay.
    pub(super) const PLAYING: u32 = 8;
    pub(super) const FADING: u32 = 16;

    #[inline]
    pub(super) fn has(&self, flag: u32) -> bool {
        self.flags & flag != 0
    }
}

#[derive(Clone, Copy)]
pub(crate) enum Playable<'a> {
    Clip(&'a Arc<Clip>),
    Controller(&'a Controller),
}

#[derive(Debug, Default)]
pub(crate) struct Graph {
    pub(super) roots: Vec<GraphNode>,
    pub(super) clips: Vec<TimedClip>,
    /// For each clock, a hash of the names that lead to its node.
    labels: Vec<u64>,
    /// For each controller's clock, the clocks of its states.
    states_of: HashMap<usize, Vec<usize>>,
}

#[derive(Debug)]
pub(super) struct GraphNode {
    pub weight: Option<Code>,
    pub clock: usize,
    pub kind: NodeKind,
}

#[derive(Debug)]
pub(super) enum NodeKind {
    /// An index into [`Graph::clips`].
    Clip(usize),
    Controller(Box<Chart>),
}

/// One use of a controller.
#[derive(Debug)]
pub(super) struct Chart {
    pub id: Id,
    pub initial: usize,
    pub states: Vec<StateNode>,
}

#[derive(Debug)]
pub(super) struct StateNode {
    /// Its own clock, then those of all below it.
    pub clocks: Range<usize>,
    pub plays: Vec<GraphNode>,
    pub transitions: Vec<(usize, Code)>,
    pub on_entry: (Vec<Code>, Vec<Cue>),
    pub on_exit: (Vec<Code>, Vec<Cue>),
    pub each_frame: Vec<Code>,
    pub fade: Fade,
}

/// A clip, with the code that moves its time on.
#[derive(Debug)]
pub(super) struct TimedClip {
    pub code: ClipCode,
    pub time_update: Option<Code>,
    /// Whether `time_update` gives the time from the entity alone, as a walk cycle's does.
    pub follows_entity: bool,
    pub start_delay: Option<Code>,
    pub loop_delay: Option<Code>,
    /// One for each cue.
    pub cue_scripts: Vec<Option<Code>>,
    /// Channel values that set variables. Posing cannot keep what they set, so advancing runs them too.
    pub assignments: Vec<Code>,
    /// Whether it can be posed with no clock at all.
    pub is_passive: bool,
}

impl TimedClip {
    fn new(clip: &Arc<Clip>, compiler: &mut Compiler) -> Self {
        let code = ClipCode::new(clip, compiler);
        let [time_update, start_delay, loop_delay] = [&clip.time_update, &clip.start_delay, &clip.loop_delay]
            .map(|expression| Some(compiler.add(expression.as_ref()?)));
        let follows_entity = time_update.is_some_and(|update| {
            !(update.reads(AnimInput::AnimTime)
                || update.reads(AnimInput::DeltaTime)
                || update.assigns()
                || update.is_random())
        });
        let channels = || clip.bones.iter().flat_map(|bone| bone.channels.iter().flatten());
        let fixed =
            channels().filter_map(|channel| if let Channel::Fixed(scalars) = channel { Some(scalars) } else { None });
        let mut used: Vec<_> =
            fixed.flatten().filter_map(|scalar| if let Scalar::Molang(i) = scalar { Some(*i) } else { None }).collect();
        used.dedup();
        let assignments: Vec<_> =
            used.iter().map(|&index| code.values[index as usize]).filter(|code| code.assigns()).collect();
        let codes = || code.values.iter().chain(&code.blend_weight);
        let is_timeless =
            clip.length == 0.0 && time_update.is_none() && !codes().any(|code| code.reads(AnimInput::AnimTime));
        let is_passive = (follows_entity || is_timeless)
            && start_delay.or(loop_delay).is_none()
            && clip.cues.is_empty()
            && assignments.is_empty()
            && !codes().any(|code| code.reads(AnimInput::DeltaTime));
        let cue_scripts = clip.cues.iter().map(|cue| Some(compiler.add(cue.script.as_ref()?))).collect();
        Self { code, time_update, follows_entity, start_delay, loop_delay, cue_scripts, assignments, is_passive }
    }
}

/// Finds what a [`Playing`] names, or says why there is nothing.
pub(crate) type Resolve<'r, 'a> = dyn FnMut(&Playing, &mut Vec<Diagnostic>) -> Option<Playable<'a>> + 'r;

struct GraphBuilder<'b, 'a> {
    graph: Graph,
    compiler: &'b mut Compiler,
    resolve: &'b mut Resolve<'b, 'a>,
    clip_indices: HashMap<Id, usize>,
    /// The controllers that lead to the node being built.
    open: Vec<&'a Id>,
    pieces: usize,
}

impl Graph {
    /// `roots` come with what they play when that is already known. Warnings go to the compiler's.
    pub fn new<'b, 'a>(
        roots: &[(Playing, Option<Playable<'a>>)],
        resolve: &'b mut Resolve<'b, 'a>,
        compiler: &'b mut Compiler,
    ) -> Self {
        let mut builder = GraphBuilder {
            graph: Self::default(),
            compiler,
            resolve,
            clip_indices: HashMap::default(),
            open: Vec::new(),
            pieces: 0,
        };
        builder.graph.roots = roots.iter().filter_map(|(play, playable)| builder.node(play, *playable, 0)).collect();
        builder.graph
    }

    /// The length of an entity's row of clocks.
    pub fn clock_count(&self) -> usize {
        self.labels.len()
    }

    pub fn clips(&self) -> impl Iterator<Item = &ClipCode> {
        self.clips.iter().map(|clip| &clip.code)
    }

    /// Whether posing needs no clocks, so that there is nothing to advance.
    pub fn is_passive(&self) -> bool {
        let sets_nothing = |node: &GraphNode| {
            !node.weight.is_some_and(|weight| weight.assigns() || weight.reads(AnimInput::DeltaTime))
        };
        self.roots
            .iter()
            .all(|node| sets_nothing(node) && matches!(node.kind, NodeKind::Clip(clip) if self.clips[clip].is_passive))
    }

    /// A function that fills a new row from a row of the graph `old`, matching nodes and states by name.
    pub fn carry_over(&self, old: &Self) -> impl Fn(&[Clock], &mut [Clock]) {
        let old_clocks: HashMap<u64, usize> = old.labels.iter().copied().zip(0..).collect();
        let sources: Vec<_> = self.labels.iter().map(|label| old_clocks.get(label).copied()).collect();
        move |from, to| {
            for (index, (clock, source)) in to.iter_mut().zip(&sources).enumerate() {
                let Some(source) = *source else { continue };
                *clock = from[source];
                let (Some(states), Some(old_states)) = (self.states_of.get(&index), old.states_of.get(&source)) else {
                    continue;
                };
                let find =
                    |state: u16| states.iter().position(|&own| sources[own] == Some(old_states[usize::from(state)]));
                *clock = match (find(clock.current), find(clock.left)) {
                    (Some(current), Some(left)) => Clock { current: current as u16, left: left as u16, ..*clock },
                    (Some(current), None) => {
                        Clock { current: current as u16, flags: clock.flags & Clock::STARTED, ..Clock::default() }
                    }
                    (None, _) => Clock::default(),
                };
            }
        }
    }
}

impl<'a> GraphBuilder<'_, 'a> {
    fn clock(&mut self, above: u64, name: (&str, &str)) -> (usize, u64) {
        let label = foldhash::quality::FixedState::default().hash_one((above, name));
        self.graph.labels.push(label);
        (self.graph.labels.len() - 1, label)
    }

    fn refuse(&mut self, play: &Playing, reason: &str) -> Option<GraphNode> {
        self.compiler
            .warnings
            .push(Diagnostic::warning(format!("`{}` is not played: {reason}", play.name)).at(&play.span));
        None
    }

    fn node(&mut self, play: &Playing, known: Option<Playable<'a>>, above: u64) -> Option<GraphNode> {
        if self.pieces > MAX_PIECES {
            return None;
        }
        let playable = known.or_else(|| (self.resolve)(play, &mut self.compiler.warnings));
        let size = |state: &State| {
            let actions = [&state.on_entry, &state.on_exit].map(|actions| actions.cues.len() + actions.scripts.len());
            1 + state.transitions.len() + state.each_frame.len() + state.fade.curve.len() + actions[0] + actions[1]
        };
        self.pieces +=
            1 + if let Some(Playable::Controller(own)) = playable { own.states.iter().map(size).sum() } else { 0 };
        if self.pieces > MAX_PIECES {
            let limit = format!("the limit of {MAX_PIECES} clips, states and transitions");
            return self.refuse(play, &format!("its entity is past {limit}, so all that follows is left out too"));
        }
        let (clock, kind) = match playable? {
            Playable::Clip(clip) => {
                let index = *self.clip_indices.entry(clip.id.clone()).or_insert_with(|| {
                    self.graph.clips.push(TimedClip::new(clip, self.compiler));
                    self.graph.clips.len() - 1
                });
                (self.clock(above, ("clip", &play.name)).0, NodeKind::Clip(index))
            }
            Playable::Controller(own) if self.open.contains(&&own.id) => {
                return self.refuse(play, "it is played from inside itself");
            }
            Playable::Controller(_) if self.open.len() == MAX_DEPTH => {
                return self.refuse(play, &format!("it is nested past the limit of {MAX_DEPTH} controllers"));
            }
            Playable::Controller(controller) => {
                let (clock, label) = self.clock(above, ("controller", &play.name));
                self.open.push(&controller.id);
                let states: Vec<_> = controller.states.iter().map(|state| self.state(state, label)).collect();
                self.open.pop();
                self.graph.states_of.insert(clock, states.iter().map(|state| state.clocks.start).collect());
                (
                    clock,
                    NodeKind::Controller(Box::new(Chart {
                        id: controller.id.clone(),
                        initial: controller.initial,
                        states,
                    })),
                )
            }
        };
        Some(GraphNode { weight: play.weight.as_ref().map(|weight| self.compiler.add(weight)), clock, kind })
    }

    fn state(&mut self, state: &State, above: u64) -> StateNode {
        let (clock, label) = self.clock(above, ("state", &state.name));
        let plays = state.plays.iter().filter_map(|play| self.node(play, None, label)).collect();
        let compiler = &mut *self.compiler;
        let mut actions =
            |own: &Actions| (own.scripts.iter().map(|script| compiler.add(script)).collect(), own.cues.clone());
        StateNode {
            clocks: clock..self.graph.labels.len(),
            plays,
            on_entry: actions(&state.on_entry),
            on_exit: actions(&state.on_exit),
            transitions: state.transitions.iter().map(|(to, when)| (*to, compiler.add(when))).collect(),
            each_frame: state.each_frame.iter().map(|script| compiler.add(script)).collect(),
            fade: state.fade.clone(),
        }
    }
}

impl Chart {
    /// The state that an entity is in.
    #[inline]
    pub fn current(&self, clock: &Clock) -> usize {
        if clock.has(Clock::STARTED) { usize::from(clock.current) } else { self.initial }
    }

    /// The fade that is under way, and the weight of all that it is leaving.
    #[inline]
    pub fn fading(&self, clock: &Clock) -> Option<(&Fade, f32)> {
        let fade = clock.has(Clock::FADING).then(|| &self.states[usize::from(clock.left)].fade)?;
        Some((fade, fade.weight(clock.time)?))
    }
}

impl StateNode {
    /// Answers the queries about this state.
    #[inline]
    pub fn enter_scope(&self, clocks: &[Clock], run: &mut crate::molang::Run) {
        let clock = &clocks[self.clocks.start];
        run.set(AnimInput::StateTime, clock.time);
        run.set(AnimInput::AnimTime, clock.time);
        run.set(AnimInput::AllAnimationsFinished, f32::from(clock.has(Clock::FINISHED)));
        run.set(AnimInput::AnyAnimationFinished, f32::from(clock.has(Clock::ANY_FINISHED)));
    }
}

//! A client entity with every name resolved and all its Molang compiled into one program.

use super::render::{PartRules, RenderPass, Resource};
use crate::anim::{Binding, Driven, Graph};
use crate::diagnostic::Span;
use crate::id::Id;
use crate::model::{Model, PartPose};
use crate::molang::{Code, Program};
use foldhash::HashMap;
use std::sync::{Arc, OnceLock};

pub(crate) struct ClientEntity {
    pub id: Id,
    /// The id of the pack that it belongs to.
    pub pack: Arc<str>,
    /// False for an attachable, and for an entity with no geometry.
    pub listed: bool,
    /// Whether each entity has variables or clocks. One without is posed from what its host says alone.
    pub has_state: bool,
    pub program: Program,
    pub initialize: Vec<Code>,
    pub pre_animation: Vec<Code>,
    /// `scale`, then `scaleX`, `scaleY` and `scaleZ`.
    pub scale: [Option<Code>; 4],
    pub graph: Graph,
    /// The default geometry first.
    pub figures: Vec<Figure>,
    /// The default texture first.
    pub textures: Vec<TexturePath>,
    pub passes: Vec<RenderPass>,
    /// What each of the program's texts names.
    pub resources: Vec<Resource>,
    /// The ids of its sounds and of its particles, by short name.
    pub sounds: HashMap<String, Arc<str>>,
    pub particles: HashMap<String, Arc<str>>,
}

pub(crate) struct TexturePath {
    /// Under `textures/`, with no extension.
    pub path: String,
    pub span: Span,
}

/// One of an entity's geometries.
pub(crate) struct Figure {
    pub model: Arc<Model>,
    /// Made on first use, since an entity may list hundreds of geometries and show one.
    bound: OnceLock<FigureBindings>,
}

pub(super) struct FigureBindings {
    /// One for each of the graph's clips.
    pub bindings: Vec<Binding>,
    pub driven: Vec<(usize, usize)>,
    /// One for each render pass.
    pub rules: Vec<PartRules>,
}

impl Figure {
    pub fn new(model: Arc<Model>) -> Self {
        Self { model, bound: OnceLock::new() }
    }
}

impl ClientEntity {
    /// The most that its `scale` counts for, either way.
    pub(super) const MAX_SCALE: f32 = 1e6;

    /// A measure of the time and memory that it takes, in Molang operations, once every geometry has been shown.
    pub fn size(&self) -> usize {
        /// A step is trying one short pattern on one part. Few geometries are ever shown, so steps are priced low.
        const STEPS_AN_OPERATION: usize = 16;
        /// For what is kept afterwards: a part in a pass, a clip, or one of its bones.
        const STEPS_AN_ENTRY: usize = 4;
        let patterns = self.passes.iter().flat_map(|pass| pass.materials.iter().chain(&pass.visibility));
        let for_part =
            STEPS_AN_ENTRY * self.passes.len() + patterns.map(|(text, _)| 1 + text.len() / 16).sum::<usize>();
        let bones = self.graph.clips().flat_map(|code| &code.clip.bones);
        let for_figure =
            STEPS_AN_ENTRY * (self.graph.clips().count() + bones.map(|bone| 1 + bone.name.len() / 64).sum::<usize>());
        let parts: usize = self.figures.iter().map(|figure| figure.model.parts.len()).sum();
        let steps = parts.saturating_mul(for_part).saturating_add(self.figures.len().max(1).saturating_mul(for_figure));
        self.program.size() + self.graph.clock_count() + steps / STEPS_AN_OPERATION
    }

    pub(super) fn bound(&self, figure: usize) -> &FigureBindings {
        let Figure { model, bound } = &self.figures[figure];
        bound.get_or_init(|| {
            let mut driven = Driven::new();
            let bindings = self.graph.clips().map(|clip| Binding::new(clip, model, &mut driven)).collect();
            if self.scale.iter().any(Option::is_some) {
                driven.extend((0..3).map(|axis| (model.root(), PartPose::SCALE + axis)));
            }
            let rules = self.passes.iter().map(|pass| PartRules::new(pass, model)).collect();
            FigureBindings { bindings, driven: driven.into_iter().collect(), rules }
        })
    }

    /// Each part and field of its pose that posing this geometry may change.
    pub fn driven(&self, figure: usize) -> &[(usize, usize)] {
        &self.bound(figure).driven
    }
}

//! `check --motion`: a warning for each mob whose feet slide or sink, or whose parts pop or pass through each other.

use crate::harness::{Motion, Worst, measure_motion};
use crate::{Diagnostic, EntityState, EntityType, Runtime};

/// A type with this tag is meant to slide, as a snail is.
const GLIDES: &str = "glides";
/// The share of its own speed at which a mob's feet, on average, no longer seem to hold the ground.
const MAX_SLIDE: f32 = 0.9;
/// In blocks, radians a frame, and blocks.
const MAX_SINK: f32 = 1.0 / 16.0;
const MAX_POP: f32 = 0.75;
const MAX_OVERLAP: f32 = 2.0 / 16.0;

/// One way in which a motion can look wrong.
struct Fault {
    /// The worst among all of a type's motions, when that is bad enough to show.
    find: for<'a> fn(&'a [Motion], &EntityType) -> Option<&'a Worst>,
    describe: fn(&Worst) -> String,
    help: &'static str,
}

const FAULTS: [Fault; 4] = [
    Fault {
        find: |motions, kind| {
            // A mob need not walk well in a state in which it sits.
            let slides =
                motions.iter().filter(|motion| motion.speed > 0.0).all(|walk| walk.mean_slide > MAX_SLIDE * walk.speed);
            let walks = kind.gravity() > 0.0 && !kind.tags().iter().any(|tag| tag == GLIDES);
            worst(motions.iter().filter(|motion| motion.speed > 0.0 && slides && walks).map(|walk| &walk.slide), 0.0)
        },
        describe: |worst| format!("slides over the ground, at up to {:.2} blocks a tick", worst.value),
        help: "a foot should move back as fast as the mob goes, and lift on its way forward; give the tag `glides` to a mob \
               that is meant to slide",
    },
    Fault {
        find: |motions, kind| {
            worst(motions.iter().map(|motion| &motion.sink), MAX_SINK).filter(|_| kind.gravity() > 0.0)
        },
        describe: |worst| format!("sinks {:.2} blocks into the ground", worst.value),
        help: "the ground is at y = 24 in a model's pixels",
    },
    Fault {
        find: |motions, _| worst(motions.iter().map(|motion| &motion.pop), MAX_POP),
        describe: |worst| format!("pops by {:.2} radians between two frames", worst.value),
        help: "look for a `%` that wraps, or a branch whose sides do not meet",
    },
    Fault {
        find: |motions, _| worst(motions.iter().map(|motion| &motion.overlap), MAX_OVERLAP),
        describe: |worst| format!("passes {:.2} blocks into `{}`", worst.value, worst.parts[1]),
        help: "swing it less, or move the two apart",
    },
];

fn worst<'a>(measures: impl Iterator<Item = &'a Worst>, allowed: f32) -> Option<&'a Worst> {
    measures
        .filter(|measure| measure.value > allowed)
        .reduce(|first, next| if next.value > first.value { next } else { first })
}

/// Walks each of the user's types, and stands it still, in each of its states.
pub fn check(runtime: &mut Runtime) {
    let (content, mut fork, mut next_id) = (runtime.content().clone(), runtime.fork(), 0);
    let kinds = content.entity_ids().filter_map(|id| content.entity_type(id));
    for kind in kinds.filter(|kind| kind.is_listed() && !content.is_dependency(kind.pack())) {
        let states: Vec<_> = kind.states().map(Some).chain(kind.states().next().is_none().then_some(None)).collect();
        let paces = if kind.speed() > 0.0 { &[1.0, 0.0][..] } else { &[0.0] };
        let walk = |(name, r)| {
            next_id += 1;
            let mut state = content.spawn(next_id, kind.id())?;
            state.limb_amount = r;
            state.set_state(name, 0);
            measure_motion(&mut fork, state, || false)
        };
        let motions: Vec<_> =
            states.iter().flat_map(|name| paces.iter().map(|r| (*name, *r))).filter_map(walk).collect();
        let found = FAULTS.iter().filter_map(|fault| Some(warning(fault, (fault.find)(&motions, kind)?, kind)));
        found.for_each(|warning| runtime.report(warning));
    }
    fork.callback_diagnostics().iter().for_each(|problem| runtime.report(problem.clone()));
}

fn warning(fault: &Fault, worst: &Worst, kind: &EntityType) -> Diagnostic {
    let part = if worst.parts[0].is_empty() { "the root".into() } else { format!("`{}`", worst.parts[0]) };
    let inputs = worst.state.as_ref().map(inputs).unwrap_or_default();
    let span = kind.model().and_then(|model| {
        let part = model.find(&worst.parts[0]).and_then(|part| model.def.parts.get(part)?.span.as_ref());
        part.or(model.def.span.as_ref())
    });
    let message = format!("{part} of `{}` {}, with {inputs}", kind.id(), (fault.describe)(worst));
    Diagnostic::warning(message).in_pack(kind.pack()).at(span).with_help(fault.help)
}

/// As `--set` and `entity:pose` name them.
fn inputs(state: &EntityState) -> String {
    let named = state.state().map(|name| format!(" state={name} stateTicks={}", state.state_ticks()));
    format!("r={} time={:.2} bob={:.2}{}", state.limb_amount, state.limb_swing, state.age, named.unwrap_or_default())
}

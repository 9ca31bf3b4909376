//! Folds each entity type's `Entities.define` and `Entities.extend` calls into one definition.

use super::version::Version;
use crate::defs::{EntityDef, EntityOptions};
use crate::diagnostic::{Diagnostic, Span};
use crate::id::{Id, did_you_mean};
use crate::script::line_that_sets;

/// The calls for one id, lowest rank first, each with the index of its pack.
#[derive(Default)]
pub(super) struct Definitions<'a> {
    defined: Vec<(usize, &'a EntityOptions)>,
    extended: Vec<(usize, &'a EntityOptions)>,
}

/// The line of one option of a call.
pub(super) fn line_of(call: Option<&Span>, option: &str) -> Option<Span> {
    call.map(|call| line_that_sets(call, option).unwrap_or_else(|| call.clone()))
}

impl<'a> Definitions<'a> {
    pub fn add(&mut self, pack: usize, options: &'a EntityOptions, versions: &[Version], out: &mut Vec<Diagnostic>) {
        if options.extends {
            return self.extended.push((pack, options));
        }
        let id = &options.id;
        let warning = self.winner().map(|(earlier, _)| match &versions[earlier].files.pack.manifest.id {
            _ if earlier == pack => {
                Diagnostic::warning(format!("this replaces an earlier definition of `{id}` in the same pack"))
            }
            owner => Diagnostic::warning(format!("this replaces the whole definition that `{owner}` gives `{id}`"))
                .with_help("`Entities.extend` changes it and keeps the rest"),
        });
        out.extend(warning.map(|warning| warning.at(&options.span)));
        self.defined.push((pack, options));
    }

    /// The `Entities.define` that holds.
    pub fn winner(&self) -> Option<(usize, &'a EntityOptions)> {
        self.defined.last().copied()
    }

    /// `look` is the index of the pack that gives the type its look.
    pub fn fold(&self, mut def: EntityDef, look: usize, versions: &[Version], out: &mut Vec<Diagnostic>) -> EntityDef {
        let id_of = |pack: usize| &versions[pack].files.pack.manifest.id;
        let owners = || self.defined.iter().map(|(pack, _)| *pack).chain([look]);
        let mut applied = Vec::from_iter(self.winner());
        for &(pack, options) in &self.extended {
            if owners().any(|owner| versions[pack].scripts.environment().packs.contains_key(id_of(owner))) {
                applied.push((pack, options));
            } else {
                let error = Diagnostic::error(format!(
                    "cannot extend `{}`: `{}` does not depend on its pack",
                    def.id,
                    id_of(pack)
                ));
                let owner = id_of(owners().next().unwrap_or(look));
                out.push(error.at(&options.span).with_help(format!("add \"{owner}\" to `depends` in pack.json")));
            }
        }
        applied.iter().for_each(|(pack, options)| def.apply(options, *pack));
        out.extend(mend_first_state(&mut def, applied.iter().map(|(_, options)| *options)));
        for (_, options) in applied {
            let named =
                options.behaviour.states.iter().filter_map(|state| Some((&state.name, &state.ends.as_ref()?.1)));
            for (name, next) in named {
                let line = || line_of(line_of(options.span.as_ref(), name).as_ref(), "next");
                if def.behaviour.state(next).is_none() {
                    let error = Diagnostic::error(format!("`{}` has no state `{next}` to follow `{name}`", def.id));
                    out.push(error.at(&line()).or_help(did_you_mean(next, def.behaviour.state_names())));
                } else if next == name {
                    let warning = Diagnostic::warning(format!(
                        "the state `{name}` follows itself, so it never ends or starts again"
                    ));
                    out.push(warning.at(&line()).with_help("to repeat something, go through a second state"));
                }
            }
        }
        def
    }

    /// Errors for the extensions of a type that does not exist. One of an optional pack that is absent is none.
    pub fn report_orphans(&self, known: &[&Id], versions: &[Version], out: &mut Vec<Diagnostic>) {
        for (pack, EntityOptions { id, span, .. }) in &self.extended {
            let Version { files, scripts, .. } = &versions[*pack];
            let is_optional = files.pack.manifest.optional.iter().any(|wanted| *wanted.id == *id.namespace());
            if !is_optional || scripts.environment().packs.contains_key(id.namespace()) {
                let error = Diagnostic::error(format!("cannot extend `{id}`: there is no such entity type"));
                out.push(error.at(span).or_help(did_you_mean(id, known.iter().map(|id| id.as_str()))));
            }
        }
    }
}

/// Leaves a type with a first state that exists, or with no states. Gives the error when it was not so.
fn mend_first_state<'a>(
    def: &mut EntityDef,
    applied: impl DoubleEndedIterator<Item = &'a EntityOptions>,
) -> Option<Diagnostic> {
    let (id, behaviour, mut latest_first) = (&def.id, &mut def.behaviour, applied.rev());
    let error = match &behaviour.first_state {
        Some(first) if behaviour.state(first).is_some() => return None,
        Some(first) => {
            let call = latest_first.find(|options| options.behaviour.first_state.is_some())?;
            let error = Diagnostic::error(format!("`{id}` has no state `{first}` to start in"));
            error.at(&line_of(call.span.as_ref(), "state")).or_help(did_you_mean(first, behaviour.state_names()))
        }
        None => {
            let call = latest_first.find(|options| !options.behaviour.states.is_empty())?;
            let error = Diagnostic::error(format!("`{id}` has `states`, and no `state` to start in"));
            let help = format!("add `state = \"{}\"`", behaviour.states[0].name);
            error.at(&line_of(call.span.as_ref(), "states")).with_help(help)
        }
    };
    behaviour.first_state = behaviour.states.first().map(|state| state.name.clone());
    Some(error)
}

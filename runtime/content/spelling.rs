//! Warns of the names of states, events, settings, types and blocks that look like slips of the pen.
//!
//! A script may make a name up as it runs, and a host may emit anything. So a name that nothing matches is only warned
//! of when one that does match is very like it.

use super::Content;
use super::definitions::line_of;
use super::version::Version;
use crate::diagnostic::{Diagnostic, Span};
use crate::id::{Id, did_you_mean};
use crate::pack::STANDARD;
use crate::script::{Mention, Mentioned};
use std::collections::{BTreeMap, BTreeSet};

/// Each name, and how often it is written.
type Tally<'a> = BTreeMap<&'a str, usize>;

fn tally<'a>(names: impl Iterator<Item = &'a str>) -> Tally<'a> {
    let mut tally = Tally::new();
    names.for_each(|name| *tally.entry(name).or_default() += 1);
    tally
}

/// `phase1` and `phase2` are two names, and no slip.
fn suggest<'a>(name: &str, known: impl Iterator<Item = &'a str>) -> Option<String> {
    let letters = |name: &'_ str| name.bytes().filter(|byte| !byte.is_ascii_digit()).collect::<Vec<_>>();
    let own = letters(name);
    did_you_mean(name, known.filter(|other| letters(other) != own))
}

pub(super) fn check(versions: &[Version], content: &Content, out: &mut Vec<Diagnostic>) {
    let packs = versions.iter().filter(|version| &*version.files.pack.manifest.id != STANDARD);
    let of_pack = |version| mentions_of(version, content);
    let mentions: Vec<_> = packs.flat_map(of_pack).collect();
    let mentioned =
        |what| mentions.iter().filter(move |(_, mention)| mention.0 == what).map(|(pack, mention)| (*pack, &mention.1));
    let mut warn = |message: String, span: Option<&Span>, help: Option<String>| {
        out.extend(help.map(|help| Diagnostic::warning(message).at(span).with_help(help)));
    };

    let states: BTreeSet<_> = content.types.iter().flat_map(|kind| kind.def.behaviour.state_names()).collect();
    for (_, span) in mentioned(Mentioned::State).filter(|(_, span)| !states.contains(span.text())) {
        warn(
            format!("no entity type has a state `{}`", span.text()),
            Some(span),
            suggest(span.text(), states.iter().copied()),
        );
    }
    for (pack, span) in mentioned(Mentioned::Setting) {
        let (id, settings) = (Id::qualified(span.text(), pack), &content.assets.settings);
        if !settings.contains_key(&id) {
            warn(format!("there is no setting `{id}`"), Some(span), suggest(&id, settings.keys().map(Id::as_str)));
        }
    }

    let handlers: Vec<_> = versions.iter().flat_map(handlers_of).filter(|(name, _)| name.contains(':')).collect();
    let heard = tally(handlers.iter().map(|(name, _)| *name));
    let emitted = tally(mentioned(Mentioned::Event).map(|(_, span)| span.text()));
    // Of two spellings, the one that is written more often is taken to be right. Two packs may each have their own.
    let rival = |name: &str, own: &Tally, others: &Tally| {
        let (namespace, _) = name.split_once(':').filter(|_| !others.contains_key(name))?;
        let count = own.get(name).copied().unwrap_or(1);
        let slack = usize::from(!content.has_pack(namespace));
        let is_rival = |(other, times): &(&&str, &usize)| {
            let theirs = other.split(':').next().unwrap_or_default();
            **times + own.get(**other).unwrap_or(&0) >= count && strsim::osa_distance(namespace, theirs) <= slack
        };
        suggest(name, others.iter().filter(is_rival).map(|(other, _)| *other))
    };
    for (_, span) in mentioned(Mentioned::Event) {
        warn(format!("nothing handles the event `{}`", span.text()), Some(span), rival(span.text(), &emitted, &heard));
    }
    for (_, span) in mentioned(Mentioned::Timer) {
        warn(
            format!("nothing sets a timer `{}`", span.text()),
            Some(span),
            rival(span.text(), &Tally::new(), &emitted),
        );
    }
    for (name, call) in handlers.iter().filter(|(name, _)| !name.starts_with("host:")) {
        if let Some(help) = rival(name, &heard, &emitted) {
            let line = call.filter(|call| call.text().contains(name)).cloned().or_else(|| line_of(*call, name));
            warn(format!("nothing emits the event `{name}`"), line.as_ref(), Some(help));
        }
    }
    check_filters(versions, content, out);
    check_options(versions, content, out);
}

/// The seats of each type, and the blocks that it spawns on.
fn check_options(versions: &[Version], content: &Content, out: &mut Vec<Diagnostic>) {
    for options in versions.iter().flat_map(|version| &version.scripts.registrations().entities) {
        let (id, model) = (&options.id, content.entity_type(&options.id).and_then(|kind| kind.model()));
        for (seat, model) in options.seats.iter().flatten().filter_map(|seat| Some((seat, model?))) {
            if !model.has_place(seat) {
                let message = format!("`{id}` has no locator or part `{seat}`, so that seat is on top of its box");
                out.push(
                    Diagnostic::warning(message)
                        .at(&line_of(options.span.as_ref(), "seats"))
                        .or_help(model.suggest_place(seat)),
                );
            }
        }
        let is_misspelt = |block: &&Id| content.blocks().get(block).is_none() && content.has_pack(block.namespace());
        for block in options.spawning.iter().flat_map(|spawning| &spawning.on).filter(is_misspelt) {
            let warning = Diagnostic::warning(format!("there is no block `{block}` for `{id}` to spawn on"));
            out.push(warning.at(&line_of(options.span.as_ref(), "spawning")).or_help(content.blocks().suggest(block)));
        }
    }
}

fn mentions_of<'a>(version: &'a Version, content: &'a Content) -> impl Iterator<Item = (&'a str, &'a Mention)> {
    version.files.lua.mentions(content.limits()).map(|mention| (&*version.files.pack.manifest.id, mention))
}

/// The name of each event that a pack handles, and the call that says so.
fn handlers_of(version: &Version) -> impl Iterator<Item = (&str, Option<&Span>)> {
    let registered = version.scripts.registrations();
    let of_types = registered.entities.iter().flat_map(|own| own.behaviour.all_handlers().map(|on| (on, &own.span)));
    let tables = of_types.chain(
        registered
            .block_handlers
            .iter()
            .chain(registered.items.iter().map(|(item, _)| item))
            .map(|own| (&own.on, &own.span)),
    );
    let in_tables = tables.flat_map(|(on, span)| on.0.iter().map(|(name, _)| (name.as_str(), span.as_ref())));
    in_tables.chain(registered.listeners.iter().map(|listener| (listener.event.as_str(), listener.span.as_ref())))
}

/// A filter may name something of a pack that is absent, but not what a loaded pack lacks.
fn check_filters(versions: &[Version], content: &Content, out: &mut Vec<Diagnostic>) {
    for listener in versions.iter().flat_map(|version| &version.scripts.registrations().listeners) {
        let mut warn = |what: &str, id: &Id, help: Option<String>| {
            if content.has_pack(id.namespace()) {
                let message = format!("there is no {what} `{id}`, so this handler never runs");
                out.push(Diagnostic::warning(message).at(&listener.span).or_help(help));
            }
        };
        if let Some(kind) = listener.filter.kind.as_ref().filter(|kind| content.entity_type(kind).is_none()) {
            warn("entity type", kind, content.suggest_entity(kind));
        }
        if let Some(block) = listener.filter.block.as_ref().filter(|block| content.blocks().get(block).is_none()) {
            warn("block", block, content.blocks().suggest(block));
        }
        if let Some(item) = listener
            .filter
            .item
            .as_ref()
            .filter(|item| content.item_kind(item).is_none() && content.blocks().get(item).is_none())
        {
            warn("item", item, did_you_mean(item, content.item_ids().map(Id::as_str)));
        }
    }
}

//! What a callback may ask of its entity and do to its model.

use super::conditions::{ALWAYS, NEVER};
use super::memory::{MAX_ANIM_KEYS, Read};
use super::ports::{Argument, Facet, Input, Kind, Source};
use super::tracer::{Place, Step, Tracer};
use super::value::{Atom, Builtin, Cases, NIL, Symbol};
use crate::expr::{Binary, NodeId, Unary};
use crate::host::{Access, EntityState, Field};
use crate::model::FIELD_NAMES;
use crate::script::api::entity::channel_of;
use crate::script::pose::clips;
use crate::script::pose::plan::AnimatedModel;
use mlua::{Table, Value};

/// Each is a column, and a place in the cache for every entity.
const MAX_DATA_PATHS: usize = 256;

impl<'a> Tracer<'a> {
    pub(super) fn input(&mut self, input: Input) -> NodeId {
        let (is_uniform, next) = (input.is_uniform(), self.inputs.len());
        let index = *self.inputs.entry(input).or_insert(next);
        if is_uniform { self.logic.graph.uniform(index) } else { self.logic.graph.input(index) }
    }

    /// A value of any type. `table` is what it is when it is one.
    pub(super) fn any_value(&mut self, source: Source, table: Option<Atom>) -> Symbol {
        let kind = self.input(Input::Value(source.clone(), Facet::Kind));
        let content = self.input(Input::Value(source, Facet::Content));
        let logic = &mut self.logic;
        // A tree of tests, so that the conditions are seen to exclude each other, and the usual questions take one test.
        let is_false = logic.compare_with(Binary::LessOrEqual, kind, Kind::False.as_number());
        let mut is = |wanted: Kind| logic.compare_with(Binary::Equal, kind, wanted.as_number());
        let falses = [(is(Kind::Nil), Atom::Nil), (ALWAYS, Atom::Flag(false))];
        let mut trues = vec![(is(Kind::Number), Atom::Number(content)), (is(Kind::Text), Atom::SomeText(content))];
        trues.extend(table.map(|table| (is(Kind::Table), table)));
        trues.push((ALWAYS, Atom::Flag(true)));
        let mut cases = Cases::new();
        for (mut left, tests) in [(is_false, &falses[..]), (logic.conditions.not(is_false), &trues)] {
            for &(test, atom) in tests {
                cases.push((logic.conditions.and(test, left), atom));
                left = logic.conditions.choose(test, NEVER, left);
            }
        }
        Symbol::of_cases(cases)
    }

    fn flag_field(&mut self, field: Field) -> Symbol {
        let node = self.input(Input::Field(field));
        let is_set = self.logic.conditions.test(&self.logic.graph, node);
        self.logic.flag(is_set)
    }

    pub(super) fn entity_field(&mut self, key: Atom) -> Step<Symbol> {
        let name = self.name(key);
        if name == b"channel" {
            return Ok(Atom::Builtin(Builtin::Channel).into());
        }
        let Some((name, field)) = Field::in_lua().find(|(known, _)| known.as_bytes() == name) else {
            return self.fail();
        };
        Ok(match (field, field.access()) {
            (Field::Data, _) => Atom::Data(0).into(),
            (Field::Anim, _) => Atom::Anim.into(),
            (_, Access::Number(..) | Access::Wide(_)) => Atom::Number(self.input(Input::Field(field))).into(),
            (_, Access::Flag(..)) => self.flag_field(field),
            (_, Access::Text(..) | Access::OfType(_)) => self.any_value(Source::Field(field), None),
            _ => return self.refuse(format!("it reads `entity.{name}`, which only the host can give")),
        })
    }

    /// The model that is being posed, if this is its table.
    pub(super) fn as_model(&self, atom: Atom) -> Step<Option<&'a AnimatedModel>> {
        let (Atom::Table(object), Some(animated)) = (atom, self.job.program.animated()) else { return Ok(None) };
        Ok((animated.record.raw_get::<Value>("instance")? == self.objects[object]).then_some(animated))
    }

    /// The fields of a model that are set anew for each entity.
    pub(super) fn model_field(&mut self, table: Atom, key: Atom) -> Step<Option<Symbol>> {
        let field = match self.name(key) {
            b"young" => Field::Young,
            b"riding" => Field::Riding,
            b"attackTime" => Field::AttackTime,
            _ => return Ok(None),
        };
        Ok(self.as_model(table)?.map(|_| match field {
            Field::AttackTime => Atom::Number(self.input(Input::Argument(Argument::AttackTime))).into(),
            _ => self.flag_field(field),
        }))
    }

    pub(super) fn data_entry(&mut self, table: usize, key: Atom) -> Step<Symbol> {
        let Some(key) = self.key_of_atom(key) else { return Ok(NIL) };
        let keys = [&self.data_paths[table][..], &[key]].concat();
        let index = self.data_paths.iter().position(|known| *known == keys).unwrap_or_else(|| {
            self.data_paths.push(keys.clone());
            self.data_paths.len() - 1
        });
        if index > MAX_DATA_PATHS {
            return self.refuse(format!("it reads more than {MAX_DATA_PATHS} values from `entity.data`"));
        }
        Ok(self.any_value(Source::Data(keys), Some(Atom::Data(index))))
    }

    pub(super) fn data_length(&mut self, table: usize) -> Step<Symbol> {
        let length = self.input(Input::Value(Source::Data(self.data_paths[table].clone()), Facet::Length));
        let is_known = self.logic.compare(Binary::Equal, length, length);
        self.require(is_known).map(|()| Atom::Number(length).into())
    }

    pub(super) fn kept_anim(&mut self, key: usize) -> Symbol {
        let advances = self.job.program.animated().is_some_and(|animated| animated.advance.is_some());
        if advances { self.any_value(Source::Anim(key), None) } else { NIL }
    }

    pub(super) fn anim_place(&mut self, key: Atom) -> Step<Place> {
        let Some(key) = self.key_of_atom(key) else { return self.fail() };
        match self.job.memory.anim_key(key) {
            Some(index) => Ok(Place::Anim(index)),
            None => self.refuse(format!("it uses more than {MAX_ANIM_KEYS} keys of `entity.anim`")),
        }
    }

    pub(super) fn set_anim(&mut self, key: Atom, value: &Symbol) -> Step<()> {
        let is_plain = |atom: Atom| matches!(atom.type_name(), Some("nil" | "boolean" | "number" | "string"));
        let is_kept = self.logic.is(value, |atom| is_plain(atom) || matches!(atom, Atom::Data(_)));
        if !self.is_advancing {
            return self.refuse("it writes to `entity.anim` outside `advance`");
        } else if self.logic.conditions.choose(is_kept, NEVER, self.path.when) != NEVER {
            return self.refuse("it keeps a table or a function in `entity.anim`");
        }
        let is_plain = self.logic.is(value, is_plain);
        self.require(is_plain)?;
        self.anim_place(key).map(|place| self.store(place, value.clone()))
    }

    pub(super) fn rest_pose(&mut self, part: usize, field: usize) -> Step<Symbol> {
        let rest = self.parts[&part].rest.raw_get(FIELD_NAMES[field])?;
        self.atom(&rest).map(Symbol::One)
    }

    fn pose_field(&self, key: Atom) -> Option<usize> {
        FIELD_NAMES.iter().position(|name| name.as_bytes() == self.name(key))
    }

    pub(super) fn part_entry(&mut self, part: usize, key: Atom) -> Step<Symbol> {
        if let Some(field) = self.pose_field(key) {
            return self.load(Place::Pose(part, field));
        }
        let own = self.read(Read::Entry, part, key)?;
        if own != NIL {
            return Ok(own);
        }
        // Nothing writes to these once the model is baked.
        let value = self.parts[&part].values.raw_get::<Value>(self.in_lua(key)?)?;
        if value.is_nil() { self.fail() } else { self.atom(&value).map(Symbol::One) }
    }

    fn set_pose(&mut self, part: usize, field: usize, value: Symbol) -> Step<()> {
        if self.is_advancing {
            return self.refuse("it poses a part in `advance`");
        }
        self.store(Place::Pose(part, field), value);
        Ok(())
    }

    /// As in the Lua loop, a field holds whatever it is given, and only its last value must be a number.
    pub(super) fn set_part_entry(&mut self, part: usize, key: Atom, value: &Symbol) -> Step<()> {
        let Some(field) = self.pose_field(key) else { return self.fail() };
        self.set_pose(part, field, value.clone())
    }

    /// The model that a method is called on, and the cases of the name that it is given.
    fn method_of_model(&mut self, model: &Symbol, name: &Symbol) -> Step<(&'a AnimatedModel, Cases)> {
        let animated = if let [(_, model)] = self.possible(model)[..] { self.as_model(model)? } else { None };
        let Some(animated) = animated else { return self.refuse("it calls a method of another model") };
        Ok((animated, self.settle(name)?))
    }

    fn part_at(&mut self, animated: &AnimatedModel, index: usize) -> Step<Atom> {
        let part = if index == animated.model.root() {
            animated.record.raw_get::<Table>("root")?.raw_get("part")?
        } else {
            animated.record.raw_get::<Table>("parts")?.raw_get(index + 1)?
        };
        self.atom(&part)
    }

    pub(super) fn find_part(&mut self, model: &Symbol, path: &Symbol) -> Step<Symbol> {
        let (animated, paths) = self.method_of_model(model, path)?;
        self.map(paths, |tracer, path| {
            let name = str::from_utf8(tracer.name(path)).ok().filter(|_| matches!(path, Atom::Text(_)));
            let Some(index) = name.and_then(|name| animated.model.find(name)) else { return tracer.fail() };
            tracer.part_at(animated, index).map(Symbol::One)
        })
    }

    /// A call whose arguments are whether it plays, the seconds, the weight, and each field that the clip drives.
    pub(super) fn apply_clip(&mut self, [model, id, seconds, weight]: &[Symbol; 4]) -> Step<Symbol> {
        /// Each is a call for every entity, where other steps are shared by a whole packet.
        const STEPS_A_CLIP: usize = 256;
        self.job.memory.uses_assets = true;
        let (animated, ids) = self.method_of_model(model, id)?;
        self.map(ids, |tracer, id| {
            let name = str::from_utf8(tracer.name(id)).unwrap_or_default();
            let Some((handle, driven)) = clips::find(tracer.job.lua, &animated.model, name, tracer.job.assets) else {
                return tracer.fail();
            };
            tracer.spend(STEPS_A_CLIP + driven.len())?;
            let (is_nil, one) = (tracer.logic.is(weight, |atom| atom == Atom::Nil), tracer.logic.number(1.0));
            let weight = tracer.logic.either(is_nil, &one.into(), weight);
            let (seconds, weight) = (tracer.number(seconds)?, tracer.number(&weight)?);
            for number in [seconds, weight] {
                let narrowed = tracer.logic.graph.unary(Unary::Narrow, number);
                let is_finite = tracer.logic.graph.is_finite(narrowed);
                let is_finite = tracer.logic.conditions.test(&tracer.logic.graph, is_finite);
                tracer.require(is_finite)?;
            }
            let is_idle = tracer.logic.compare_with(Binary::Equal, weight, 0.0);
            let plays = tracer.logic.conditions.choose(is_idle, NEVER, tracer.path.when);
            let (plays, graph) = (tracer.logic.node(plays), &mut tracer.logic.graph);
            let is_running = graph.unary(Unary::Not, tracer.failed);
            let (mut arguments, mut fields) =
                (vec![graph.binary(Binary::And, plays, is_running), seconds, weight], vec![]);
            for (index, field) in driven {
                let Atom::Part(part) = tracer.part_at(animated, index)? else { return tracer.fail() };
                let before = tracer.load(Place::Pose(part, field))?;
                arguments.push(tracer.number(&before)?);
                fields.push((part, field));
            }
            for (after, (part, field)) in
                tracer.logic.graph.call(handle, &arguments, fields.len()).into_iter().zip(fields)
            {
                tracer.set_pose(part, field, Atom::Number(after).into())?;
            }
            Ok(model.clone())
        })
    }

    pub(super) fn channel(&mut self, id: &Symbol) -> Step<Symbol> {
        self.job.memory.uses_assets = true;
        let ids = self.settle(id)?;
        self.map(ids, |tracer, id| {
            let (Atom::Text(number), Some(name)) = (id, tracer.in_lua(id)?) else { return tracer.fail() };
            match channel_of(tracer.job.lua, &EntityState::new(0, ""), tracer.job.assets, &name) {
                Ok(_) => Ok(Atom::Number(tracer.input(Input::Channel(number))).into()),
                Err(_) => tracer.fail(),
            }
        })
    }
}

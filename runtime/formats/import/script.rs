//! Molang inside JSON strings, with each fault placed in the file.

use super::reader::{Reader, field};
use crate::anim::{Cue, EventKind};
use crate::diagnostic::{Diagnostic, Span};
use crate::json::{Json, JsonKind};
use crate::molang::{Dialect, Expression, Slip};

/// Where the byte `offset` of a JSON string's value is in the file, given the string's span.
fn offset_in_file(string: &Span, offset: usize) -> usize {
    let raw = string.text();
    let (mut at, mut decoded) = (1, 0);
    while decoded < offset && at + 1 < raw.len() {
        let escaped = raw.get(at..at + 6).and_then(|escape| u32::from_str_radix(escape.strip_prefix("\\u")?, 16).ok());
        let (written, meant) = match escaped {
            // Each half of a surrogate pair stands for two of the character's four bytes.
            Some(code) => (6, char::from_u32(code).map_or(2, char::len_utf8)),
            None if raw.as_bytes()[at] == b'\\' => (2, 1),
            None => (1, 1),
        };
        (at, decoded) = (at + written, decoded + meant);
    }
    string.bytes().start + at
}

/// A warning for a slip in the text of `strings`, joined by line breaks.
fn warning(slip: Slip, strings: &[Json], outcome: &str) -> Diagnostic {
    let (mut start, mut span) = (0, None);
    for string in strings {
        if start <= slip.at.start {
            let [from, to] = [slip.at.start, slip.at.end].map(|at| offset_in_file(&string.span, at - start));
            span = Some(Span::new(&string.span.file, from..to.max(from + 1)));
        }
        start += string.as_str().map_or(0, str::len) + 1;
    }
    Diagnostic::warning(format!("Molang: {}{outcome}", slip.message)).at(&span).or_help(slip.help)
}

impl Reader<'_> {
    pub fn dialect(&self) -> Dialect {
        Dialect { engine: self.engine, geckolib: self.is_geckolib, ..Dialect::default() }
    }

    /// For a place whose strings the game put in lower case in files older than `format`. No stated format is the newest.
    pub fn dialect_lowering_before(&self, format: [u32; 3]) -> Dialect {
        Dialect { lower_case_strings: self.format != [0; 3] && self.format < format, ..self.dialect() }
    }

    fn parse(&mut self, strings: &[Json], dialect: Dialect) -> Result<Expression, Diagnostic> {
        let source = strings.iter().map(|string| string.as_str().unwrap_or_default()).collect::<Vec<_>>().join("\n");
        let mut doubts = Vec::new();
        let mut expression = Expression::parse_with(&source, dialect, &self.constants, &mut doubts)
            .map_err(|slip| warning(slip, strings, "; it gives 0"))?;
        // Placing a doubt reads the whole text, so repeats go first.
        let mut seen = foldhash::HashSet::default();
        for doubt in doubts {
            if !self.has_said_enough() && seen.insert(doubt.message.clone()) {
                self.report_once(warning(doubt, strings, ""));
            }
        }
        expression.span = strings.first().map(|string| string.span.clone());
        Ok(expression)
    }

    /// A number, a flag or Molang. Shipped packs have slips, so one that does not parse is a warning and gives 0.
    pub fn molang_in(&mut self, json: &Json, dialect: Dialect) -> Expression {
        let parsed = match (&json.kind, json.as_f32()) {
            (_, Some(number)) => Ok(Expression::number(number)),
            (JsonKind::Bool(flag), _) => Ok(Expression::number(f32::from(*flag))),
            (JsonKind::String(_), _) => self.parse(std::slice::from_ref(json), dialect),
            _ => Err(json.error("expected a number or a Molang string")),
        };
        parsed.unwrap_or_else(|problem| {
            self.report(problem);
            Expression::number(0.0)
        })
    }

    pub fn molang(&mut self, json: &Json) -> Expression {
        self.molang_in(json, self.dialect())
    }

    /// The Molang under `key`. A blank string counts as absent.
    pub fn molang_at(&mut self, json: &Json, key: &str) -> Option<Expression> {
        let value = field(json, key).filter(|value| !value.as_str().is_some_and(|text| text.trim().is_empty()))?;
        Some(self.molang(value))
    }

    /// A list of statements, as one expression when possible, since a `{ }` block may span entries.
    pub fn script(&mut self, entries: &[Json], dialect: Dialect) -> Vec<Expression> {
        let is_whole =
            |entry: &Json| entry.as_str().is_none_or(|text| text.matches('{').count() == text.matches('}').count());
        if entries.len() > 1 && entries.iter().all(|entry| entry.as_str().is_some()) {
            match self.parse(entries, Dialect { strict: true, ..dialect }) {
                Ok(joined) => return vec![joined],
                Err(_) if entries.iter().all(is_whole) => {}
                Err(problem) => {
                    self.report(problem);
                    return Vec::new();
                }
            }
        }
        entries.iter().map(|entry| self.molang_in(entry, dialect)).collect()
    }

    /// A timeline entry. Besides Molang, these hold commands, entity events and GeckoLib's free-form instructions.
    pub fn instruction(&mut self, json: &Json, time: f32) -> Option<Cue> {
        let Some(text) = json.as_str().map(str::trim) else {
            self.report(json.error("a timeline entry must be a string"));
            return None;
        };
        let script = (!is_command(text) && text.contains('=')).then(|| self.molang(json));
        (!text.is_empty()).then(|| Cue { time, kind: EventKind::Timeline, name: text.into(), locator: None, script })
    }

    /// An entry of `sound_effects` or `particle_effects`.
    pub fn listed_effect(&mut self, json: &Json, kind: EventKind, time: f32) -> Option<Cue> {
        if json.as_str().is_none() && field(json, "effect").is_none() {
            self.report(json.warning("this entry has no `effect`, so it is left out"));
        }
        self.effect(json, kind, time)
    }

    /// The same, or a project's keyframe, which is empty until its author has chosen an effect.
    pub fn effect(&mut self, json: &Json, kind: EventKind, time: f32) -> Option<Cue> {
        let name = json.as_str().or_else(|| self.text(json, "effect")).filter(|name| !name.is_empty())?;
        let locator = self.text(json, "locator").filter(|locator| !locator.is_empty()).map(Into::into);
        // A `pre_effect_script` sets the particle emitter's own variables, not the entity's.
        // A Blockbench project calls it `script`.
        if let Some(script) =
            field(json, "pre_effect_script").or(field(json, "script")).filter(|script| script.as_str() != Some(""))
        {
            self.unsupported(&script.span, "`pre_effect_script`", "the event is sent without it");
        }
        Some(Cue { time, kind, name: name.into(), locator, script: None })
    }
}

pub(super) fn is_command(text: &str) -> bool {
    text.trim_start().starts_with(['/', '@'])
}

//! Takes typed values out of JSON. A value that does not fit is an error, and reading goes on to find the others.

use crate::diagnostic::{Diagnostic, Span};
use crate::id::{Id, did_you_mean};
use crate::json::{Json, JsonKind, Member};
use crate::limits::Limits;
use crate::molang::Constants;
use foldhash::HashSet;

/// Past this many, more of one file's errors help nobody. The same goes for its warnings.
const MAX_DIAGNOSTICS: usize = 100;

pub(super) struct Reader<'a> {
    pub limits: &'a Limits,
    /// `<namespace>:<stem>`.
    pub alias: Id,
    /// The pack's `min_engine_version`.
    pub engine: Option<[u32; 3]>,
    /// The file's `format_version`, or zeros.
    pub format: [u32; 3],
    /// Whether GeckoLib's rules hold where they differ from the game's.
    pub is_geckolib: bool,
    /// The words that stand for numbers in this file's Molang.
    pub constants: Constants,
    pub diagnostics: Vec<Diagnostic>,
    errors: usize,
    /// Those of them that leave the rest of the file of use.
    mild_errors: usize,
    warnings: usize,
    said: HashSet<String>,
}

/// A member that is there and is not null.
pub(super) fn field<'j>(json: &'j Json, key: &str) -> Option<&'j Json> {
    json.get(key).filter(|value| !matches!(value.kind, JsonKind::Null))
}

/// The items of a list, or a single value as a list of one.
pub(super) fn one_or_many(json: &Json) -> &[Json] {
    if json.is_array() { json.items() } else { std::slice::from_ref(json) }
}

/// The same for the value under `key`.
pub(super) fn entries<'j>(json: &'j Json, key: &str) -> &'j [Json] {
    field(json, key).map_or(&[], one_or_many)
}

/// Editors write some numbers in quotes.
pub(super) fn as_number(json: &Json) -> Option<f32> {
    json.as_f32().or_else(|| json.as_str()?.trim().parse().ok().filter(|number: &f32| number.is_finite()))
}

fn as_flag(json: &Json) -> Option<bool> {
    json.as_bool().or_else(|| json.as_str()?.parse().ok()).or_else(|| json.as_f32().map(|number| number != 0.0))
}

pub(super) fn as_numbers<const N: usize>(json: &Json) -> Option<[f32; N]> {
    let items: &[Json; N] = json.items().try_into().ok()?;
    let numbers = items.each_ref().map(as_number);
    numbers.iter().all(Option::is_some).then(|| numbers.map(Option::unwrap_or_default))
}

impl<'a> Reader<'a> {
    pub fn new(alias: Id, engine: Option<[u32; 3]>, limits: &'a Limits) -> Self {
        let (format, constants, diagnostics, errors, warnings, said) = Default::default();
        Self {
            limits,
            alias,
            engine,
            format,
            is_geckolib: false,
            constants,
            diagnostics,
            errors,
            mild_errors: 0,
            warnings,
            said,
        }
    }

    pub fn failed(&self) -> bool {
        self.errors > self.mild_errors
    }

    /// Whether further warnings are left out, so that they need not be worded.
    pub fn has_said_enough(&self) -> bool {
        self.warnings > MAX_DIAGNOSTICS
    }

    pub fn report(&mut self, diagnostic: Diagnostic) {
        let is_error = diagnostic.is_error();
        let (count, what) = if is_error { (&mut self.errors, "errors") } else { (&mut self.warnings, "warnings") };
        *count += 1;
        if *count <= MAX_DIAGNOSTICS {
            self.diagnostics.push(diagnostic);
        } else if *count == MAX_DIAGNOSTICS + 1 {
            let message = format!("this file has more than {MAX_DIAGNOSTICS} {what}, and the rest are not listed");
            let note = Diagnostic::error(message).at(diagnostic.span());
            self.diagnostics.push(if is_error { note } else { note.into_warning() });
        }
    }

    /// Reports an error after which the file still loads.
    pub fn report_and_go_on(&mut self, error: Diagnostic) {
        self.mild_errors += 1;
        self.report(error);
    }

    /// Reports it unless this file has already had the same message.
    pub fn report_once(&mut self, diagnostic: Diagnostic) {
        if self.said.insert(diagnostic.message().into()) {
            self.report(diagnostic);
        }
    }

    /// One warning a file for something that is read past. `instead` completes "..., so ".
    pub fn unsupported(&mut self, at: &Span, what: &str, instead: &str) {
        self.report_once(Diagnostic::warning(format!("{what} is not supported, so {instead}")).at(at));
    }

    pub fn known_keys(&mut self, json: &Json, known: &[&str]) {
        for Member { key, key_span, .. } in json.members().iter().filter(|member| !known.contains(&&*member.key)) {
            if !self.has_said_enough() {
                let warning = Diagnostic::warning(format!("unknown key `{key}` is ignored")).at(key_span);
                self.report_once(warning.or_help(did_you_mean(key, known.iter().copied())));
            }
        }
    }

    /// Whether it is an object. `what` names it in the error when it is not.
    pub fn object(&mut self, json: &Json, what: &str) -> bool {
        if !json.is_object() {
            self.report(json.error(format!("{what} must be an object, in `{{ }}`")));
        }
        json.is_object()
    }

    fn typed<'j, T>(
        &mut self,
        json: &'j Json,
        key: &str,
        wanted: &str,
        read: impl Fn(&'j Json) -> Option<T>,
    ) -> Option<T> {
        let value = field(json, key)?;
        let typed = read(value);
        if typed.is_none() {
            self.report(value.error(format!("`{key}` must be {wanted}")));
        }
        typed
    }

    pub fn number(&mut self, json: &Json, key: &str) -> Option<f32> {
        self.typed(json, key, "a number", as_number)
    }

    pub fn numbers<const N: usize, T: From<[f32; N]>>(&mut self, json: &Json, key: &str) -> Option<T> {
        let wanted = ["a list of 2 numbers", "a list of 3 numbers", "a list of 4 numbers"][N - 2];
        self.typed(json, key, wanted, as_numbers::<N>).map(T::from)
    }

    pub fn flag(&mut self, json: &Json, key: &str) -> Option<bool> {
        self.typed(json, key, "true or false", as_flag)
    }

    pub fn text<'j>(&mut self, json: &'j Json, key: &str) -> Option<&'j str> {
        self.typed(json, key, "a string", Json::as_str)
    }

    /// A string that `owner` cannot do without.
    pub fn required_text<'j>(&mut self, json: &'j Json, key: &str, owner: &str) -> Option<&'j str> {
        if field(json, key).is_none() {
            self.report(json.error(format!("{owner} needs `{key}`")));
        }
        self.text(json, key)
    }

    pub fn list<'j>(&mut self, json: &'j Json, key: &str) -> &'j [Json] {
        self.typed(json, key, "a list, in `[ ]`", |value| value.is_array().then(|| value.items())).unwrap_or_default()
    }

    /// The members of the object under `key`. Some tools write an empty one as `[]`.
    pub fn members<'j>(&mut self, json: &'j Json, key: &str) -> &'j [Member] {
        let read = |value: &'j Json| {
            (value.is_object() || value.is_array() && value.items().is_empty()).then(|| value.members())
        };
        self.typed(json, key, "an object, in `{ }`", read).unwrap_or_default()
    }

    /// The members of all the objects in the list under `key`, in order.
    pub fn pairs<'j>(&mut self, json: &'j Json, key: &str) -> Vec<&'j Member> {
        let what = format!("each of `{key}`");
        entries(json, key).iter().filter(|entry| self.object(entry, &what)).flat_map(Json::members).collect()
    }

    /// The object under `key`, which may have only the keys in `known`.
    pub fn record<'j>(&mut self, json: &'j Json, key: &str, known: &[&str]) -> Option<&'j Json> {
        let record = field(json, key).filter(|value| self.object(value, &format!("`{key}`")))?;
        self.known_keys(record, known);
        Some(record)
    }

    /// The members of a file's one section, with a warning when it has no such section.
    pub fn section<'j>(&mut self, json: &'j Json, key: &str) -> &'j [Member] {
        if json.get(key).is_none() {
            let near = json.members().iter().find_map(|member| did_you_mean(&member.key, [key]));
            self.report(json.warning(format!("this file has no `{key}`, so nothing is read from it")).or_help(near));
        }
        self.members(json, key)
    }
}

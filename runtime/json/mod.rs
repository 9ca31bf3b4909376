//! JSON as people write it, with comments and trailing commas, where every value knows its place in the file.

mod parse;
mod typed;

use crate::diagnostic::{Diagnostic, Span};

/// A JSON value and where it stands.
#[derive(Clone, Debug)]
pub(crate) struct Json {
    pub kind: JsonKind,
    /// A string's span includes its quotes.
    pub span: Span,
}

#[derive(Clone, Debug)]
pub(crate) enum JsonKind {
    Null,
    Bool(bool),
    /// Always finite.
    Number(f64),
    String(String),
    Array(Vec<Json>),
    /// In file order. Of duplicate keys, only the last is kept.
    Object(Vec<Member>),
}

#[derive(Clone, Debug)]
pub(crate) struct Member {
    pub key: String,
    pub key_span: Span,
    pub value: Json,
}

impl Json {
    /// The member `key` of an object.
    pub fn get(&self, key: &str) -> Option<&Json> {
        self.members().iter().find(|member| member.key == key).map(|member| &member.value)
    }

    /// An object's members. Empty for anything else.
    pub fn members(&self) -> &[Member] {
        if let JsonKind::Object(members) = &self.kind { members } else { &[] }
    }

    /// An array's items. Empty for anything else.
    pub fn items(&self) -> &[Json] {
        if let JsonKind::Array(items) = &self.kind { items } else { &[] }
    }

    pub fn is_object(&self) -> bool {
        matches!(self.kind, JsonKind::Object(_))
    }

    pub fn is_array(&self) -> bool {
        matches!(self.kind, JsonKind::Array(_))
    }

    pub fn as_str(&self) -> Option<&str> {
        if let JsonKind::String(text) = &self.kind { Some(text) } else { None }
    }

    pub fn as_bool(&self) -> Option<bool> {
        if let JsonKind::Bool(flag) = self.kind { Some(flag) } else { None }
    }

    /// `None` also for a number too large for 32 bits.
    pub fn as_f32(&self) -> Option<f32> {
        if let JsonKind::Number(number) = self.kind { Some(number as f32).filter(|n| n.is_finite()) } else { None }
    }

    /// Written as `"1.10"`, `"1.10.0-beta"`, `1.10` or `[1, 10, 0]`.
    pub fn as_version(&self) -> Option<[u32; 3]> {
        let parse = |text: &str| text.trim().parse().ok();
        let number = |at: usize| match self.as_str().or(self.as_f32().map(|_| self.span.text())) {
            Some(text) => parse(text.split(['.', '-']).nth(at)?),
            None => self
                .items()
                .get(at)
                .and_then(|item| item.as_f32().map(|number| number as u32).or_else(|| parse(item.as_str()?))),
        };
        Some([number(0)?, number(1).unwrap_or(0), number(2).unwrap_or(0)])
    }

    pub fn error(&self, message: impl AsRef<str>) -> Diagnostic {
        Diagnostic::error(message).at(&self.span)
    }

    pub fn warning(&self, message: impl AsRef<str>) -> Diagnostic {
        Diagnostic::warning(message).at(&self.span)
    }
}

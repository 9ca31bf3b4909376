//! Text to [`Json`].

use super::{Json, JsonKind, Member};
use crate::diagnostic::{Diagnostic, SourceFile, Span};
use crate::limits::{Limits, show_bytes};
use jsonc_parser::common::{Range, Ranged};
use jsonc_parser::{CollectOptions, ParseOptions, ast};
use std::sync::Arc;

const COMMENTS_AND_TRAILING_COMMAS: ParseOptions = ParseOptions {
    allow_comments: true,
    allow_trailing_commas: true,
    allow_loose_object_property_names: false,
    allow_missing_commas: false,
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

impl Json {
    /// Of a key that stands twice in one object, the later value holds. `out` gets a warning when the two differ.
    pub fn parse(file: &Arc<SourceFile>, limits: &Limits, out: &mut Vec<Diagnostic>) -> Result<Json, Diagnostic> {
        if file.text.len() > limits.json_bytes {
            let limit = show_bytes(limits.json_bytes as u64);
            return Err(Diagnostic::error(format!("this file is past the limit of {limit} for one JSON file"))
                .in_file(&file.pack, &file.path));
        }
        if let Some((at, fault)) = past_limits(&file.text, limits) {
            return Err(Diagnostic::error(format!("this JSON {fault}")).at(&Span::new(file, at..at + 1)));
        }
        match jsonc_parser::parse_to_ast(&file.text, &CollectOptions::default(), &COMMENTS_AND_TRAILING_COMMAS) {
            Ok(parsed) => match parsed.value {
                Some(value) => {
                    let mut lost = Vec::new();
                    convert(value, file, &mut lost).inspect(|_| out.extend(warn_of_lost(&lost)))
                }
                None => Err(Diagnostic::error("this file holds no JSON value").at(&Span::new(file, 0..0))),
            },
            Err(error) => {
                Err(Diagnostic::error(format!("invalid JSON: {}", error.kind())).at(&span_of(file, error.range())))
            }
        }
    }
}

fn span_of(file: &Arc<SourceFile>, range: Range) -> Span {
    Span::new(file, range.start..range.end)
}

/// Where the text first passes a limit, and which. The parser recurses, and takes 50 times the memory of a text such as
/// `[0,0,0]`, so this runs before it.
fn past_limits(text: &str, &Limits { json_depth, json_values, .. }: &Limits) -> Option<(usize, String)> {
    let (bytes, mut at, mut depth, mut values) = (text.as_bytes(), 0, 0usize, 0);
    let past = |from: usize, end: &str| text[from..].find(end).map(|found| from + found + end.len() - 1);
    while at < bytes.len() {
        // One of these stands before every value and key but the first.
        values += usize::from(matches!(bytes[at], b'[' | b'{' | b',' | b':'));
        match (bytes[at], bytes.get(at + 1)) {
            _ if values > json_values => {
                return Some((at, format!("is past the limit of {json_values} values in one file")));
            }
            (b'[' | b'{', _) if depth == json_depth => {
                return Some((at, format!("is nested past the limit of {json_depth} levels")));
            }
            (b'[' | b'{', _) => depth += 1,
            (b']' | b'}', _) => depth = depth.saturating_sub(1),
            (b'/', Some(b'/')) => at += text[at..].find(['\n', '\r'])?,
            (b'/', Some(b'*')) => at = past(at + 2, "*/")?,
            (b'"', _) => {
                at += 1;
                while *bytes.get(at)? != b'"' {
                    at += if bytes[at] == b'\\' { 2 } else { 1 };
                }
            }
            _ => {}
        }
        at += 1;
    }
    None
}

fn convert(value: ast::Value, file: &Arc<SourceFile>, lost: &mut Vec<Span>) -> Result<Json, Diagnostic> {
    let span = span_of(file, value.range());
    let kind = match value {
        ast::Value::NullKeyword(_) => JsonKind::Null,
        ast::Value::BooleanLit(flag) => JsonKind::Bool(flag.value),
        ast::Value::StringLit(text) => JsonKind::String(text.value.into_owned()),
        ast::Value::NumberLit(number) => match number.value.parse::<f64>() {
            Ok(number) if number.is_finite() => JsonKind::Number(number),
            _ => return Err(Diagnostic::error("this number is too large").at(&span)),
        },
        ast::Value::Array(array) => {
            JsonKind::Array(array.elements.into_iter().map(|item| convert(item, file, lost)).collect::<Result<_, _>>()?)
        }
        ast::Value::Object(object) => {
            let mut members = Vec::with_capacity(object.properties.len());
            for property in object.properties {
                let key_span = span_of(file, property.name.range());
                members.push(Member {
                    key: property.name.into_string(),
                    key_span,
                    value: convert(property.value, file, lost)?,
                });
            }
            JsonKind::Object(without_duplicates(members, lost))
        }
    };
    Ok(Json { kind, span })
}

/// One for a whole file, which may have thousands.
fn warn_of_lost(keys: &[Span]) -> Option<Diagnostic> {
    let first = keys.iter().min_by_key(|key| key.bytes().start)?;
    let more = if keys.len() > 1 { format!(" (and {} more like it)", keys.len() - 1) } else { String::new() };
    Some(
        Diagnostic::warning(format!("the key {} is given again later, so this value is left out{more}", first.text()))
            .at(first),
    )
}

/// `lost` gets the place of each key whose value was not repeated.
fn without_duplicates(members: Vec<Member>, lost: &mut Vec<Span>) -> Vec<Member> {
    let last: foldhash::HashMap<&str, usize> = members.iter().enumerate().map(|(i, m)| (m.key.as_str(), i)).collect();
    if last.len() == members.len() {
        return members;
    }
    let differs = |member: &&Member| {
        let (own, last) = (&member.value.span, &members[last[&*member.key]].value.span);
        own.bytes() != last.bytes() && own.text() != last.text()
    };
    lost.extend(members.iter().filter(differs).map(|member| member.key_span.clone()));
    let kept: foldhash::HashSet<usize> = last.into_values().collect();
    (0..).zip(members).filter(|(index, _)| kept.contains(index)).map(|(_, member)| member).collect()
}

//! Molang text to tokens.

use super::Slip;
use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Token<'a> {
    Number(f32),
    /// Without its quotes.
    Text(&'a str),
    /// With its dots, as written. A member that follows a call starts with one.
    Name(&'a str),
    Symbol(&'static str),
    End,
}

/// Longest first, so that `==` is not read as two `=`.
const SYMBOLS: [&str; 28] = [
    "&&", "||", "==", "!=", "<=", ">=", "??", "->", "+", "-", "*", "/", "<", ">", "!", "?", ":", "=", ";", ",", "(",
    ")", "{", "}", "[", "]", "%", "^",
];

/// The first token at or after the byte `from`.
pub(super) fn token_at(source: &str, from: usize) -> Result<(Token<'_>, Range<usize>), Slip> {
    let rest = source[from..].trim_start();
    let start = source.len() - rest.len();
    let found = |token, length| Ok((token, start..start + length));
    match rest.as_bytes() {
        [] => found(Token::End, 0),
        [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => {
            let length = number_length(rest);
            let suffix = usize::from(rest[length..].starts_with(['f', 'F']));
            match rest[..length].parse::<f32>() {
                Ok(number) if number.is_finite() => found(Token::Number(number), length + suffix),
                Ok(_) => Err(Slip::new("this number is too large", start..start + length)),
                Err(_) => Err(Slip::new("this is not a number", start..start + length)),
            }
        }
        [b'a'..=b'z' | b'A'..=b'Z' | b'_', ..] | [b'.', b'a'..=b'z' | b'A'..=b'Z', ..] => {
            let length = rest.bytes().take_while(|byte| byte.is_ascii_alphanumeric() || b"_.".contains(byte)).count();
            found(Token::Name(&rest[..length]), length)
        }
        [b'\'', ..] => match rest[1..].find('\'') {
            Some(length) => found(Token::Text(&rest[1..=length]), length + 2),
            None => Err(Slip::new("this string has no closing `'`", start..source.len())),
        },
        _ => match SYMBOLS.iter().find(|symbol| rest.starts_with(**symbol)) {
            Some(symbol) => found(Token::Symbol(symbol), symbol.len()),
            None => Err(stray(rest.chars().next().unwrap_or_default(), start)),
        },
    }
}

fn number_length(text: &str) -> usize {
    let mantissa = text.bytes().take_while(|byte| byte.is_ascii_digit() || *byte == b'.').count();
    let Some(exponent) = text[mantissa..].strip_prefix(['e', 'E']) else { return mantissa };
    let digits = exponent.strip_prefix(['+', '-']).unwrap_or(exponent);
    match digits.bytes().take_while(u8::is_ascii_digit).count() {
        0 => mantissa,
        count => text.len() - digits.len() + count,
    }
}

pub(super) fn stray(character: char, at: usize) -> Slip {
    let help = match character {
        '%' => Some("use `math.mod(a, b)`"),
        '^' => Some("use `math.pow(a, b)`"),
        '&' => Some("did you mean `&&`?"),
        '|' => Some("did you mean `||`?"),
        '"' | '‘' | '’' => Some("strings take plain single quotes"),
        _ => None,
    };
    Slip::new(format!("unexpected `{character}`"), at..at + character.len_utf8()).help(help.map(Into::into))
}

//! Keeps a pack's text from steering a terminal.

pub(crate) const MAX_MESSAGE_BYTES: usize = 8000;

/// DEL, the C1 controls, and those that reorder text.
pub(crate) fn is_rare_control(c: char) -> bool {
    matches!(c, '\x7f'..='\u{9f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Text from a pack, made safe for a terminal: control characters other than newlines and tabs become visible
/// symbols, and a very long text is cut.
pub(crate) fn printable(text: &str) -> String {
    let kept = &text[..text.floor_char_boundary(MAX_MESSAGE_BYTES)];
    let symbol = |c: char| match c {
        '\n' | '\t' => c,
        '\0'..='\x1f' => char::from_u32(0x2400 + c as u32).unwrap_or(char::REPLACEMENT_CHARACTER),
        _ if is_rare_control(c) => char::REPLACEMENT_CHARACTER,
        _ => c,
    };
    kept.chars().map(symbol).chain((kept.len() < text.len()).then_some('…')).collect()
}

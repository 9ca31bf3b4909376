//! A pack's text and data as Lua source, where it must stay text and data.

/// A Lua string that holds `text`, whatever that is.
pub fn quote(text: &str) -> String {
    let escape = |c: char| match c {
        '"' | '\\' => format!("\\{c}"),
        _ if c.is_control() => format!("\\u{{{:x}}}", u32::from(c)),
        _ => c.into(),
    };
    format!("\"{}\"", text.chars().map(escape).collect::<String>())
}

/// A Lua comment that holds one line, whatever that is.
pub fn comment(line: &str) -> String {
    format!("-- {}", line.replace('\t', "  ").replace(char::is_control, " ")).trim_end().into()
}

/// An expression that gives `value`.
#[cfg(feature = "app")]
pub fn literal(value: &crate::value::Value) -> String {
    use crate::value::Value;
    let table = |items: Vec<String>| if items.is_empty() { "{}".into() } else { format!("{{ {} }}", items.join(", ")) };
    match value {
        Value::Nil => "nil".into(),
        Value::Bool(flag) => flag.to_string(),
        Value::Number(number) => number.to_string(),
        Value::String(text) => quote(text),
        Value::List(items) => table(items.iter().map(literal).collect()),
        Value::Map(entries) => {
            table(entries.iter().map(|(key, value)| format!("[{}] = {}", quote(key), literal(value))).collect())
        }
    }
}

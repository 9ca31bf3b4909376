//! Runs a grammar over a file, and refuses one that is broken, too deep or too slow.

use super::source::{Source, is_comment};
use super::tree::Class;
use crate::diagnostic::{Diagnostic, SourceFile, Span};
use std::ops::{ControlFlow, Range};
use std::sync::Arc;
use std::time::{Duration, Instant};
use tree_sitter::{Node, ParseOptions, ParseState, Parser};

/// Everything after the parser recurses. Each call of a chain such as `a.b().c()` is a level.
const MAX_DEPTH: usize = 900;

/// The classes of a `.java` file, or of a C++ one.
pub fn parse(file: &Arc<SourceFile>, time: Duration) -> Result<Vec<Class>, Diagnostic> {
    let is_java = file.path.to_ascii_lowercase().ends_with(".java");
    let (grammar, language) = match is_java {
        true => (tree_sitter_java::LANGUAGE, "Java"),
        false => (tree_sitter_cpp::LANGUAGE, "C++"),
    };
    let text = if is_java { file.text.clone() } else { for_cpp_grammar(&file.text) };
    let mut parser = Parser::new();
    parser.set_language(&grammar.into()).expect("the grammars suit this tree-sitter");
    let (start, mut reached) = (Instant::now(), 0);
    let mut progress = |state: &ParseState| {
        reached = state.current_byte_offset();
        if start.elapsed() < time { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    };
    let options = ParseOptions::new().progress_callback(&mut progress);
    let mut read = |at: usize, _| text.as_bytes().get(at..).unwrap_or_default();
    let Some(tree) = parser.parse_with_options(&mut read, None, Some(options)) else {
        let error = Diagnostic::error(format!("reading this {language} ran past the limit of {time:?}"));
        return Err(error.at(&Span::new(file, reached..reached)));
    };
    let root = tree.root_node();
    let source = Source { file, comments: comments(root, file)? };
    match root.has_error() {
        true => Err(syntax_error(root, &source, language)),
        false if is_java => Ok(source.java_classes(root)),
        false => Ok(source.cpp_classes(root)),
    }
}

/// The grammar refuses `new ModelPart *[4]`, and a space after an `#include`. Neither a pointer nor an include means
/// anything here, so they become spaces, which keeps every place as it was.
fn for_cpp_grammar(text: &str) -> String {
    let blank = |line: &str| match line.trim_start().starts_with("#include") && !line.contains("/*") {
        true => " ".repeat(line.len()),
        false => line.replace("*[", " ["),
    };
    text.split('\n').map(blank).collect::<Vec<_>>().join("\n")
}

/// Goes through the whole tree without recursing, so it is also where depth is checked.
fn comments(root: Node, file: &Arc<SourceFile>) -> Result<Vec<Range<usize>>, Diagnostic> {
    let (mut cursor, mut depth, mut comments) = (root.walk(), 0, Vec::new());
    loop {
        let node = cursor.node();
        if depth > MAX_DEPTH {
            let error = Diagnostic::error(format!("this code is nested past the limit of {MAX_DEPTH} levels"));
            return Err(error.at(&Span::new(file, node.start_byte()..node.start_byte())));
        }
        comments.extend((node.is_extra() && is_comment(&node)).then(|| node.byte_range()));
        if cursor.goto_first_child() {
            depth += 1;
            continue;
        }
        while !cursor.goto_next_sibling() {
            if !cursor.goto_parent() {
                return Ok(comments);
            }
            depth -= 1;
        }
    }
}

fn syntax_error(root: Node, source: &Source, language: &str) -> Diagnostic {
    let mut node = root;
    while let Some(broken) = node.children(&mut node.walk()).find(Node::has_error) {
        node = broken;
    }
    let end = source.file.text.trim_end().len();
    let (message, at) = match node {
        _ if node.end_byte() >= end => ("this file ends before its code does".into(), end.saturating_sub(1)),
        _ if node.is_missing() => (format!("`{}` is missing here", node.kind()), node.start_byte()),
        _ => (format!("this is not valid {language}"), node.start_byte()),
    };
    Diagnostic::error(format!("syntax error: {message}")).at(&Span::new(source.file, at..at))
}

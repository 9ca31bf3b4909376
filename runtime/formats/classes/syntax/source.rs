//! A parsed file, and small steps through its nodes.

use super::tree::Type;
use crate::diagnostic::{SourceFile, Span};
use std::ops::Range;
use std::sync::Arc;
use tree_sitter::Node;

pub(super) struct Source<'a> {
    pub file: &'a Arc<SourceFile>,
    /// In order.
    pub comments: Vec<Range<usize>>,
}

impl<'a> Source<'a> {
    pub fn text(&self, node: Node) -> &'a str {
        &self.file.text[node.byte_range()]
    }

    /// Empty when there is no such field.
    pub fn field_text(&self, node: Node, name: &str) -> &'a str {
        field(node, name).map_or("", |child| self.text(child))
    }

    pub fn span(&self, node: Node) -> Span {
        Span::new(self.file, node.byte_range())
    }

    pub fn type_of(&self, node: Node) -> Type {
        Type::read(self.field_text(node, "type"))
    }

    /// The lines of the comments that start in `bytes`, without their markers.
    pub fn comments_in(&self, bytes: Range<usize>) -> Vec<String> {
        let first = self.comments.partition_point(|comment| comment.start < bytes.start);
        let inside = self.comments[first..].iter().take_while(|comment| comment.start < bytes.end);
        let lines = inside.flat_map(|comment| self.file.text[comment.clone()].trim_end_matches("*/").lines());
        let lines = lines.map(|line| line.trim().trim_start_matches('/').trim_start_matches('*').trim());
        lines.filter(|line| !line.is_empty()).map(String::from).collect()
    }

    /// Each of a class's or a file's members, with the comments above it and at the end of its line.
    pub fn members<'t>(&self, body: Node<'t>) -> Vec<(Node<'t>, Vec<String>)> {
        let (all, mut from) = (children(body), body.start_byte());
        let ends = all.iter().skip(1).map(Node::start_byte).chain([body.end_byte()]);
        let member = |(&node, next): (&Node<'t>, usize)| {
            let line_end = self.file.text[node.end_byte()..next].find('\n').map_or(next, |at| node.end_byte() + at);
            let above = self.comments_in(std::mem::replace(&mut from, line_end)..node.start_byte());
            (node, [above, self.comments_in(node.end_byte()..line_end)].concat())
        };
        all.iter().zip(ends).map(member).collect()
    }
}

pub(super) fn is_comment(node: &Node) -> bool {
    node.kind().ends_with("comment")
}

pub(super) fn field<'t>(node: Node<'t>, name: &str) -> Option<Node<'t>> {
    node.child_by_field_name(name)
}

pub(super) fn fields<'t>(node: Node<'t>, name: &str) -> Vec<Node<'t>> {
    node.children_by_field_name(name, &mut node.walk()).filter(|child| child.is_named() && !is_comment(child)).collect()
}

/// Without punctuation and comments.
pub(super) fn children(node: Node) -> Vec<Node> {
    node.named_children(&mut node.walk()).filter(|child| !is_comment(child)).collect()
}

pub(super) fn child_of_kind<'t>(node: Node<'t>, kind: &str) -> Option<Node<'t>> {
    children(node).into_iter().find(|child| child.kind() == kind)
}

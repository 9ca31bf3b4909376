//! The statements of both grammars.

use super::source::{Source, children, field, fields, is_comment};
use super::tree::{Case, Stmt, StmtKind};
use tree_sitter::Node;

impl Source<'_> {
    pub fn statement(&self, node: Node) -> Stmt {
        let kind = self.statement_kind(node).unwrap_or_else(|| StmtKind::Other(node.kind().replace('_', " ")));
        Stmt { kind, bytes: node.byte_range() }
    }

    /// A block's statements and comments. A comment inside a simple statement comes before it.
    pub fn statements(&self, block: Node) -> Vec<Stmt> {
        let mut all = Vec::new();
        for node in block.named_children(&mut block.walk()) {
            let is_simple =
                matches!(node.kind(), "expression_statement" | "local_variable_declaration" | "declaration");
            if is_comment(&node) || is_simple {
                let lines = self.comments_in(node.byte_range());
                let bytes = node.start_byte()..if is_simple { node.start_byte() } else { node.end_byte() };
                all.extend((!lines.is_empty()).then_some(Stmt { kind: StmtKind::Comment(lines), bytes }));
            }
            let is_label = node.kind() == "switch_label" || field(block, "value") == Some(node);
            all.extend((!is_comment(&node) && !is_label).then(|| self.statement(node)));
        }
        all
    }

    fn statement_kind(&self, node: Node) -> Option<StmtKind> {
        use StmtKind::{Block, Break, Continue, DoWhile, Each, Expr, If, Locals, Loop, Return, Switch};
        let value = |name| field(node, name).map(|child| self.expression(child));
        let inner = |name| field(node, name).map(|child| Box::new(self.statement(child)));
        let first = || children(node).first().copied();
        Some(match node.kind() {
            ";" => Block(Vec::new()),
            "block" | "compound_statement" => Block(self.statements(node)),
            "else_clause" => self.statement(first()?).kind,
            "expression_statement" => first().map_or(Block(Vec::new()), |value| Expr(self.expression(value))),
            "explicit_constructor_invocation" | "assignment_expression" => Expr(self.expression(node)),
            "local_variable_declaration" => Locals(self.java_variables(node)),
            "declaration" => Locals(self.cpp_variables(node)),
            "if_statement" => {
                If { condition: value("condition")?, then: inner("consequence")?, otherwise: inner("alternative") }
            }
            "for_statement" | "while_statement" => {
                let start = [fields(node, "init"), fields(node, "initializer")].concat();
                Loop {
                    start: start.into_iter().map(|node| self.statement(node)).collect(),
                    condition: value("condition"),
                    steps: fields(node, "update").into_iter().flat_map(|node| self.sequence(node)).collect(),
                    body: inner("body")?,
                }
            }
            "do_statement" => DoWhile { body: inner("body")?, condition: value("condition")? },
            "enhanced_for_statement" => {
                Each { name: self.field_text(node, "name").into(), list: value("value")?, body: inner("body")? }
            }
            "for_range_loop" => {
                Each { name: self.cpp_variables(node).pop()?.name, list: value("right")?, body: inner("body")? }
            }
            "switch_expression" | "switch_statement" => {
                Switch { value: value("condition")?, cases: self.cases(field(node, "body")?) }
            }
            "return_statement" => Return(first().map(|value| self.expression(value))),
            "break_statement" if first().is_none() => Break,
            "continue_statement" if first().is_none() => Continue,
            _ => return None,
        })
    }

    pub fn cases(&self, body: Node) -> Vec<Case> {
        let mut cases = Vec::new();
        for node in children(body) {
            let labels = children(node).into_iter().filter(|child| child.kind() == "switch_label");
            cases.extend(labels.map(|label| Case { labels: self.expressions(Some(label)), body: Vec::new() }));
            if node.kind() == "case_statement" {
                let labels = field(node, "value").map(|label| self.expression(label)).into_iter().collect();
                cases.push(Case { labels, body: Vec::new() });
            }
            let Some(case) = cases.last_mut() else { continue };
            case.body.extend(self.statements(node));
            if node.kind() == "switch_rule" {
                case.body.push(Stmt { kind: StmtKind::Break, bytes: node.end_byte()..node.end_byte() });
            }
        }
        cases
    }
}

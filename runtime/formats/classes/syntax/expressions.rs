//! The expressions of both grammars, which name most of them alike.

use super::source::{Source, child_of_kind, children, field, fields};
use super::tree::{Case, Expr, ExprKind, Stmt, StmtKind, Type};
use tree_sitter::Node;

impl Source<'_> {
    pub fn expression(&self, node: Node) -> Expr {
        let kind = self.expression_kind(node).unwrap_or_else(|| ExprKind::Other(node.kind().replace('_', " ")));
        Expr { kind, bytes: node.byte_range() }
    }

    /// Those of an argument list, or of an array's braces.
    pub fn expressions(&self, list: Option<Node>) -> Vec<Expr> {
        list.into_iter().flat_map(children).map(|node| self.expression(node)).collect()
    }

    /// `a, b` of C++ as two expressions.
    pub fn sequence(&self, node: Node) -> Vec<Expr> {
        match node.kind() {
            "comma_expression" | "parenthesized_expression" => {
                children(node).into_iter().flat_map(|node| self.sequence(node)).collect()
            }
            _ => vec![self.expression(node)],
        }
    }

    fn expression_kind(&self, node: Node) -> Option<ExprKind> {
        use ExprKind::{
            Assign, Binary, Call, Cast, Conditional, Flag, Index, InstanceOf, Int, List, Member, Name, New, NewArray,
            Null, Text, Unary,
        };
        let part = |name| field(node, name).map(|child| Box::new(self.expression(child)));
        let (text, word) = (self.text(node), |name| self.field_text(node, name).to_owned());
        let first = || children(node).first().map(|&child| self.expression(child));
        Some(match node.kind() {
            "true" | "false" => Flag(text.eq_ignore_ascii_case("true")),
            "null" | "null_literal" => Null,
            "string_literal" | "character_literal" => Text(unquote(text)?),
            kind if kind.ends_with("_literal") => number(text)?,
            "identifier" | "this" | "super" | "namespace_identifier" => Name(text.into()),
            "parenthesized_expression" | "condition_clause" | "pointer_expression" => first()?.kind,
            "field_access" => Member(part("object")?, word("field")),
            "field_expression" => Member(part("argument")?, word("field")),
            "qualified_identifier" => Member(part("scope")?, word("name")),
            "array_access" => Index(part("array")?, part("index")?),
            "subscript_expression" => {
                Index(part("argument")?, Box::new(self.expressions(field(node, "indices")).pop()?))
            }
            "method_invocation" | "explicit_constructor_invocation" => {
                let (name, arguments) =
                    (word("name") + &word("constructor"), self.expressions(field(node, "arguments")));
                Call { target: part("object"), name, arguments }
            }
            "call_expression" => self.cpp_call(field(node, "function")?, self.expressions(field(node, "arguments")))?,
            "new_expression" if field(node, "declarator").is_some() => {
                let size = self.expression(field(field(node, "declarator")?, "length")?);
                NewArray(Type { dimensions: 1, ..self.type_of(node) }, vec![size])
            }
            "object_creation_expression" | "new_expression" if child_of_kind(node, "class_body").is_none() => {
                New(self.type_of(node), self.expressions(field(node, "arguments")))
            }
            "array_creation_expression" => self.new_array(node),
            "array_initializer" | "initializer_list" => List(self.expressions(Some(node))),
            "unary_expression" => Unary(word("operator"), Box::new(first()?)),
            "binary_expression" => Binary(word("operator"), part("left")?, part("right")?),
            "assignment_expression" => {
                let operator = word("operator").trim_end_matches('=').into();
                Assign { operator, target: part("left")?, value: part("right")?, gives_old: false }
            }
            "update_expression" => {
                let gives_old = !text.starts_with(['+', '-']);
                let operator = if gives_old { text.get(text.len() - 1..) } else { text.get(..1) }?.into();
                let one = Box::new(Expr { kind: Int(1.0), bytes: node.byte_range() });
                Assign { operator, target: Box::new(first()?), value: one, gives_old }
            }
            "ternary_expression" | "conditional_expression" => {
                Conditional(Box::new([*part("condition")?, *part("consequence")?, *part("alternative")?]))
            }
            "cast_expression" => match self.type_of(node) {
                // `(std::max)(a, b)` keeps Windows' macro away, and looks like a cast.
                Type { name, .. } if matches!(&*name, "min" | "max") => {
                    Call { target: None, name, arguments: self.sequence(field(node, "value")?) }
                }
                kind => Cast(kind, part("value")?),
            },
            "instanceof_expression" => {
                let binding = field(node, "name").map(|name| self.text(name).into());
                InstanceOf { value: part("left")?, class: Type::read(&word("right")).name, binding }
            }
            "lambda_expression" | "method_reference" => self.lambda(node)?,
            "switch_expression" => self.choice(node)?,
            _ => return None,
        })
    }

    fn cpp_call(&self, function: Node, mut arguments: Vec<Expr>) -> Option<ExprKind> {
        let text = self.text(function);
        let cast_to = text.split_once("_cast<").map(|(_, kind)| kind);
        if let Some(kind) = cast_to.or((function.kind() == "primitive_type").then_some(text)) {
            return Some(ExprKind::Cast(Type::read(kind), Box::new(arguments.pop()?)));
        }
        match self.expression(function).kind {
            ExprKind::Name(name) => Some(ExprKind::Call { target: None, name, arguments }),
            ExprKind::Member(target, name) => Some(ExprKind::Call { target: Some(target), name, arguments }),
            _ => None,
        }
    }

    fn new_array(&self, node: Node) -> ExprKind {
        if let Some(values) = field(node, "value") {
            return ExprKind::List(self.expressions(Some(values)));
        }
        let (mut kind, mut sizes) = (self.type_of(node), Vec::new());
        for brackets in fields(node, "dimensions") {
            let size = self.expressions(Some(brackets)).pop();
            kind.dimensions += if size.is_some() { 1 } else { self.text(brackets).matches('[').count() };
            sizes.extend(size);
        }
        ExprKind::NewArray(kind, sizes)
    }

    fn lambda(&self, node: Node) -> Option<ExprKind> {
        let at = |kind| Expr { kind, bytes: node.byte_range() };
        let (name, call) = match field(node, "body") {
            Some(body) => {
                let parameters = self.field_text(node, "parameters");
                let name =
                    Some(Type::read(parameters).name).filter(|name| !name.is_empty() && !parameters.contains(','))?;
                if body.kind() == "block" {
                    return Some(ExprKind::Lambda(name, Box::new(self.statement(body))));
                }
                (name, self.expression(body))
            }
            None => {
                let (owner, name) = self.text(node).split_once("::")?;
                let each = at(ExprKind::Name("each".into()));
                let (target, arguments) = match owner.starts_with(char::is_uppercase) {
                    true => (each, Vec::new()),
                    false => (self.expression(*children(node).first()?), vec![each]),
                };
                ("each".into(), at(ExprKind::Call { target: Some(Box::new(target)), name: name.into(), arguments }))
            }
        };
        Some(ExprKind::Lambda(name, Box::new(Stmt { kind: StmtKind::Expr(call), bytes: node.byte_range() })))
    }

    /// A `switch` that gives a value, as a chain of conditionals. Its last case is taken when no other is.
    fn choice(&self, node: Node) -> Option<ExprKind> {
        // Each test repeats the subject, and each case is a level.
        const MAX_LABELS: usize = 64;
        let subject = field(node, "condition").filter(|subject| !self.text(*subject).contains("switch"))?;
        let mut cases = self.cases(field(node, "body")?);
        if cases.iter().map(|case| case.labels.len()).sum::<usize>() > MAX_LABELS {
            return None;
        }
        cases.sort_by_key(|case| case.labels.is_empty());
        let at = |kind| Expr { kind, bytes: node.byte_range() };
        let binary = |operator: &str, a, b| at(ExprKind::Binary(operator.into(), Box::new(a), Box::new(b)));
        let value = |body: Vec<Stmt>| match body.into_iter().next()?.kind {
            StmtKind::Expr(value) => Some(value),
            _ => Some(at(ExprKind::Other("case with statements".into()))),
        };
        let mut chain = value(cases.pop()?.body)?;
        while let Some(Case { labels, body }) = cases.pop() {
            let tests = labels.into_iter().map(|label| binary("==", self.expression(subject), label));
            chain =
                at(ExprKind::Conditional(Box::new([tests.reduce(|a, b| binary("||", a, b))?, value(body)?, chain])));
        }
        Some(chain.kind)
    }
}

fn number(text: &str) -> Option<ExprKind> {
    let plain = text.replace(['_', '\''], "").to_ascii_lowercase();
    let (sign, digits) = plain.strip_prefix('-').map_or((1.0, &*plain), |digits| (-1.0, digits));
    let whole = digits.trim_start_matches('+').trim_end_matches(['l', 'u']);
    let (radix, whole) = match whole.split_at_checked(2) {
        Some(("0x", rest)) => (16, rest),
        Some(("0b", rest)) => (2, rest),
        _ => (if whole.starts_with('0') { 8 } else { 10 }, whole),
    };
    match u64::from_str_radix(whole, radix) {
        Ok(value) => Some(ExprKind::Int(sign * value as f64)),
        Err(_) => digits.trim_end_matches(['f', 'd', 'l']).parse().ok().map(|value: f64| ExprKind::Float(sign * value)),
    }
}

/// The escapes that names and paths have are JSON's.
fn unquote(literal: &str) -> Option<String> {
    let inside = literal.trim_start_matches(char::is_alphanumeric);
    serde_json::from_str(&format!("\"{}\"", inside.get(1..inside.len().checked_sub(1)?)?)).ok()
}

//! What a name means to the parser: a keyword, a variable, a query, a function or a resource.

use super::lex::Token;
use super::machine::MAX_ITERATIONS;
use super::math::Function;
use super::parse::Parser;
use super::tree::{Binary, Node};
use super::{Ease, Slip, geckolib, inputs};
use crate::id::did_you_mean;
use std::ops::Range;

const MAX_NAME_BYTES: usize = 256;
const SCOPES: [&str; 9] = ["query", "variable", "temp", "context", "math", "array", "geometry", "material", "texture"];
const KEYWORDS: [&str; 8] = ["this", "true", "false", "return", "loop", "for_each", "break", "continue"];

/// The name in lower case, with its scope spelt out.
fn canonical(written: &str) -> String {
    let name = written.to_ascii_lowercase();
    match name.split_once('.') {
        Some(("q", rest)) => format!("query.{rest}"),
        Some(("v", rest)) => format!("variable.{rest}"),
        Some(("t", rest)) => format!("temp.{rest}"),
        Some(("c", rest)) => format!("context.{rest}"),
        _ => name,
    }
}

impl Parser<'_> {
    /// Parses what starts with the name that was just read from `at`.
    pub(super) fn named(&mut self, written: &str, at: Range<usize>) -> Result<Node, Slip> {
        if written.len() > MAX_NAME_BYTES {
            return Err(Slip::new(format!("this name is past the limit of {MAX_NAME_BYTES} bytes"), at));
        }
        let name = canonical(written);
        match name.split_once('.') {
            None => self.keyword(&name, at),
            Some((_, rest)) if rest.split('.').any(str::is_empty) => {
                Err(Slip::new(format!("`{written}` needs a name after each dot"), at))
            }
            Some(("variable" | "temp", _)) => {
                let name = self.variable(name);
                Ok(if self.take("=")? { Node::Assign(name, Box::new(self.expression()?)) } else { Node::Name(name) })
            }
            Some(_) if self.token == Token::Symbol("=") => {
                let help = "only `variable.` and `temp.` names can be assigned; `==` compares";
                Err(Slip::new(format!("`{written}` is read-only"), at).help(Some(help.into())))
            }
            Some(("context", _)) => Ok(Node::Name(name.into())),
            Some(("query", _)) => self.query(name, at),
            Some(("math", _)) => self.math(&name, at),
            Some(("array", _)) if self.take("[")? => {
                let index = self.expression()?;
                self.expect("]")?;
                Ok(Node::Element(name.into(), Box::new(index)))
            }
            Some(("array" | "geometry" | "material" | "texture", _)) => Ok(Node::Resource(name.into())),
            Some((scope, _)) => {
                Err(Slip::new(format!("unknown name `{written}`"), at).help(did_you_mean(scope, SCOPES)))
            }
        }
    }

    fn variable(&mut self, name: String) -> Box<str> {
        if name.starts_with("temp.") {
            self.temps.push(name.as_str().into());
        }
        name.into()
    }

    fn keyword(&mut self, name: &str, at: Range<usize>) -> Result<Node, Slip> {
        Ok(match name {
            "this" => Node::Name(name.into()),
            "true" => Node::Number(1.0),
            "false" => Node::Number(0.0),
            "return" => Node::Return(Box::new(self.expression()?)),
            "break" | "continue" if self.loops == 0 => {
                return Err(Slip::new(format!("`{name}` is outside any loop"), at));
            }
            "break" => Node::Break,
            "continue" => Node::Continue,
            "loop" => {
                self.expect("(")?;
                let count = self.expression()?;
                if let Node::Number(times) = count
                    && times > MAX_ITERATIONS
                {
                    let message =
                        format!("as in the game, this loop stops after {MAX_ITERATIONS} of its {times} turns");
                    self.doubts.push(Slip::new(message, at));
                }
                Node::Loop(Box::new([count, self.loop_body()?]))
            }
            "for_each" => self.for_each(at)?,
            _ if let Some(value) = self.constants.get(name) => Node::Number(*value),
            _ => {
                let function = Function::named(name).map(|_| format!("did you mean `math.{name}`?"));
                // Some versions of GeckoLib's exporter write a key's easing where its numbers go.
                let easing = Ease::named(name).filter(|_| self.dialect.geckolib);
                let easing = easing.map(|_| "put a number here, and the easing's name under `easing`".into());
                let help = easing.or(function).or_else(|| did_you_mean(name, KEYWORDS));
                let help = help.unwrap_or_else(|| format!("write `variable.{name}` or `query.{name}`"));
                return Err(Slip::new(format!("unknown name `{name}`"), at).help(Some(help)));
            }
        })
    }

    fn loop_body(&mut self) -> Result<Node, Slip> {
        self.expect(",")?;
        self.loops += 1;
        let body = self.expression()?;
        self.loops -= 1;
        self.expect(")")?;
        Ok(body)
    }

    fn for_each(&mut self, at: Range<usize>) -> Result<Node, Slip> {
        self.expect("(")?;
        let variable = match self.expression()? {
            Node::Name(name) if name.starts_with("variable.") || name.starts_with("temp.") => name,
            _ => return Err(Slip::new("`for_each` takes a `variable.` or `temp.` name first", at)),
        };
        self.expect(",")?;
        let (array, body) = (self.expression()?, Box::new(self.loop_body()?));
        if let Node::Resource(array) = array {
            return Ok(Node::ForEach { variable, array, body });
        }
        self.doubts.push(Slip::new("`for_each` over a list of entities is not supported, and runs no times", at));
        Ok(Node::Number(0.0))
    }

    fn arguments(&mut self) -> Result<Vec<Node>, Slip> {
        let mut arguments = Vec::new();
        if self.take("(")? && !self.take(")")? {
            arguments.push(self.expression()?);
            while self.take(",")? {
                arguments.push(self.expression()?);
            }
            self.expect(")")?;
        }
        Ok(arguments)
    }

    fn math(&mut self, name: &str, at: Range<usize>) -> Result<Node, Slip> {
        if let Some(function) = geckolib::function(name).filter(|_| self.dialect.geckolib) {
            return Ok(function(self.counted_arguments(name, 1, at)?.remove(0)));
        }
        let Some((function, wanted)) = Function::named(&name["math.".len()..]) else {
            return Err(Slip::new(format!("unknown function `{name}`"), at).help(Function::suggest(name)));
        };
        Ok(Node::call(function, self.counted_arguments(name, wanted, at)?))
    }

    fn counted_arguments(&mut self, name: &str, wanted: usize, at: Range<usize>) -> Result<Vec<Node>, Slip> {
        let arguments = self.arguments()?;
        if arguments.len() != wanted {
            let plural = if wanted == 1 { "" } else { "s" };
            return Err(Slip::new(format!("`{name}` takes {wanted} argument{plural}, not {}", arguments.len()), at));
        }
        Ok(arguments)
    }

    fn query(&mut self, name: String, at: Range<usize>) -> Result<Node, Slip> {
        if let Some(meant) = inputs::misspelt(&name) {
            let doubt = Slip::new(format!("`{name}` is 0 unless a host or a script sets it"), at);
            self.doubts.push(doubt.help(Some(format!("did you mean `{meant}`?"))));
        }
        let arguments = self.arguments()?;
        if let Token::Name(member) = self.token
            && member.starts_with('.')
            && member.len() <= MAX_NAME_BYTES
        {
            self.next()?;
            return Ok(Node::Name((with_arguments(name, &arguments) + &member.to_ascii_lowercase()).into()));
        }
        let pure = match name.as_str() {
            _ if let Some(own) = geckolib::query(&name).filter(|_| self.dialect.geckolib) => return Ok(own),
            "query.count" => return Ok(count(arguments)),
            "query.in_range" => Function::InRange,
            "query.approx_eq" => Function::Near,
            "query.any" | "query.all" => Function::Same,
            _ => return Ok(Node::Name(with_arguments(name, &arguments).into())),
        };
        let joined_by = if name == "query.any" { Binary::Or } else { Binary::And };
        Ok(match pure {
            Function::InRange => Node::call(pure, arguments.into_iter().take(3).collect()),
            _ => self.compare_first_with_rest(pure, joined_by, arguments),
        })
    }

    fn compare_first_with_rest(&mut self, test: Function, joined_by: Binary, arguments: Vec<Node>) -> Node {
        // No pack can write this name, and a nested call starts at another byte.
        let held = self.variable(format!("temp.#{}", self.at.start));
        let mut arguments = arguments.into_iter();
        let mut first = arguments.next().map(|first| Node::Assign(held.clone(), Box::new(first)));
        let tests =
            arguments.map(|other| Node::call(test, vec![first.take().unwrap_or(Node::Name(held.clone())), other]));
        tests.reduce(|all, next| Node::binary(all, joined_by, next)).unwrap_or(Node::Absent)
    }
}

/// An array counts as its elements.
fn count(arguments: Vec<Node>) -> Node {
    let size = |argument| match argument {
        Node::Resource(name) if name.starts_with("array.") => Node::Length(name),
        _ => Node::Number(1.0),
    };
    arguments.into_iter().map(size).fold(Node::Number(0.0), |sum, next| Node::binary(sum, Binary::Add, next))
}

/// `query.property('a')` for constant arguments, so that a host can answer each one by itself.
fn with_arguments(name: String, arguments: &[Node]) -> String {
    let shown = |node: &Node| match node {
        Node::Text(text) => Some(format!("'{}'", text.to_lowercase())),
        node => node.constant().map(|value| value.to_string()),
    };
    match arguments.iter().map(shown).collect::<Option<Vec<_>>>() {
        Some(shown) if !shown.is_empty() => format!("{name}({})", shown.join(",")),
        _ => name,
    }
}

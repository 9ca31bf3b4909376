//! Molang's grammar: statements and operators. What a name means is in [`super::names`].

use super::lex::{Token, stray, token_at};
use super::math::Function;
use super::tree::{Binary, Expression, Node};
use super::{Slip, geckolib};
use std::ops::Range;

/// The parser and the compiler recurse, and must fit in a small thread's stack.
const MAX_DEPTH: usize = 256;
const COALESCE: u8 = 1;
const CHOOSE: u8 = 2;
const UNARY: u8 = 11;

/// By lower-case name.
pub(crate) type Constants = std::collections::BTreeMap<String, f32>;

/// The rules that changed between versions of the game.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Dialect {
    /// The pack's `min_engine_version`. `None` is the newest.
    pub engine: Option<[u32; 3]>,
    /// Old controller and entity files lower-case their string literals.
    pub lower_case_strings: bool,
    /// Refuses stray tokens whatever the version.
    pub strict: bool,
    /// GeckoLib evaluates Molang with a parser of its own, whose rules are in [`super::geckolib`].
    pub geckolib: bool,
}

impl Dialect {
    fn before(self, version: [u32; 3]) -> bool {
        self.engine.is_some_and(|engine| engine < version)
    }

    fn is_lax(self) -> bool {
        !self.strict && self.before([1, 17, 40])
    }
}

impl Expression {
    /// `doubts` gets what parses but will not do what its author meant.
    pub fn parse(source: &str, dialect: Dialect, doubts: &mut Vec<Slip>) -> Result<Self, Slip> {
        Self::parse_with(source, dialect, &Constants::new(), doubts)
    }

    /// The same, where some bare words stand for numbers.
    pub fn parse_with(
        source: &str,
        dialect: Dialect,
        constants: &Constants,
        doubts: &mut Vec<Slip>,
    ) -> Result<Self, Slip> {
        let (token, at) = token_at(source, 0)?;
        let mut parser =
            Parser { source, token, at, dialect, constants, depth: 0, deepest: 0, loops: 0, temps: Vec::new(), doubts };
        let root = parser.statements()?;
        let root = if dialect.geckolib { geckolib::with_last_value(root) } else { root };
        if parser.token != Token::End {
            let stray = parser.unexpected("an operator or `;`");
            if !dialect.is_lax() {
                return Err(stray);
            }
            parser.doubts.push(stray.help(Some("the rest is ignored, as it was before engine version 1.17.40".into())));
        }
        parser.temps.sort();
        parser.temps.dedup();
        Ok(Self { root, temps: parser.temps, size: 1 + source.len() / 16, span: None })
    }
}

pub(super) struct Parser<'a> {
    source: &'a str,
    pub token: Token<'a>,
    /// Where `token` is.
    pub at: Range<usize>,
    pub dialect: Dialect,
    pub constants: &'a Constants,
    /// How many expressions are open, and how far down the tree of the innermost one reaches.
    depth: usize,
    deepest: usize,
    /// How many loops are open.
    pub loops: usize,
    pub temps: Vec<Box<str>>,
    pub doubts: &'a mut Vec<Slip>,
}

impl Parser<'_> {
    pub fn next(&mut self) -> Result<(), Slip> {
        (self.token, self.at) = token_at(self.source, self.at.end)?;
        Ok(())
    }

    pub fn take(&mut self, symbol: &'static str) -> Result<bool, Slip> {
        if self.token == Token::Symbol(symbol) { self.next().map(|()| true) } else { Ok(false) }
    }

    pub fn expect(&mut self, symbol: &'static str) -> Result<(), Slip> {
        if self.take(symbol)? { Ok(()) } else { Err(self.unexpected(&format!("`{symbol}`"))) }
    }

    pub fn unexpected(&self, wanted: &str) -> Slip {
        let message = match self.token {
            Token::End => format!("expected {wanted}, but the expression ends"),
            _ => format!("expected {wanted}, found `{:.40}`", &self.source[self.at.clone()]),
        };
        Slip::new(message, self.at.clone())
    }

    /// One expression with no `;` is its own value. Anything else is a block.
    fn statements(&mut self) -> Result<Node, Slip> {
        let (mut statements, mut is_block) = (Vec::new(), false);
        loop {
            while self.take(";")? {
                is_block = true;
            }
            if matches!(self.token, Token::End | Token::Symbol("}" | ")")) {
                break;
            }
            statements.push(self.expression()?);
            if self.token != Token::Symbol(";") {
                break;
            }
        }
        Ok(if is_block { Node::Block(statements) } else { statements.pop().unwrap_or(Node::Number(0.0)) })
    }

    pub fn expression(&mut self) -> Result<Node, Slip> {
        self.tighter_than(0)
    }

    fn deepen(&mut self) -> Result<(), Slip> {
        self.deepest += 1;
        if self.deepest > MAX_DEPTH {
            return Err(Slip::new(format!("this is nested past the limit of {MAX_DEPTH} levels"), self.at.clone()));
        }
        Ok(())
    }

    fn tighter_than(&mut self, floor: u8) -> Result<Node, Slip> {
        let deepest_beside = std::mem::replace(&mut self.deepest, self.depth);
        self.depth += 1;
        self.deepen()?;
        let mut left = self.operand()?;
        while let Token::Symbol(symbol) = self.token {
            left = match (symbol, self.binary(symbol)) {
                ("%" | "^", _) if !self.dialect.geckolib => {
                    return Err(stray(symbol.as_bytes()[0].into(), self.at.start));
                }
                _ if let Some((function, level)) = geckolib::operator(symbol).filter(|_| self.dialect.geckolib) => {
                    if level <= floor {
                        break;
                    }
                    self.next()?;
                    self.deepen()?;
                    geckolib::operate(left, function, self.tighter_than(level)?)
                }
                (_, Some((operator, level))) if level > floor => self.operate(left, operator, level)?,
                ("?", _) if CHOOSE > floor => self.choose(left)?,
                ("??", _) if COALESCE > floor => {
                    self.next()?;
                    self.deepen()?;
                    Node::coalesce(left, self.expression()?)
                }
                _ => break,
            };
        }
        (self.depth, self.deepest) = (self.depth - 1, self.deepest.max(deepest_beside));
        Ok(left)
    }

    fn binary(&self, symbol: &str) -> Option<(Binary, u8)> {
        let old = self.dialect.before([1, 18, 20]);
        let (operator, level) = match symbol {
            "||" => (Binary::Or, if old { 4 } else { 3 }),
            "&&" => (Binary::And, if old { 3 } else { 4 }),
            "==" => (Binary::Equal, if old { 6 } else { 5 }),
            "!=" => (Binary::NotEqual, if old { 6 } else { 5 }),
            "<" => (Binary::Less, 6),
            "<=" => (Binary::LessOrEqual, 6),
            ">" => (Binary::Greater, 6),
            ">=" => (Binary::GreaterOrEqual, 6),
            "+" => (Binary::Add, 7),
            "-" => (Binary::Subtract, 7),
            "*" => (Binary::Multiply, 8),
            "/" => (Binary::Divide, 8),
            _ => return None,
        };
        Some((operator, if self.dialect.geckolib && level < 7 { geckolib::TEST_LEVEL } else { level }))
    }

    fn operate(&mut self, left: Node, operator: Binary, level: u8) -> Result<Node, Slip> {
        let at = self.at.clone();
        self.next()?;
        let mut right = self.tighter_than(level)?;
        let is_text = |node: &Node| matches!(node, Node::Text(_));
        if !matches!(operator, Binary::Equal | Binary::NotEqual) && (is_text(&left) || is_text(&right)) {
            let slip = Slip::new("a string can only be compared with `==` or `!=`", at);
            return if self.dialect.is_lax() { Ok(Node::Absent) } else { Err(slip) };
        }
        if operator == Binary::Divide && matches!(right, Node::Name(_)) && self.dialect.before([1, 19, 60]) {
            right = Node::call(Function::Abs, vec![right]);
        }
        Ok(Node::binary(left, operator, right))
    }

    fn choose(&mut self, condition: Node) -> Result<Node, Slip> {
        self.next()?;
        self.deepen()?; // All of the condition moves a level down.
        let yes = self.expression()?;
        let floor = if self.dialect.before([1, 18, 10]) { CHOOSE } else { CHOOSE - 1 };
        let no = if self.take(":")? { self.tighter_than(floor)? } else { Node::Number(0.0) };
        Ok(Node::choose(condition, yes, no))
    }

    fn operand(&mut self) -> Result<Node, Slip> {
        let (token, at) = (self.token, self.at.clone());
        if matches!(token, Token::End)
            || matches!(token, Token::Symbol(symbol) if !matches!(symbol, "-" | "+" | "!" | "(" | "{"))
        {
            return Err(self.unexpected("a value"));
        }
        self.next()?;
        Ok(match token {
            Token::Number(value) => Node::Number(value),
            Token::Text(text) if self.dialect.lower_case_strings => Node::Text(text.to_lowercase().into()),
            Token::Text(text) => Node::Text(text.into()),
            Token::Name(name) => {
                let named = self.named(name, at)?;
                if self.token == Token::Symbol("->") { self.other_entity()? } else { named }
            }
            Token::Symbol("-") => Node::negate(self.tighter_than(UNARY)?),
            Token::Symbol("+") => self.tighter_than(UNARY)?,
            Token::Symbol("!") => Node::not(self.tighter_than(UNARY)?),
            Token::Symbol(_) | Token::End => {
                let inner = self.statements()?;
                self.expect(if token == Token::Symbol("(") { ")" } else { "}" })?;
                inner
            }
        })
    }

    /// No value here is ever an entity, so every reference is dead.
    fn other_entity(&mut self) -> Result<Node, Slip> {
        self.doubts.push(Slip::new("reading another entity with `->` is not supported, and gives 0", self.at.clone()));
        self.next()?;
        self.tighter_than(UNARY)?;
        Ok(Node::Absent)
    }
}

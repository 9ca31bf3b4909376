//! Blocks, branches and returns, and what becomes of a statement that cannot be translated.

use super::super::syntax::{Case, Expr, Stmt, StmtKind};
use super::expressions::{binary, logical};
use super::state::{Exit, Phase, Translator};
use super::value::{Kind, Level, Result, Value, comment};

fn is_jump(statement: &Stmt) -> bool {
    matches!(statement.kind, StmtKind::Return(_) | StmtKind::Break | StmtKind::Continue)
}

impl<'a> Translator<'a> {
    pub fn block(&mut self, statements: impl IntoIterator<Item = &'a Stmt>) {
        let (mut last_end, mut has_left) = (None, false);
        for statement in statements {
            let is_comment = matches!(statement.kind, StmtKind::Comment(_));
            // Lua allows nothing after a jump, and nothing there could run.
            if has_left && !is_comment {
                continue;
            }
            let gap = last_end.and_then(|end| self.frame.file.text.get(end..statement.bytes.start));
            let (breaks, lines) = (gap.map(|gap| gap.matches('\n').count()), &mut self.frame.lines);
            match (&statement.kind, breaks, lines.last_mut()) {
                (StmtKind::Comment(own), Some(0), Some(last)) if own.len() == 1 && !statement.bytes.is_empty() => {
                    *last += &format!(" {}", comment(&own[0]));
                }
                (_, breaks, last) => {
                    let wants_space = breaks > Some(1) && last.is_some_and(|last| !last.is_empty());
                    lines.extend(wants_space.then(String::new));
                    self.statement(statement);
                }
            }
            (last_end, has_left) = (Some(statement.bytes.end), has_left || is_jump(statement));
        }
    }

    /// The body of a branch or a loop.
    pub fn indented(&mut self, statements: impl IntoIterator<Item = &'a Stmt>) {
        self.frame.indent += 1;
        self.scoped(|this| this.block(statements));
        self.frame.indent -= 1;
    }

    pub fn statement(&mut self, statement: &'a Stmt) {
        let (outer, start) =
            (std::mem::replace(&mut self.frame.bytes, statement.bytes.clone()), self.frame.lines.len());
        if let Err(reason) = self.step(|this| this.open_statement(statement)) {
            self.frame.lines.truncate(start);
            self.warn(format!("{reason}, so this is left as a comment"));
            self.leave_out(statement);
            if let StmtKind::Return(_) = statement.kind {
                let zero = self.frame.returns.zero();
                self.emit(format!("return {}", zero.as_ref().map_or("nil", |zero| &zero.lua)));
                self.frame.returns = zero.map_or(Kind::Unknown(reason), |zero| zero.kind);
            }
        }
        self.frame.bytes = outer;
    }

    fn leave_out(&mut self, statement: &Stmt) {
        self.seen.drawn_otherwise |= self.phase == Phase::Render && self.source(&statement.bytes).contains("render");
        self.keep_as_comment(&statement.bytes);
    }

    /// Writes a value as a statement. Only a call can do anything.
    pub fn run(&mut self, value: Value) {
        if value.level == Level::Call {
            // A line that starts with a parenthesis would call the one before it.
            self.emit(if value.lua.starts_with('(') { format!("local _ = {}", value.lua) } else { value.lua });
        }
    }

    pub fn effect(&mut self, expr: &'a Expr) -> Result<()> {
        let value = self.assignment(expr, false)?;
        // Its result may be unknown, and is not needed.
        self.run(if value.level == Level::Call { value } else { value.known()? });
        Ok(())
    }

    fn open_statement(&mut self, statement: &'a Stmt) -> Result<()> {
        match &statement.kind {
            StmtKind::Comment(lines) => lines.iter().for_each(|line| self.emit(comment(line))),
            StmtKind::Expr(expr) => self.effect(expr)?,
            StmtKind::Locals(all) => all.iter().for_each(|variable| self.declare(variable)),
            StmtKind::Block(_) => self.inline(statement),
            StmtKind::If { .. } => self.branches(statement)?,
            StmtKind::Loop { start, condition, steps, body } => {
                self.scoped(|this| this.repeat_while(start, condition.as_ref(), steps, body))?;
            }
            StmtKind::DoWhile { body, condition } => self.do_while(body, condition)?,
            StmtKind::Each { name, list, body } => self.expr(list).and_then(|list| self.each(name, list, body))?,
            StmtKind::Switch { value, cases } => self.switch(value, cases)?,
            StmtKind::Return(None) => self.jump(false)?,
            StmtKind::Return(Some(value)) => {
                let mut kind = self.frame.returns.clone();
                let value = self.typed_like(value, &mut kind)?;
                self.frame.returns = kind;
                self.emit(format!("return {}", value.lua));
            }
            StmtKind::Break => match self.frame.exits.last_mut().ok_or("there is nothing to break out of")? {
                Exit::Switch { is_broken, .. } => {
                    *is_broken = true;
                    self.emit("break");
                }
                _ => self.emit("break"),
            },
            StmtKind::Continue => self.jump(true)?,
            StmtKind::Other(what) => return Err(format!("this kind of statement (`{what}`) is not translated")),
        }
        Ok(())
    }

    /// A statement in the place of one that held it.
    fn inline(&mut self, statement: &'a Stmt) {
        let start = self.frame.lines.len();
        self.scoped(|this| this.block(contents(statement)));
        let margin = "  ".repeat(self.frame.indent);
        let is_jump = |line: &String| {
            let first = line.strip_prefix(&margin).and_then(|code| code.split(' ').next());
            matches!(first, Some("return" | "break" | "continue"))
        };
        if self.frame.lines[start..].iter().any(is_jump) {
            self.wrap(start, "do", "end");
        }
    }

    /// Puts the lines from `start` on between two others.
    pub fn wrap(&mut self, start: usize, before: &str, after: &str) {
        let inner = self.frame.lines.split_off(start);
        self.emit(before);
        let indent = |line: String| if line.is_empty() { line } else { format!("  {}", line.replace('\n', "\n  ")) };
        self.frame.lines.extend(inner.into_iter().map(indent));
        self.emit(after);
    }

    /// An `if` and each `else if` after it. A branch that can never be taken is kept as a comment.
    fn branches(&mut self, first: &'a Stmt) -> Result<()> {
        let (mut next, mut is_open) = (Some(first), false);
        while let Some(Stmt { kind: StmtKind::If { condition, then, otherwise }, bytes }) = next {
            self.frame.bytes = bytes.clone();
            let test = self
                .pure(|this| Ok(this.condition(condition)))
                .inspect_err(|_| self.frame.bytes = first.bytes.clone())?;
            next = otherwise.as_deref();
            match test.as_constant_flag() {
                Some(false)
                    if self
                        .source(&condition.bytes)
                        .split(|c: char| !c.is_alphanumeric())
                        .any(super::drawing::is_young) =>
                {
                    self.keep_as_comment(&then.bytes);
                }
                Some(false) => self.leave_out(then),
                Some(true) => {
                    next.into_iter().for_each(|otherwise| self.keep_as_comment(&otherwise.bytes));
                    next = Some(then);
                    break;
                }
                None => {
                    self.emit(format!("{}if {} then", if is_open { "else" } else { "" }, test.lua));
                    self.indented(contents(then));
                    is_open = true;
                }
            }
        }
        match next {
            Some(last) if is_open => {
                self.emit("else");
                self.indented(contents(last));
            }
            last => last.into_iter().for_each(|last| self.inline(last)),
        }
        is_open.then(|| self.emit("end"));
        Ok(())
    }

    fn switch(&mut self, value: &'a Expr, cases: &'a [Case]) -> Result<()> {
        let subject = self.expr(value)?.known()?;
        let subject = if subject.level == Level::Call { self.new_local("subject", subject) } else { subject };
        let (mut arms, mut default, mut test) = (Vec::new(), None, Value::flag(false));
        for (at, case) in cases.iter().enumerate() {
            for label in &case.labels {
                test = logical(false, test, binary("==", subject.clone(), self.pure(|this| this.expr(label))?)?);
            }
            default = default.or(case.labels.is_empty().then_some(at));
            if !case.body.is_empty() {
                let test = std::mem::replace(&mut test, Value::flag(false));
                arms.extend(test.as_constant_flag().is_none().then_some((test, at)));
            }
        }
        let body = |at: usize| {
            let all = cases[at..].iter().flat_map(|case| &case.body).flat_map(contents);
            let mut has_left = false;
            all.take_while(move |each| {
                !matches!(each.kind, StmtKind::Break) && !std::mem::replace(&mut has_left, is_jump(each))
            })
        };
        let start = self.frame.lines.len();
        self.frame.exits.push(Exit::Switch { is_broken: false, is_continued: false });
        for (place, (test, at)) in arms.iter().enumerate() {
            self.emit(format!("{}if {} then", if place > 0 { "else" } else { "" }, test.lua));
            self.indented(body(*at));
        }
        match (default, arms.is_empty()) {
            (_, true) => self.emit("do"),
            (Some(_), false) => self.emit("else"),
            (None, false) => {}
        }
        default.into_iter().for_each(|at| self.indented(body(at)));
        self.emit("end");
        match self.frame.exits.pop() {
            Some(Exit::Switch { is_broken: true, is_continued: true }) => {
                return Err("this `switch` has both a `continue` and an early `break`".into());
            }
            Some(Exit::Switch { is_broken: true, .. }) => self.wrap(start, "repeat", "until true"),
            _ => {}
        }
        Ok(())
    }
}

/// What lies between its braces, or else itself.
pub fn contents(statement: &Stmt) -> &[Stmt] {
    if let StmtKind::Block(all) = &statement.kind { all } else { std::slice::from_ref(statement) }
}

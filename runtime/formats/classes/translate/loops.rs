//! Loops. One that counts becomes Lua's `for`, and any other a `while`.

use super::super::syntax::{Expr, ExprKind, Stmt, StmtKind, Variable};
use super::expressions::element;
use super::state::{Exit, Translator};
use super::statements::contents;
use super::value::{Kind, Result, Value};
use foldhash::HashSet;

/// `for (int name = from; name < limit; name += step)`.
struct Count<'a> {
    name: &'a str,
    from: &'a Expr,
    limit: &'a Expr,
    /// What makes the limit the last value.
    margin: f64,
    step: f64,
}

impl<'a> Count<'a> {
    /// `None` unless it has that form, and the body leaves the counter and the limit alone.
    fn read(start: &'a [Stmt], condition: &'a Expr, steps: &'a [Expr], body: &'a Stmt) -> Option<Self> {
        let ([Stmt { kind: StmtKind::Locals(locals), .. }], [step]) = (start, steps) else { return None };
        let ([Variable { name, kind, value: Some(from) }], ExprKind::Binary(test, counter, limit)) =
            (&locals[..], &condition.kind)
        else {
            return None;
        };
        let ExprKind::Assign { operator, target, value, .. } = &step.kind else { return None };
        let ExprKind::Int(size @ 1.0..) = value.kind else { return None };
        let (margin, step) = match (&**test, &**operator) {
            ("<", "+") => (-1.0, size),
            ("<=", "+") => (0.0, size),
            (">", "-") => (1.0, -size),
            (">=", "-") => (0.0, -size),
            _ => return None,
        };
        let mut changed = HashSet::default();
        body.walk(&mut |expr| {
            if let ExprKind::Assign { target, .. } = &expr.kind {
                changed.extend(target.last_name());
            }
        });
        let mut is_steady = !changed.contains(&**name);
        limit.walk(&mut |expr| {
            is_steady &= !expr.last_name().is_some_and(|used| used == name || changed.contains(used))
        });
        let is_counted = kind.name == "int" && counter.name() == Some(name) && target.name() == Some(name);
        (is_counted && is_steady).then_some(Self { name, from, limit, margin, step })
    }
}

impl<'a> Translator<'a> {
    /// A loop with nothing left in it is left out.
    fn lap(&mut self, head: String, body: &'a Stmt, exit: Exit) {
        self.emit(head);
        let start = self.frame.lines.len();
        self.frame.exits.push(exit);
        self.indented(contents(body));
        let steps = if let Some(Exit::Loop(steps)) = self.frame.exits.pop() { steps } else { Vec::new() };
        if self.frame.lines.len() == start && steps.is_empty() {
            self.frame.lines.pop();
            return;
        }
        if !steps.is_empty()
            && contents(body)
                .iter()
                .any(|each| matches!(each.kind, StmtKind::Break | StmtKind::Continue | StmtKind::Return(_)))
        {
            self.wrap(start, "do", "end");
        }
        steps.iter().for_each(|step| self.emit(format!("  {step}")));
        self.emit("end");
    }

    pub fn repeat_while(
        &mut self,
        start: &'a [Stmt],
        condition: Option<&'a Expr>,
        steps: &'a [Expr],
        body: &'a Stmt,
    ) -> Result<()> {
        if let Some(count) = condition.and_then(|condition| Count::read(start, condition, steps, body)) {
            let (from, limit) =
                self.pure(|this| Ok((this.typed(count.from, &Kind::Int)?, this.expr(count.limit)?.into_number()?)))?;
            if limit.kind == Kind::Int {
                let (name, last) = (
                    self.frame.variable_name(count.name),
                    if count.margin == 0.0 { limit } else { limit.plus(count.margin) },
                );
                let step = if count.step == 1.0 { String::new() } else { format!(", {}", count.step) };
                self.frame.bind(count.name, Value::place(&name, Kind::Int));
                self.lap(format!("for {name} = {}, {}{step} do", from.lua, last.lua), body, Exit::Loop(Vec::new()));
                return Ok(());
            }
        }
        self.block(start);
        let test =
            condition.map_or(Ok(Value::flag(true)), |test| self.pure(|this| this.expr(test)?.into_condition()))?;
        let steps = self.lines_of(|this| steps.iter().try_for_each(|step| this.effect(step)))?;
        self.lap(format!("while {} do", test.lua), body, Exit::Loop(steps));
        Ok(())
    }

    pub fn do_while(&mut self, body: &'a Stmt, condition: &'a Expr) -> Result<()> {
        let steps = self.lines_of(|this| {
            let test = this.expr(condition)?.into_condition()?;
            this.emit(format!("if {} then break end", test.not().lua));
            Ok(())
        })?;
        self.lap("while true do".into(), body, Exit::Loop(steps));
        Ok(())
    }

    /// `for (name : list)`, and `forEach`.
    pub fn each(&mut self, name: &'a str, list: Value, body: &'a Stmt) -> Result<()> {
        let Kind::List(element) = &list.kind else {
            return list.known().and(Err("only the model's own lists can be gone through".into()));
        };
        let lua = self.frame.variable_name(name);
        self.frame.origins.insert(lua.clone(), self.origin(&list.lua));
        self.scoped(|this| {
            this.frame.bind(name, Value::place(&lua, (**element).clone()));
            this.lap(format!("for _, {lua} in ipairs({}) do", list.lua), body, Exit::Loop(Vec::new()));
        });
        Ok(())
    }

    /// `Arrays.setAll`.
    pub fn set_all(&mut self, array: &'a Expr, name: &'a str, body: &'a Stmt) -> Result<()> {
        let StmtKind::Expr(value) = &body.kind else { return Err("this lambda is more than one expression".into()) };
        let (array, index) = (self.expr(array)?, Value::place(self.frame.variable_name(name), Kind::Int));
        let place = element(array.clone(), index.clone())?;
        self.emit(format!("for {} = 0, #{} - 1 do", index.lua, array.lua));
        let value = self.scoped(|this| {
            this.frame.bind(name, index);
            this.pure(|this| this.typed(value, &place.kind))
        })?;
        self.emit(format!("  {} = {}\nend", place.lua, value.lua));
        Ok(())
    }

    /// `continue`, or a `return` with no value.
    pub fn jump(&mut self, is_continue: bool) -> Result<()> {
        if !is_continue {
            self.emit("return");
            return Ok(());
        }
        for exit in self.frame.exits.iter_mut().rev() {
            match exit {
                Exit::Switch { is_continued, .. } => *is_continued = true,
                Exit::Loop(steps) => {
                    steps.clone().into_iter().chain(["continue".into()]).for_each(|line| self.emit(line));
                    return Ok(());
                }
            }
        }
        Err("there is no loop to continue".into())
    }

    /// What `write` would emit, without its indent.
    fn lines_of(&mut self, write: impl FnOnce(&mut Self) -> Result<()>) -> Result<Vec<String>> {
        let start = self.frame.lines.len();
        write(self)?;
        Ok(self.frame.lines.drain(start..).map(|line| line.trim_start().into()).collect())
    }
}

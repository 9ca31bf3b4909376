//! Translates each callback in the order that they run, and puts the script together.

use super::super::dialects::{self, Base, is_one_of};
use super::super::index::Index;
use super::super::looks::Look;
use super::super::syntax::{Class, ExprKind};
use super::drawing::needs_only_self;
use super::expressions::MAX_STEPS;
use super::keyframes::is_clip;
use super::state::{Frame, Item, Phase, Translator};
use super::substitute::is_idle;
use super::value::{Value, comment, join, quote};
use crate::diagnostic::Diagnostic;
use std::ptr;

pub struct Translation {
    /// `None` when the class comes to no boxes.
    pub lua: Option<String>,
    pub diagnostics: Vec<Diagnostic>,
}

/// Whether it is a class that a mob could have for its model.
pub fn is_model<'a>(index: &Index<'a>, class: &'a Class) -> bool {
    let lineage = index.lineage(class);
    let parent = lineage.last().and_then(|top| top.parent.as_deref()).unwrap_or_default();
    let mut makes_boxes = Base::of(parent).0 != Base::Model && parent.contains("Model") && !parent.contains("Render");
    for class in lineage {
        class.walk(&mut |expr| match &expr.kind {
            ExprKind::New(made, _) => {
                makes_boxes |= [dialects::PARTS, dialects::MESHES].iter().any(|list| is_one_of(list, &made.name))
            }
            ExprKind::Call { name, .. } => makes_boxes |= name == "addOrReplaceChild",
            _ => {}
        });
    }
    makes_boxes && !class.is_abstract
}

pub fn translate<'a>(index: &'a Index<'a>, class: &'a Class, name: &'a str, look: &Look) -> Translation {
    let mut this = Translator::new(index, class, name);
    this.lineage.clone().into_iter().rev().for_each(|class| _ = this.table(class));
    let arguments = this.entry_constructor();
    let init = this.items.len() - 1;
    // A renderer, or a class that only holds a mesh, has no constructor that takes them.
    let makes_mesh = |returns: &str| is_one_of(dialects::LAYERS, returns) || is_one_of(dialects::MESHES, returns);
    let has_layer = class.methods.iter().any(|method| makes_mesh(&method.returns.name));
    let (_, late) = this.within(Frame::of_callback(class, Phase::Init), |this| {
        (has_layer && !this.seen.layer).then(|| this.layer().map(|layer| this.run(layer)));
    });
    let animation = this.substitute_animation().or_else(|| {
        this.first_callback(Phase::Prepare);
        this.first_callback(Phase::SetupAnim)
    });
    let (drawing, renders) = this.render();
    let mut ending = late.lines;
    if this.base == Base::Quadruped && !this.seen.layer && (animation.is_none() || this.seen.base_animation) {
        ending.push("  self.body.xRot = math.pi / 2 -- The game lays the body flat in every frame.".into());
    }
    ending.extend(look.scale.map(|[x, y, z]| format!("  java.setScale(self, {x}, {y}, {z})")));
    this.items[init].body.get_or_insert_default().extend(ending.into_iter().chain(drawing));
    this.end_animation(renders);
    this.report_the_rest();
    if this.steps > MAX_STEPS {
        let error = Diagnostic::error(format!("translating `{}` ran past the limit of {MAX_STEPS} steps", class.name));
        return Translation { lua: None, diagnostics: vec![error.at(&class.span)] };
    } else if !this.seen.boxes {
        this.warnings.push(
            Diagnostic::warning(format!("`{}` comes to no boxes, so it is left out", class.name)).at(&class.span),
        );
    }
    Translation { lua: this.seen.boxes.then(|| this.script(&arguments, look)), diagnostics: this.warnings }
}

impl Translator<'_> {
    /// The one that overrides the others.
    fn first_callback(&mut self, role: Phase) -> Option<()> {
        self.phase = role;
        let (class, method) = self.lineage.iter().find_map(|&class| Some((class, self.callback_of(class, role)?)))?;
        self.callback(class, method, role);
        Some(())
    }

    /// Wraps `setupAnim`, when something must follow it however it returns.
    fn end_animation(&mut self, renders: bool) {
        let (class, mut listed) = (self.lineage[0], std::mem::take(&mut self.seen.scaled_whole));
        let (table, frame) = (self.table(class), Frame::of_callback(class, Phase::SetupAnim));
        let inputs = Phase::SetupAnim.arrange(&frame, &frame.inputs).unwrap_or_default();
        let mut body = vec![format!("  setupAnim(self, {inputs})")];
        if renders {
            body.extend(["  local stack = java.stack(self)".into(), format!("  self:drawParts(stack, {inputs})")]);
            body.extend(
                (!self.seen.drawn_otherwise && !self.seen.drawn.is_empty()).then(|| "  stack:hideTheRest()".into()),
            );
        }
        let spared: Vec<_> = self
            .seen
            .scaled
            .iter()
            .filter(|part| needs_only_self(part) && listed.insert(part.to_string()))
            .map(String::as_str)
            .collect();
        body.extend(spared.first().map(|_| format!("  citadel.spareChildren({{ {} }})", spared.join(", "))));
        if body.len() > 1 {
            let head = [
                "-- What the game does as it draws.".into(),
                format!("local setupAnim = {table}.setupAnim"),
                format!("function {table}:setupAnim({inputs})"),
            ];
            self.items.push(Item { head: head.into(), body: Some(body), role: None });
        }
    }

    /// Methods that nothing called are named in a warning, and the clips that they play are still defined.
    fn report_the_rest(&mut self) {
        const HELPERS: &str = "getAllParts setRotateAngle setRotationAngle setRotation";
        for class in self.lineage.clone() {
            let is_needless = |name| {
                [HELPERS, dialects::HEAD_LISTS, dialects::BODY_LISTS, dialects::WHOLE_LISTS, &class.name]
                    .iter()
                    .any(|list| is_one_of(list, name))
            };
            let is_overridden = |name| Phase::of_method(name).is_some() && !ptr::eq(class, self.lineage[0]);
            let rest = class.methods.iter().filter(|method| {
                !self.functions.contains_key(&(class, *method))
                    && !is_idle(method)
                    && !is_needless(&method.name)
                    && !is_overridden(&method.name)
            });
            let rest: Vec<_> = rest.collect();
            let Some(first) = rest.first() else { continue };
            let names = rest.iter().map(|method| &*method.name).collect::<Vec<_>>().join(", ");
            self.warnings.push(
                Diagnostic::warning(format!("nothing that mobsmith runs calls `{names}`, so that is left out"))
                    .at(&first.span),
            );
            self.items.push(Item {
                head: vec![comment(&format!("Left out of {}, as nothing here calls them: {names}", class.name))],
                body: None,
                role: None,
            });
            let mut constants = Vec::new();
            rest.iter().for_each(|method| {
                method.walk(&mut |expr| {
                    let ExprKind::Member(owner, name) = &expr.kind else { return };
                    let owner = owner.name().and_then(|owner| self.index.class(owner, class));
                    constants.extend(self.index.field(owner.as_slice(), name));
                })
            });
            for (owner, field) in
                constants.into_iter().filter(|(_, field)| field.variable.value.as_ref().is_some_and(is_clip))
            {
                if let Err(reason) = self.static_field(owner, field) {
                    self.warnings
                        .push(Diagnostic::warning(format!("{reason}, so this clip is left out")).at(&field.span));
                }
            }
        }
    }

    fn script(&mut self, arguments: &[Value], look: &Look) -> String {
        let (model, mut parent) = (self.table(self.lineage[0]), self.base.lua_name().to_owned());
        let mut blocks = Vec::new();
        for (class, table) in &self.tables {
            if self.rank(class).is_none() {
                blocks.push(format!("local {table} = {{}}"));
                continue;
            }
            let comments: String = class.comments.iter().map(|line| comment(line) + "\n").collect();
            let annotated =
                if parent == "Humanoid" || parent == "Quadruped" { format!("{parent}Model") } else { parent.clone() };
            blocks.push(format!(
                "{comments}---@class {table} : {annotated}\nlocal {table} = {parent}:extend({})",
                quote(&class.name)
            ));
            parent = table.clone();
        }
        for Item { head, body, .. } in &self.items {
            let body = body.iter().flat_map(|body| body.iter().map(String::as_str).chain(["end"]));
            blocks.push(head.iter().map(String::as_str).chain(body).collect::<Vec<_>>().join("\n"));
        }
        let shadow = look.shadow.map_or(String::new(), |radius| format!(", {radius}"));
        let texture = look.texture.as_ref().map_or(String::new(), |id| format!(":setTexture({})", quote(id)));
        let renderer = format!("MobRenderer.new({model}.new({}){shadow}){texture}", join(arguments));
        blocks.push(format!("EntityRenderDispatcher.register({}, {renderer})\n", quote(self.name)));
        let code = blocks.join("\n\n");
        let is_used = |name: &&str| {
            let mut lines = code.lines().filter(|line| !line.trim_start().starts_with("--"));
            *name == self.base.lua_name() || lines.any(|line| line.contains(&format!("{name}.")))
        };
        let libraries = ["Humanoid", "Quadruped", "citadel", "java", "mth"].into_iter().filter(is_used);
        let libraries: String =
            libraries.map(|name| format!("local {name} = require(\"std:{}\")\n", name.to_lowercase())).collect();
        if libraries.is_empty() { code } else { format!("{libraries}\n{code}") }
    }
}

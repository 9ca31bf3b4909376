//! An `AnimationDefinition`, as a clip.

use super::super::dialects::{is_one_of, look_up};
use super::super::syntax::{Expr, ExprKind};
use super::state::{Frame, Item, Translator};
use super::value::{Kind, Result, Value, identifier, quote};
use heck::ToSnakeCase;

const CHANNELS: &[(&str, &str)] =
    &[("position", "POSITION TRANSLATE MOVE_ORIGIN"), ("rotation", "ROTATION ROTATE"), ("scale", "SCALE")];
/// Seconds. A table has one entry for each time, so the first key of a jump comes this much sooner.
const INSTANT: f64 = 1e-4;

/// A part's name, and the Lua of each of its channels.
type Bone = (String, Vec<(&'static str, String)>);

/// The calls of a chain, first to last, and what it starts from.
fn calls(mut expr: &Expr) -> (&Expr, Vec<(&str, &[Expr])>) {
    let mut calls = Vec::new();
    while let ExprKind::Call { target: Some(target), name, arguments } = &expr.kind {
        calls.push((&**name, &**arguments));
        expr = target;
    }
    calls.reverse();
    (expr, calls)
}

pub fn is_clip(expr: &Expr) -> bool {
    let is_builder = |(start, calls): (&Expr, Vec<(&str, &[Expr])>)| match &start.kind {
        ExprKind::Member(class, name) => {
            name == "Builder" && class.name().is_some_and(|class| is_one_of("AnimationDefinition Animation", class))
        }
        _ => calls.first().is_some_and(|first| first.0 == "withLength"),
    };
    expr.last_name() == Some("build") && is_builder(calls(expr))
}

fn arguments(expr: &Expr) -> Result<&[Expr]> {
    match &expr.kind {
        ExprKind::New(_, arguments) | ExprKind::Call { arguments, .. } => Ok(arguments),
        _ => Err("a clip's channels and keys must be written in place".into()),
    }
}

impl<'a> Translator<'a> {
    /// Defines it at the top of the script, and gives its id.
    pub fn clip(&mut self, expr: &'a Expr, name: &str) -> Result<Value> {
        let mut frame = Frame::new(self.frame.class, &self.frame.class.span);
        (frame.file, frame.bytes) = (self.frame.file, expr.bytes.clone());
        let options = self.within(frame, |this| this.pure(|this| this.clip_options(expr))).0?;
        let mut id = format!("{}/{}", self.name, identifier(name).to_snake_case());
        while !self.seen.clips.insert(id.clone()) {
            id += &format!("_{}", self.seen.clips.len());
        }
        self.items.push(Item {
            head: vec![format!("Clips.define({}, {{\n{options}}})", quote(&id))],
            body: None,
            role: None,
        });
        Ok(Value::literal(quote(&id), Kind::Clip))
    }

    fn clip_options(&mut self, expr: &'a Expr) -> Result<String> {
        let (mut options, mut looping, mut bones) = (String::new(), "\"hold\"", Vec::<Bone>::new());
        let mut places = foldhash::HashMap::default();
        for call in calls(expr).1 {
            match call {
                ("withLength" | "create", [length]) => {
                    let length = self.typed(length, &Kind::Float)?;
                    options
                        .extend((length.as_constant() != Some(0.0)).then(|| format!("  length = {},\n", length.lua)));
                }
                ("looping", []) => looping = "true",
                ("addAnimation" | "addBoneAnimation", [bone, channel]) => {
                    let (bone, (target, keys)) = (self.typed(bone, &Kind::Text)?.lua, self.channel(channel)?);
                    let place = *places.entry(bone.clone()).or_insert(bones.len());
                    bones.extend((place == bones.len()).then(|| (bone.clone(), Vec::new())));
                    if bones[place].1.iter().any(|(known, _)| *known == target) {
                        self.frame.bytes = channel.bytes.clone();
                        self.warn(format!(
                            "`{}` has a second channel of {target}, which is left out",
                            bone.trim_matches('"')
                        ));
                    } else if !keys.is_empty() {
                        bones[place].1.push((target, keys));
                    }
                }
                ("build", []) => {}
                (other, _) => return Err(format!("a clip's `{other}` is not known")),
            }
        }
        options += &format!("  loop = {looping},\n  bones = {{\n");
        for (bone, channels) in bones {
            let channels: String =
                channels.iter().map(|(target, keys)| format!("      {target} = {{\n{keys}      }},\n")).collect();
            options += &format!("    [{bone}] = {{\n{channels}    }},\n");
        }
        Ok(options + "  },\n")
    }

    fn channel(&mut self, channel: &'a Expr) -> Result<(&'static str, String)> {
        let (target, keys) = arguments(channel)?.split_first().ok_or("a channel needs a target")?;
        let target =
            target.last_name().and_then(|name| look_up(CHANNELS, name)).ok_or("a channel's target is not known")?;
        let mut written = Vec::<(Value, String)>::new();
        for key in keys {
            let [time, vector, shape] = arguments(key)? else {
                return Err("a key needs a time, a vector and a shape".into());
            };
            let time = self.typed(time, &Kind::Float)?;
            if let Some((earlier, _)) =
                written.last_mut().filter(|(earlier, _)| earlier.lua == time.lua && time.lua != "0")
            {
                *earlier = earlier.plus(-INSTANT);
            }
            let is_smooth = shape.last_name().is_some_and(|name| is_one_of("CATMULLROM CUBIC", name));
            written.push((
                time,
                format!("{}{}", self.vector(vector)?, if is_smooth { ", ease = \"spline\"" } else { "" }),
            ));
        }
        Ok((target, written.iter().map(|(time, key)| format!("        [{}] = {{ {key} }},\n", time.lua)).collect()))
    }

    /// In a part's own units.
    fn vector(&mut self, vector: &'a Expr) -> Result<String> {
        let mut values: Vec<_> =
            arguments(vector)?.iter().map(|value| self.typed(value, &Kind::Float)).collect::<Result<_>>()?;
        match (vector.last_name().unwrap_or_default(), &mut values[..]) {
            ("degreeVec" | "createRotationalVector", three @ [_, _, _]) => {
                three
                    .iter_mut()
                    .filter(|angle| angle.lua != "0")
                    .for_each(|angle| angle.lua = format!("math.rad({})", angle.lua));
            }
            ("posVec" | "createTranslationalVector", [_, y, _]) => *y = y.negated(),
            ("scaleVec" | "createScalingVector", [_, _, _]) => {}
            _ => return Err("a key's vector is not made by one of the game's helpers".into()),
        }
        Ok(super::value::join(&values))
    }
}

//! `Textures.paint`, and the brush that it hands to a script.
//!
//! A brush narrows with `part`, `box`, `face`, `band`, `rect` and `border`, and paints with `fill`, `noise`,
//! `gradient`, `stripes`, `spots`, `bricks`, `stamp`, `eyes`, `shade` and `erase`.

use super::model::model_argument;
use crate::model::Face;
use crate::script::sandbox::args::{self, Options};
use crate::script::sandbox::context::{context, record};
use crate::script::sandbox::raise::refuse;
use crate::texture::Texture;
use crate::texture::paint::{Brush, Budget, Colour, EYE_STYLES, Painting, Pattern, Pick, Stamp, Stroke, Surface};
use glam::{IVec2, Vec2, Vec3, Vec4};
use mlua::{AppDataRefMut, Function, Lua, MetaMethod, Result, Table, UserData, UserDataMethods, Value, Variadic};
use parking_lot::Mutex;
use std::sync::Arc;

/// No texture is larger, so nothing on one need be.
const MAX_SIDE: f32 = 16_384.0;
const MAX_NAMES: usize = 64;

#[derive(Clone)]
struct LuaBrush {
    /// `None` once the painting function has returned.
    painting: Arc<Mutex<Option<Painting>>>,
    brush: Brush,
}

type Narrow = fn(&Brush, &[Value]) -> Result<Brush>;
type ReadStroke = fn(&[Value]) -> Result<Stroke>;

const NARROWS: [(&str, Narrow); 6] =
    [("part", part), ("box", boxes), ("face", face), ("band", band), ("rect", rect), ("border", border)];
const PAINTS: [(&str, ReadStroke); 10] = [
    ("fill", fill),
    ("noise", noise),
    ("gradient", gradient),
    ("stripes", stripes),
    ("spots", spots),
    ("bricks", bricks),
    ("stamp", stamp),
    ("eyes", eyes),
    ("shade", shade),
    ("erase", |_| Ok(Stroke { pattern: Pattern::Erase, grain: 0.0, seed: 0 })),
];

pub fn install(lua: &Lua, core: &Table) -> Result<()> {
    lua.set_app_data(Budget::default());
    core.get::<Table>("api")?.set("Textures", lua.create_table_from([("paint", lua.create_function(paint)?)])?)
}

fn budget(lua: &Lua) -> AppDataRefMut<'_, Budget> {
    lua.app_data_mut().expect("`install` has run")
}

fn paint(lua: &Lua, (id, subject, draw): (Value, Value, Value)) -> Result<String> {
    let id = args::id(lua, &id, "the id given to `Textures.paint`")?;
    let longest = context(lua).env.settings.limits.texture_side;
    let (surface, draw) = match (&subject, model_argument(lua, &subject)) {
        (_, Some(model)) => (Surface::of(model, longest), &draw),
        (Value::Function(_), _) => (Surface::flat(Vec2::splat(16.0), longest), &subject),
        (Value::Table(size), _) if size.raw_len() == 2 => {
            (Surface::flat(args::numbers(&subject, "a texture's size")?.into(), longest), &draw)
        }
        _ => return args::wrong("what is painted", "a model made with `.new()`, or {width, height}", &subject),
    };
    let draw: Function = args::function(draw, "the last argument of `Textures.paint`")?;
    let (painting, brush) = surface.and_then(|surface| Painting::new(surface, &mut budget(lua))).or_else(refuse)?;
    let painting = Arc::new(Mutex::new(Some(painting)));
    let drawn = draw.call::<()>(LuaBrush { painting: painting.clone(), brush });
    let painting = painting.lock().take().expect("only this call ends the painting");
    if let Err(error) = drawn {
        painting.abandon(&mut budget(lua));
        return Err(error);
    }
    let texture = Texture::lazy(id.clone(), move || painting.into_image());
    record(lua, "Textures.paint", 0, |draft| draft.registrations.textures.push(texture))?;
    Ok(id.to_string())
}

impl LuaBrush {
    fn receiver(value: &Value, method: &str) -> Result<Self> {
        match value.as_userdata().and_then(|data| data.borrow::<Self>().ok()) {
            Some(this) => Ok(this.clone()),
            None => refuse(format!("call `{method}` with a colon, as in `brush:{method}(...)`")),
        }
    }
}

impl UserData for LuaBrush {
    fn add_methods<M: UserDataMethods<Self>>(methods: &mut M) {
        for (name, narrow) in NARROWS {
            methods.add_function(name, move |lua, (this, given): (Value, Variadic<Value>)| {
                let this = Self::receiver(&this, name)?;
                budget(lua).spend_on_faces(this.brush.weight() * given.len().max(1)).or_else(refuse)?;
                Ok(Self { brush: narrow(&this.brush, &given)?, ..this })
            });
        }
        for (name, paint) in PAINTS {
            methods.add_function(name, move |lua, (value, given): (Value, Variadic<Value>)| {
                let (this, stroke) = (Self::receiver(&value, name)?, paint(&given)?);
                match &mut *this.painting.lock() {
                    Some(painting) => painting.add(&this.brush, stroke, &mut budget(lua)).or_else(refuse)?,
                    None => refuse("a brush cannot paint once the function given to `Textures.paint` has returned")?,
                }
                Ok(value)
            });
        }
        methods.add_meta_function(MetaMethod::Index, |_, (_, key): (Value, Value)| {
            let known: Vec<_> = NARROWS.map(|(name, _)| name).into_iter().chain(PAINTS.map(|(name, _)| name)).collect();
            args::unknown::<()>("method of a brush", &args::text(&key, "the name of a brush's method")?, &known)
        });
    }
}

fn nth(given: &[Value], index: usize) -> &Value {
    given.get(index).unwrap_or(&Value::Nil)
}

fn each<T>(given: &[Value], call: &str, read: impl Fn(&Value, &str) -> Result<T>) -> Result<Vec<T>> {
    if !(1..=MAX_NAMES).contains(&given.len()) {
        return refuse(format!("`{call}` takes 1 to {MAX_NAMES} names, and got {}", given.len()));
    }
    given.iter().map(|value| read(value, &format!("the {call}"))).collect()
}

fn whole(value: &Value, what: &str, low: f32) -> Result<i32> {
    let number = Some(args::within(low, MAX_SIDE)(value, what)?).filter(|number| number.fract() == 0.0);
    number.map_or_else(|| args::wrong(what, "a whole number", value), |number| Ok(number as i32))
}

fn place(value: &Value, what: &str) -> Result<i32> {
    whole(value, what, -MAX_SIDE)
}

fn count(value: &Value, what: &str) -> Result<i32> {
    whole(value, what, 1.0)
}

fn colour(value: &Value, what: &str) -> Result<Colour> {
    Ok(Colour::new(Vec4::from_array(args::colour(value, what)?)))
}

fn side(value: &Value, what: &str) -> Result<Face> {
    Ok(Face::ALL[args::choice(value, what, &Face::ALL.map(Face::name))?])
}

fn part(brush: &Brush, given: &[Value]) -> Result<Brush> {
    brush.parts(&each(given, "part", args::text)?).or_else(refuse)
}

fn boxes(brush: &Brush, given: &[Value]) -> Result<Brush> {
    let pick = |value: &Value, what: &str| match value {
        Value::String(_) => args::text(value, what).map(Pick::Name),
        _ => Ok(Pick::Number(count(value, what)? as usize)),
    };
    brush.boxes(&each(given, "box", pick)?).or_else(refuse)
}

fn face(brush: &Brush, given: &[Value]) -> Result<Brush> {
    let names = [&Face::ALL.map(Face::name)[..], &["sides", "around"]].concat();
    let faces = each(given, "face", |value, what| {
        let index = args::choice(value, what, &names)?;
        Ok(match names[index] {
            "sides" => vec![Face::Left, Face::Right],
            "around" => vec![Face::Left, Face::Right, Face::Front, Face::Back],
            _ => vec![Face::ALL[index]],
        })
    })?;
    Ok(brush.faces(&faces.concat()))
}

fn band(brush: &Brush, given: &[Value]) -> Result<Brush> {
    let (side, depth) = (side(nth(given, 0), "a band's side")?, args::positive(nth(given, 1), "a band's depth")?);
    let options = Options::new(nth(given, 2), "band", &["skip", "ragged"])?;
    let [skip, ragged] = ["skip", "ragged"].map(|key| options.get(key, args::not_negative));
    Ok(brush.band(side, depth, skip?.unwrap_or(0.0), ragged?.unwrap_or(0.0)))
}

fn rect(brush: &Brush, given: &[Value]) -> Result<Brush> {
    let corner = IVec2::new(place(nth(given, 0), "`x`")?, place(nth(given, 1), "`y`")?);
    Ok(brush.rect(corner, IVec2::new(count(nth(given, 2), "`width`")?, count(nth(given, 3), "`height`")?)))
}

fn border(brush: &Brush, given: &[Value]) -> Result<Brush> {
    Ok(brush.border(given.first().map_or(Ok(1), |width| count(width, "a border's width"))?))
}

/// Reads the options that every stroke has, and lets `pattern` read those named in `own`.
fn stroke(call: &str, options: &Value, own: &[&str], pattern: impl Fn(&Options) -> Result<Pattern>) -> Result<Stroke> {
    let options = Options::new(options, call, &[own, &["grain", "seed"]].concat())?;
    let pattern = pattern(&options)?;
    let usual_grain = if matches!(pattern, Pattern::Stamp(_)) { 0.0 } else { 1.0 };
    let grain = options.get("grain", args::within(0.0, 4.0))?.unwrap_or(usual_grain);
    Ok(Stroke { pattern, grain, seed: options.get("seed", args::number)?.map_or(0, f32::to_bits) })
}

fn fill(given: &[Value]) -> Result<Stroke> {
    let colour = colour(nth(given, 0), "the paint")?;
    stroke("fill", nth(given, 1), &[], |_| Ok(Pattern::Fill(colour)))
}

fn noise(given: &[Value]) -> Result<Stroke> {
    let colour = colour(nth(given, 0), "the paint")?;
    let size = |value: &Value, what: &str| match value {
        Value::Table(_) => Ok(args::vec3(value, what)?.clamp(Vec3::ONE, Vec3::splat(MAX_SIDE))),
        _ => args::within(1.0, MAX_SIDE)(value, what).map(Vec3::splat),
    };
    stroke("noise", nth(given, 1), &["amount", "size"], |options| {
        let amount = options.get("amount", args::within(0.0, 1.0))?.unwrap_or(0.3);
        Ok(Pattern::Noise { colour, amount, size: options.get("size", size)?.unwrap_or(Vec3::splat(2.0)) })
    })
}

fn gradient(given: &[Value]) -> Result<Stroke> {
    let (from, to) = (colour(nth(given, 0), "the first paint")?, colour(nth(given, 1), "the second paint")?);
    stroke("gradient", nth(given, 2), &["toward"], |options| {
        Ok(Pattern::Gradient { from, to, toward: options.get("toward", side)?.unwrap_or(Face::Bottom) })
    })
}

fn stripes(given: &[Value]) -> Result<Stroke> {
    let colour = colour(nth(given, 0), "the paint")?;
    stroke("stripes", nth(given, 1), &["axis", "width", "gap", "offset", "wobble"], |options| {
        Ok(Pattern::Stripes {
            colour,
            axis: options.get("axis", |value, what| args::choice(value, what, &["x", "y", "z"]))?.unwrap_or(1),
            width: options.get("width", args::positive)?.unwrap_or(1.0),
            gap: options.get("gap", args::positive)?.unwrap_or(2.0),
            offset: options.get("offset", args::number)?.unwrap_or(0.0),
            wobble: options.get("wobble", args::not_negative)?.unwrap_or(0.0),
        })
    })
}

fn spots(given: &[Value]) -> Result<Stroke> {
    let colour = colour(nth(given, 0), "the paint")?;
    stroke("spots", nth(given, 1), &["size", "spacing"], |options| {
        let size = options.get("size", count)?.unwrap_or(2);
        Ok(Pattern::Spots { colour, size, spacing: options.get("spacing", count)?.unwrap_or(size + 3).max(size) })
    })
}

fn bricks(given: &[Value]) -> Result<Stroke> {
    let mortar = colour(nth(given, 0), "the mortar")?;
    stroke("bricks", nth(given, 1), &["width", "height"], |options| {
        let size = IVec2::new(options.get("width", count)?.unwrap_or(8), options.get("height", count)?.unwrap_or(4));
        Ok(Pattern::Bricks { mortar, size })
    })
}

fn placed(mut stamp: Stamp, options: &Options) -> Result<Pattern> {
    stamp.x = options.get("x", place)?.or(stamp.x);
    stamp.y = options.get("y", place)?.or(stamp.y);
    stamp.mirror = options.get("mirror", args::flag)?.unwrap_or(stamp.mirror);
    Ok(Pattern::Stamp(stamp))
}

fn stamp(given: &[Value]) -> Result<Stroke> {
    let art = match nth(given, 0) {
        // A string is indented with the script around it. The rows of a list are not, so their spaces count.
        Value::String(art) => {
            let art = art.to_string_lossy();
            art.trim().lines().flat_map(|line| [line.trim(), "\n"]).collect()
        }
        rows @ Value::Table(_) => args::texts(rows, "a stamp's rows")?.join("\n"),
        other => return args::wrong("a stamp", "a string or a list of rows", other),
    };
    let palette = args::table(nth(given, 1), "a stamp's palette")?;
    let mut colours = foldhash::HashMap::default();
    for letter in art.chars().take(Stamp::MAX_LETTERS) {
        if let std::collections::hash_map::Entry::Vacant(entry) = colours.entry(letter) {
            let value = Some(palette.raw_get::<Value>(letter.to_string())?).filter(|value| !value.is_nil());
            entry.insert(value.map(|value| colour(&value, &format!("`{letter}` in the palette"))).transpose()?);
        }
    }
    stroke("stamp", nth(given, 2), &["x", "y", "mirror"], |options| {
        placed(Stamp::parse(&art, |letter| *colours.get(&letter)?).or_else(refuse)?, options)
    })
}

fn eyes(given: &[Value]) -> Result<Stroke> {
    stroke("eyes", nth(given, 0), &["style", "iris", "x", "y", "mirror"], |options| {
        let style = options.get("style", |value, what| args::choice(value, what, &EYE_STYLES.map(|(name, _)| name)))?;
        placed(Stamp::eyes(style.unwrap_or(0), options.get("iris", colour)?), options)
    })
}

fn shade(given: &[Value]) -> Result<Stroke> {
    Ok(Stroke { pattern: Pattern::Shade(args::within(-1.0, 1.0)(nth(given, 0), "the shade")?), grain: 0.0, seed: 0 })
}

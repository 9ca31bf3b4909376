//! The methods that give a part its shape: `addBox` and its kin, `addQuad`, `clearBoxes`, `addLocator`, `texOffs`,
//! `setTexSize` and `setBindRot`. Exports them to `scripts/core` as `shape`.

use super::model::{ModelBuilder, SHAPE_BYTES, models};
use crate::diagnostic::Diagnostic;
use crate::id::did_you_mean;
use crate::model::{CubeDef, CubeUv, Face, FaceUv, LocatorDef, PolygonDef};
use crate::script::sandbox::args::{self, Options};
use crate::script::sandbox::context::context;
use crate::script::sandbox::errors::here;
use crate::script::sandbox::raise::{raise, refuse};
use glam::{Vec2, Vec3};
use mlua::{Lua, Result, Table, Value, Variadic};

pub fn install(lua: &Lua, native: &Table) -> Result<()> {
    native.set("shape", lua.create_function(shape)?)
}

fn shape(
    lua: &Lua,
    (method, model, part, mirror, values): (String, usize, usize, bool, Variadic<Value>),
) -> Result<()> {
    let (span, mut context, mut models) = (here(lua), context(lua), models(lua));
    let builder = models.builder(model)?;
    if part >= builder.def.parts.len() {
        return refuse("this part is not of this model");
    }
    if method.starts_with("add") {
        let limit = context.env.settings.limits.cubes;
        builder.shapes += 1;
        if builder.shapes > limit {
            return refuse(format!("`{}` is past the limit of {limit} cubes in one model", builder.def.name));
        }
        context.charge(SHAPE_BYTES)?;
    }
    let def = &mut builder.def.parts[part];
    match method.as_str() {
        "texOffs" => builder.offsets[part] = named(&method, &values, ["u", "v"])?.into(),
        "clearBoxes" => (def.cubes, def.polygons) = Default::default(),
        "setTexSize" => def.sheet = Some(named(&method, &values, ["width", "height"])?.into()),
        "setBindRot" => def.bind_rotation = named(&method, &values, ["x", "y", "z"])?.into(),
        "addQuad" => def.polygons.push(PolygonDef { span, ..polygon(&values)? }),
        "addLocator" => {
            let name = args::text(values.first().unwrap_or(&Value::Nil), "a locator's name")?;
            let offset = named(&method, &values[1..], ["x", "y", "z"])?.into();
            def.locators.push(LocatorDef { name, offset, rotation: Vec3::ZERO, inherits_scale: true });
        }
        _ => {
            let mut cube = CubeDef { span, ..cube(&method, &values, builder.offsets[part], mirror)? };
            let warning = use_named_offset(builder, part, &mut cube);
            if let (Some(warning), Some(draft)) = (warning, &mut context.draft) {
                draft.registrations.warnings.push(warning);
            }
            builder.def.parts[part].cubes.push(cube);
        }
    }
    Ok(())
}

/// The first `N` arguments, which must all be numbers.
fn named<const N: usize>(method: &str, values: &[Value], names: [&str; N]) -> Result<[f32; N]> {
    if values.len() < N {
        return refuse(format!("`{method}` needs {N} numbers ({}), and got {}", names.join(", "), values.len()));
    }
    let mut numbers = [0.0; N];
    for ((number, value), name) in numbers.iter_mut().zip(values).zip(names) {
        *number = args::number(value, "").or_else(|_| args::number(value, &format!("`{name}` of `{method}`")))?;
    }
    Ok(numbers)
}

fn cube(method: &str, values: &[Value], offset: Vec2, mirror: bool) -> Result<CubeDef> {
    let (name, values) = match values.split_first() {
        Some((name @ Value::String(_), rest)) => (Some(args::text(name, "a box's name")?), rest),
        _ => (None, values),
    };
    let [x, y, z, w, h, d] = named(method, values, ["x", "y", "z", "width", "height", "depth"])?;
    let mut cube = CubeDef { name, mirror, ..CubeDef::new(Vec3::new(x, y, z), Vec3::new(w, h, d), offset) };
    cube.uv = CubeUv::Box { offset, floor: false, flip_bottom: method == "addHumanoidBox" };
    match values.get(6) {
        None | Some(Value::Nil) => {}
        Some(options @ Value::Table(_)) => apply_options(&mut cube, method, options)?,
        Some(grow) => cube.grow = Vec3::splat(args::number(grow, &format!("the grow of `{method}`"))?),
    }
    let most = if method == "addBoxWithMask" { 8 } else { 7 };
    if most == 8 {
        cube.mask = mask(values.get(7).unwrap_or(&Value::Nil), "the mask of `addBoxWithMask`")?;
    }
    if values.iter().skip(most).any(|extra| !extra.is_nil()) {
        let error = Diagnostic::error(format!("`{method}` takes {most} arguments at most, and got {}", values.len()));
        return raise(error.with_help("give other settings in a table, such as `{ grow = 0.5, mirror = true }`"));
    }
    Ok(cube)
}

fn mask(value: &Value, what: &str) -> Result<u8> {
    match args::as_f64(value) {
        Some(bits) if bits.fract() == 0.0 && (0.0..=f64::from(CubeDef::ALL_FACES)).contains(&bits) => Ok(bits as u8),
        _ => args::wrong(what, "a whole number from 0 to 63, with a bit for each face", value),
    }
}

fn apply_options(cube: &mut CubeDef, method: &str, options: &Value) -> Result<()> {
    let options = Options::new(options, method, &["grow", "mask", "mirror", "rotation", "pivot", "uv"])?;
    let grow = |value: &Value, what: &str| match value {
        Value::Table(_) => args::vec3(value, what),
        _ => args::number(value, what).map(Vec3::splat),
    };
    cube.grow = options.get("grow", grow)?.unwrap_or_default();
    cube.mask = options.get("mask", mask)?.unwrap_or(cube.mask);
    cube.mirror = options.get("mirror", args::flag)?.unwrap_or(cube.mirror);
    cube.rotation = options.get("rotation", args::vec3)?.unwrap_or_default();
    cube.pivot = options.get("pivot", args::vec3)?;
    if let Some(faces) = options.get("uv", |faces, _| Options::new(faces, "uv", &Face::ALL.map(Face::name)))? {
        let mut uvs = [None; 6];
        for face in Face::ALL {
            uvs[face as usize] = faces.get(face.name(), face_uv)?;
        }
        cube.uv = CubeUv::Faces(Box::new(uvs));
    }
    Ok(())
}

fn face_uv(value: &Value, what: &str) -> Result<FaceUv> {
    let [u1, v1, u2, v2] = args::numbers(value, what)?;
    let quarter_turns = match args::table(value, what)?.raw_get("rotation")? {
        Value::Nil => 0,
        Value::Integer(degrees @ (0 | 90 | 180 | 270)) => (degrees / 90) as u8,
        other => return args::wrong("a face's `rotation`", "0, 90, 180 or 270", &other),
    };
    Ok(FaceUv { from: Vec2::new(u1, v1), to: Vec2::new(u2, v2), quarter_turns, slot: 0 })
}

/// Moves a named box to its entry in `setMapTex`, or gives the warning that it has none.
fn use_named_offset(builder: &ModelBuilder, part: usize, cube: &mut CubeDef) -> Option<Diagnostic> {
    let (name, CubeUv::Box { offset, .. }) = (cube.name.as_ref()?, &mut cube.uv) else { return None };
    let part = &builder.def.parts[part].name;
    let key = format!("{part}.{name}");
    if let Some(found) = builder.named_offsets.get(&key).or_else(|| builder.named_offsets.get(part)) {
        *offset = *found;
        return None;
    }
    let near = did_you_mean(&key, builder.named_offsets.keys().take(1000).map(String::as_str));
    let help = match part.as_str() {
        "" => "name the part, as in `ModelPart.new(self, \"head\")`, and call `self:setMapTex` first".into(),
        _ => near.unwrap_or_else(|| format!("call `self:setMapTex(\"{key}\", u, v)` first")),
    };
    let message = format!("the box `{name}` has no named texture offset, so it uses ({}, {})", offset.x, offset.y);
    Some(Diagnostic::warning(message).at(&cube.span).with_help(help))
}

fn polygon(values: &[Value]) -> Result<PolygonDef> {
    if !matches!(values.len(), 3 | 4) {
        return refuse(format!("`addQuad` needs 3 or 4 corners, each {{x, y, z, u, v}}, and got {}", values.len()));
    }
    let mut polygon = PolygonDef { corners: [Vec3::ZERO; 4], uvs: [Vec2::ZERO; 4], slot: 0, span: None };
    for corner in 0..4 {
        let [x, y, z, u, v] = args::numbers(&values[corner.min(values.len() - 1)], "a corner, {x, y, z, u, v},")?;
        (polygon.corners[corner], polygon.uvs[corner]) = (Vec3::new(x, y, z), Vec2::new(u, v));
    }
    Ok(polygon)
}

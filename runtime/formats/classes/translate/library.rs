//! The functions of Java, the game and Citadel that are one call in Lua.

use super::super::dialects::is_one_of;
use super::value::{Kind, Result, Value, join};

/// Their names; a letter for each argument, the object before the dot included; the Lua; and a letter for the result.
///
/// The letters are those of [`kind`]. `*` takes the rest as a list of parts. `=` is an int when every argument is one. In
/// the Lua, `$` is the name that was called, `...` is every argument, and `$1` is the first.
#[rustfmt::skip]
const FUNCTIONS: &[(&str, &str, &str, char)] = &[
    ("Math.floor floorf", "n", "math.floor(...)", 'n'),
    ("Math.ceil ceilf", "n", "math.ceil(...)", 'n'),
    ("Math.random", "", "math.random()", 'n'),
    ("floor ceil", "n", "math.$(...)", 'i'),
    ("floor_float floor_double", "n", "math.floor(...)", 'i'),
    ("sin cos tan asin acos atan sinh cosh tanh exp log log10 sqrt", "n", "math.$(...)", 'n'),
    ("atan2 pow fmod", "nn", "math.$(...)", 'n'),
    ("abs fabs", "n", "math.abs(...)", '='),
    ("min max", "nn", "math.$(...)", '='),
    ("sqrt_float sqrt_double", "n", "math.sqrt(...)", 'n'),
    ("toRadians", "n", "math.rad(...)", 'n'),
    ("toDegrees", "n", "math.deg(...)", 'n'),
    ("round", "n", "mth.round(...)", 'i'),
    ("sign", "n", "mth.signum(...)", 'i'),
    ("signum frac", "n", "mth.$(...)", 'n'),
    ("square wrapDegrees", "n", "mth.$(...)", '='),
    ("wrapAngleTo180_float", "n", "mth.wrapDegrees(...)", 'n'),
    ("triangleWave degreesDifference", "nn", "mth.$(...)", 'n'),
    ("wrap", "nn", "mth.triangleWave(...)", 'n'),
    ("positiveModulo floorMod", "nn", "mth.positiveModulo(...)", '='),
    ("clamp clamp_float clamp_int", "nnn", "mth.clamp(...)", '='),
    ("lerp clampedLerp inverseLerp rotLerp approach", "nnn", "mth.$(...)", 'n'),
    ("lerpAngleDegrees interpolateAngle", "nnn", "mth.rotLerp(...)", 'n'),

    ("RandomSource.create Random.create", "", "java.random(0)", 'r'),
    ("RandomSource.create Random.create", "n", "java.random(...)", 'r'),
    ("nextInt", "rn", "$1:nextInt($2)", 'i'),
    ("nextFloat nextDouble", "r", "$1:$()", 'n'),
    ("nextBoolean", "r", "$1:nextBoolean()", 'b'),
    ("setSeed", "rn", "$1:setSeed($2)", 'v'),

    ("getChild", "pt", "java.getChild(...)", 'p'),
    ("hasChild", "pt", "java.hasChild(...)", 'b'),
    ("getAllParts traverse", "p", "java.allParts(...)", 'l'),
    ("setPos setRotationPoint setPivot setOrigin", "pnnn", "$1:setPos($2, $3, $4)", 'p'),
    ("setRotation setAngles", "pnnn", "$1:setRot($2, $3, $4)", 'p'),
    ("setRotateAngle setRotationAngle", "pnnn", "$1:setRot($2, $3, $4)", 'v'),
    ("copyFrom copyModelAngles copyTransform copyPositionAndRotation", "pp", "java.copyPose(...)", 'v'),
    ("bobArms swingArms", "ppn", "java.bobArms(...)", 'v'),
    ("bobModelPart swingArm", "pnn", "java.bobArm(...)", 'v'),
    ("extend add", "gn", "java.grow(...)", 'g'),
    ("extend add", "gnnn", "java.grow(...)", 'g'),
    ("LayerDefinition.create TexturedModelData.of", "pnn", "java.layer(...)", 'p'),

    ("animate updateAnimation", "ocn", "java.animate(self, ...)", 'v'),
    ("animate updateAnimation", "ocnn", "java.animate(self, ...)", 'v'),
    ("apply", "con", "java.animate(self, $2, $1, $3)", 'v'),
    ("apply", "conn", "java.animate(self, $2, $1, $3, $4)", 'v'),
    ("animateWalk animateMovement applyWalk applyWalking", "cnnnn", "java.animateWalk(self, ...)", 'v'),
    ("applyStatic", "c", "self:applyClip($1, 0, 1)", 'v'),

    ("updateDefaultPose", "", "citadel.updateDefaultPose(self)", 'v'),
    ("walk swing flap", "pnnbnnnn", "citadel.$(...)", 'v'),
    ("bob", "pnnbnn", "citadel.bob(...)", 'v'),
    ("chainWave chainSwing chainFlap", "lnnnnn", "citadel.$(...)", 'v'),
    ("faceTarget", "nnn*", "citadel.faceTarget(...)", 'v'),
    ("progressRotation progressPosition progressRotationPrev progressPositionPrev", "pnnnnn", "citadel.$(...)", 'v'),
    ("setScale", "pnnn", "citadel.setScale(...)", 'v'),
    ("ModelAnimator.create", "", "citadel.animator()", 'a'),
    ("update", "ao", "$1:update($2)", 'v'),
    ("setAnimation", "ao", "$1:setAnimation($2)", 'b'),
    ("startKeyframe setStaticKeyframe resetKeyframe", "an", "$1:$($2)", 'v'),
    ("endKeyframe", "a", "$1:endKeyframe()", 'v'),
    ("rotate move", "apnnn", "$1:$($2, $3, $4, $5)", 'v'),

    ("pushPose push pushMatrix glPushMatrix", "s", "$1:push()", 'v'),
    ("popPose pop popMatrix glPopMatrix", "s", "$1:pop()", 'v'),
    ("translate translatef translated glTranslatef glTranslated", "snnn", "$1:translate($2, $3, $4)", 'v'),
    ("scale scalef scaled glScalef glScaled", "snnn", "$1:scale($2, $3, $4)", 'v'),
];

fn kind(letter: char) -> Kind {
    match letter {
        'i' => Kind::Int,
        'n' => Kind::Float,
        'b' => Kind::Flag,
        't' => Kind::Text,
        'p' => Kind::Part,
        'l' | '*' => Kind::List(Box::new(Kind::Part)),
        'g' => Kind::Grow,
        'c' => Kind::Clip,
        's' => Kind::Stack,
        'a' => Kind::Animator,
        'r' => Kind::Random,
        'o' => Kind::Object,
        _ => Kind::Void,
    }
}

/// `None` when no function has that name and that many arguments. `class` may be empty.
pub fn call(class: &str, name: &str, arguments: &[Value]) -> Option<Result<Value>> {
    // C has `sinf` for floats.
    let names = [&format!("{class}.{name}"), name, name.strip_suffix('f').unwrap_or(name)];
    let fits = |letters: &str| match letters.strip_suffix('*') {
        Some(fixed) => arguments.len() >= fixed.len(),
        None => arguments.len() == letters.len(),
    };
    let row = |wanted| FUNCTIONS.iter().find(|row| is_one_of(row.0, wanted) && fits(row.1)).map(|row| (wanted, row));
    let (name, &(_, letters, lua, result)) = names.into_iter().find_map(row)?;
    let argument = |(at, letter)| match (letter, &arguments[at..]) {
        ('*', rest) if !matches!(rest, [Value { kind: Kind::List(_), .. }]) => {
            Ok(Value::list(&rest.iter().map(|part| part.clone().convert(&Kind::Part)).collect::<Result<Vec<_>>>()?))
        }
        ('n', rest) => rest[0].clone().into_number(),
        (_, rest) => rest[0].clone().convert(&kind(letter)),
    };
    let write = |arguments: Vec<Value>| {
        let is_int = arguments.iter().all(|argument| argument.kind == Kind::Int);
        let result = if result != '=' {
            kind(result)
        } else if is_int {
            Kind::Int
        } else {
            Kind::Float
        };
        Value::call(fill(lua, name, &arguments), result)
    };
    Some(letters.chars().enumerate().map(argument).collect::<Result<_>>().map(write))
}

/// In one pass, since an argument may be a text with a `$` in it.
fn fill(mut template: &str, name: &str, arguments: &[Value]) -> String {
    let mut lua = String::new();
    while let Some(first) = template.chars().next() {
        let (piece, length) = match template.as_bytes() {
            [b'.', b'.', b'.', ..] => (join(arguments), 3),
            [b'$', b'1', b':', ..] => (arguments[0].at(super::value::Level::Name), 2),
            [b'$', digit @ b'1'..=b'9', ..] => (arguments[usize::from(digit - b'1')].lua.clone(), 2),
            [b'$', ..] => (name.into(), 1),
            _ => (first.into(), 1),
        };
        lua += &piece;
        template = &template[length..];
    }
    lua
}

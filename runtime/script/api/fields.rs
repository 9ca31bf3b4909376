//! An entity's fields, as Lua names them.

use crate::diagnostic::printable;
use crate::host::EntityState;
use crate::script::sandbox::args;
use crate::script::sandbox::convert::widen;
use crate::script::sandbox::raise::{raise, refuse};
use mlua::{IntoLua, Lua, Result, Value};

macro_rules! fields {
    ($($field:ident $name:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Field { $($field,)* }

        impl Field {
            pub const ALL: &[Self] = &[$(Self::$field,)*];
            pub const NAMES: &[&str] = &[$($name,)*];

            /// [`Field::number`] of each, with no loop to run.
            #[inline]
            pub fn numbers(entity: &EntityState) -> [f64; Self::ALL.len()] {
                [$(Self::$field.number(entity),)*]
            }

            #[inline]
            fn from_name(name: &str) -> Option<Self> {
                match name { $($name => Some(Self::$field),)* _ => None }
            }
        }
    };
}

fields! {
    Id "id", Type "type", X "x", Y "y", Z "z", Vx "vx", Vy "vy", Vz "vz", Yaw "yaw", OnGround "onGround", Age "age",
    Health "health", HurtTime "hurtTime", Young "young", Riding "riding", LastHit "lastHit", Name "name",
    HeadYaw "headYaw", HeadPitch "headPitch", AttackTime "attackTime", Data "data", Anim "anim",
}

/// What a field holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Holds {
    Number,
    Flag,
    Text,
    Table,
}

const METHODS: [&str; 6] = ["wander", "moveTo", "damage", "remove", "setVariable", "channel"];
const MAX_NAME_BYTES: usize = 256;

impl Field {
    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }

    /// By its name, or by its place in [`Field::ALL`], which is quicker to pass.
    pub fn find(key: &Value) -> Result<Self> {
        if let Some(field) = key.as_usize().and_then(|index| Self::ALL.get(index)) {
            return Ok(*field);
        }
        let Some(name) = key.as_string().and_then(|name| name.to_str().ok()) else {
            return args::wrong("the name of an entity's field", "a string", key);
        };
        match Self::from_name(&name) {
            Some(field) => Ok(field),
            None if METHODS.contains(&&*name) => refuse(format!("`entity:{name}` cannot be called while drawing")),
            None => {
                let near = crate::id::did_you_mean(&name, Self::NAMES.iter().copied().chain(METHODS));
                let error = crate::Diagnostic::error(format!("an entity has no field `{name}`")).or_help(near);
                raise(error.with_help(format!("keep values of your own in `entity.data.{name}`")))
            }
        }
    }

    pub fn holds(self) -> Holds {
        match self {
            Self::OnGround | Self::Young | Self::Riding => Holds::Flag,
            Self::Type | Self::LastHit | Self::Name => Holds::Text,
            Self::Data | Self::Anim => Holds::Table,
            _ => Holds::Number,
        }
    }

    /// A number, or 1 or 0 for a flag.
    #[inline(always)]
    pub fn number(self, entity: &EntityState) -> f64 {
        match self {
            Self::Id => entity.id as f64,
            Self::X => widen(entity.position.x),
            Self::Y => widen(entity.position.y),
            Self::Z => widen(entity.position.z),
            Self::Vx => widen(entity.velocity.x),
            Self::Vy => widen(entity.velocity.y),
            Self::Vz => widen(entity.velocity.z),
            Self::Yaw => widen(entity.yaw),
            Self::Age => widen(entity.age),
            Self::Health => widen(entity.health),
            Self::HurtTime => widen(entity.hurt_time),
            Self::HeadYaw => widen(entity.head_yaw),
            Self::HeadPitch => widen(entity.head_pitch),
            Self::AttackTime => widen(entity.attack_time),
            Self::OnGround => entity.on_ground.into(),
            Self::Young => entity.young.into(),
            Self::Riding => entity.riding.into(),
            Self::Type | Self::LastHit | Self::Name | Self::Data | Self::Anim => 0.0,
        }
    }

    pub fn get(self, lua: &Lua, entity: &EntityState) -> Result<Value> {
        match self {
            Self::Type => entity.kind.as_str().into_lua(lua),
            Self::LastHit => entity.last_hit().into_lua(lua),
            Self::Name => entity.name().into_lua(lua),
            _ if self.holds() == Holds::Flag => Ok(Value::Boolean(self.number(entity) != 0.0)),
            _ => Ok(Value::Number(self.number(entity))),
        }
    }

    pub fn set(self, entity: &mut EntityState, value: &Value) -> Result<()> {
        let what = || format!("`entity.{}`", self.name());
        let number = match self {
            Self::X => &mut entity.position.x,
            Self::Y => &mut entity.position.y,
            Self::Z => &mut entity.position.z,
            Self::Vx => &mut entity.velocity.x,
            Self::Vy => &mut entity.velocity.y,
            Self::Vz => &mut entity.velocity.z,
            Self::Yaw => &mut entity.yaw,
            Self::Health => &mut entity.health,
            Self::HeadYaw => &mut entity.head_yaw,
            Self::HeadPitch => &mut entity.head_pitch,
            Self::AttackTime => &mut entity.attack_time,
            Self::Young | Self::Riding => {
                let flag = if self == Self::Young { &mut entity.young } else { &mut entity.riding };
                *flag = value.as_boolean().map_or_else(|| args::flag(value, &what()), Ok)?;
                return Ok(());
            }
            Self::Name => {
                let name = if value.is_nil() { None } else { Some(printable(&args::text(value, &what())?)) };
                entity.set_name(name.as_deref().map(|name| &name[..name.floor_char_boundary(MAX_NAME_BYTES)]));
                return Ok(());
            }
            _ => return refuse(format!("{} can only be read", what())),
        };
        *number = args::number(value, "").or_else(|_| args::number(value, &what()))?;
        Ok(())
    }
}

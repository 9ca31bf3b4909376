//! The one table of an entity's fields. Ticks, drawing callbacks and Molang all read it, and it knows none of them.

use super::EntityState;
use crate::id::Id;
use crate::model::Model;
use crate::value::widen;
use glam::{Vec3, Vec3Swizzles};
use std::sync::Arc;

pub(crate) const TICKS_A_SECOND: f32 = 20.0;

/// How a field is read and, where it has a second function, written.
#[derive(Clone, Copy)]
pub(crate) enum Access {
    Number(fn(&EntityState) -> f32, Option<fn(&mut EntityState, f32)>),
    /// A number that 32 bits cannot hold.
    Wide(fn(&EntityState) -> f64),
    Flag(fn(&EntityState) -> bool, Option<fn(&mut EntityState, bool)>),
    Text(fn(&EntityState) -> Option<&str>, Option<WriteText>),
    /// A number that is the same for all of a type.
    OfType(fn(&TypeFacts) -> f32),
    /// Only a VM can make one.
    Table,
}

/// What scripts may ask about an entity's type.
pub(crate) struct TypeFacts {
    pub health: f32,
    pub tags: Vec<String>,
    pub states: Vec<Id>,
    pub seats: Vec<Id>,
    /// Its box, in blocks.
    pub size: Vec3,
    pub gravity: f32,
    pub model: Option<Arc<Model>>,
    pub is_projectile: bool,
    /// False for what shots pass through.
    pub is_target: bool,
}

impl TypeFacts {
    /// For a type that no pack defines, which is mostly a host's own player.
    pub const UNKNOWN: &Self = &Self {
        health: 20.0,
        tags: Vec::new(),
        states: Vec::new(),
        seats: Vec::new(),
        size: Vec3::new(0.6, 1.8, 0.6),
        gravity: 1.0,
        model: None,
        is_projectile: false,
        is_target: true,
    };
}

type WriteText = fn(&mut EntityState, Option<&str>);

macro_rules! writable {
    ($kind:ident, $($member:ident).+) => {
        Access::$kind(|entity| entity.$($member).+, Some(|entity, value| entity.$($member).+ = value))
    };
}

macro_rules! fields {
    ($($field:ident [$($name:literal),+] $access:expr;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub(crate) enum Field { $($field,)* }

        impl Field {
            pub const ALL: &[Self] = &[$(Self::$field,)*];

            const fn names(self) -> &'static [&'static str] {
                match self { $(Self::$field => &[$($name),+],)* }
            }

            #[inline(always)]
            pub fn access(self) -> Access {
                match self { $(Self::$field => $access,)* }
            }

            /// Visits every field with no loop to run, so that each read compiles to a plain load.
            #[inline(always)]
            pub fn each(mut visit: impl FnMut(Self)) {
                $(visit(Self::$field);)*
            }
        }
    };
}

// A name with a dot is Molang's. Lua's has none, and comes first. Those down to `Anim` are copied into each tick's row,
// and the rest are fetched when a script reads them.
fields! {
    Id ["id"] Access::Wide(|entity| entity.id as f64);
    X ["x", "query.position(0)"] writable!(Number, position.x);
    Y ["y", "query.position(1)"] writable!(Number, position.y);
    Z ["z", "query.position(2)"] writable!(Number, position.z);
    Vx ["vx", "query.position_delta(0)"] writable!(Number, velocity.x);
    Vy ["vy", "query.position_delta(1)"] writable!(Number, velocity.y);
    Vz ["vz", "query.position_delta(2)"] writable!(Number, velocity.z);
    Yaw ["yaw", "query.body_y_rotation"] writable!(Number, yaw);
    OnGround ["onGround", "query.is_on_ground"] Access::Flag(|entity| entity.on_ground, None);
    Age ["age"] Access::Wide(age);
    Health ["health", "query.health"] writable!(Number, health);
    HurtTime ["hurtTime", "query.hurt_time"] Access::Number(|entity| entity.hurt_time, None);
    Young ["young", "query.is_baby"] writable!(Flag, young);
    Riding ["riding", "query.is_riding"] writable!(Flag, riding);
    HeadYaw ["headYaw", "query.target_y_rotation", "query.head_y_rotation"] writable!(Number, head_yaw);
    HeadPitch ["headPitch", "query.target_x_rotation", "query.head_x_rotation"] writable!(Number, head_pitch);
    AttackTime ["attackTime", "variable.attack_time"] writable!(Number, attack_time);
    StateTicks ["stateTicks"] Access::Wide(|entity| entity.state_ticks().into());
    Data ["data"] Access::Table;
    Anim ["anim"] Access::Table;

    Type ["type"] Access::Text(|entity| Some(&entity.kind), None);
    LastHit ["lastHit"] Access::Text(EntityState::last_hit, None);
    Name ["name"] Access::Text(EntityState::name, Some(EntityState::set_name));
    State ["state"] Access::Text(|entity| entity.state().map(|name| name.as_str()), None);
    Pace ["pace"] Access::Number(EntityState::pace, Some(EntityState::set_pace));
    MaxHealth ["maxHealth"] Access::OfType(|facts| facts.health);

    LimbSwing ["query.modified_distance_moved"] Access::Number(|entity| entity.limb_swing, None);
    LimbAmount ["query.modified_move_speed"] Access::Number(|entity| entity.limb_amount, None);
    // Limbs swing by 4 for each block walked.
    WalkDistance ["query.walk_distance"] Access::Number(|entity| entity.limb_swing / 4.0, None);
    LifeTime ["query.life_time"] Access::Number(|entity| entity.age / TICKS_A_SECOND, None);
    TimeStamp ["query.time_stamp"] Access::Number(|entity| entity.age.floor(), None);
    FrameAlpha ["query.frame_alpha"] Access::Number(|entity| entity.age.fract(), None);
    IsAlive ["query.is_alive"] Access::Flag(EntityState::is_alive, None);
    DeathTime ["query.death_ticks"] Access::Number(|entity| entity.death_time, None);
    ModelScale ["query.model_scale"] Access::Number(|entity| if entity.young { 1.0 / 32.0 } else { 1.0 / 16.0 }, None);
    IsMoving ["query.is_moving"] Access::Flag(|entity| entity.limb_amount > 0.01 || ground_speed(entity) > 0.01, None);
    GroundSpeed ["query.ground_speed"] Access::Number(ground_speed, None);
    VerticalSpeed ["query.vertical_speed"] Access::Number(|entity| entity.velocity.y * TICKS_A_SECOND, None);
    DirectionX ["query.movement_direction(0)"] Access::Number(|entity| entity.velocity.normalize_or_zero().x, None);
    DirectionY ["query.movement_direction(1)"] Access::Number(|entity| entity.velocity.normalize_or_zero().y, None);
    DirectionZ ["query.movement_direction(2)"] Access::Number(|entity| entity.velocity.normalize_or_zero().z, None);
}

#[inline]
fn age(entity: &EntityState) -> f64 {
    let exact = entity.exact_age();
    if exact == f64::from(entity.age) { widen(entity.age) } else { exact }
}

/// Blocks a second.
fn ground_speed(entity: &EntityState) -> f32 {
    entity.velocity.xz().length() * TICKS_A_SECOND
}

impl Field {
    pub const IN_ROW: usize = Self::Anim as usize + 1;

    /// How many of [`Field::ALL`], from the first, hold all that Lua has a name for.
    pub const IN_LUA: usize = {
        let mut count = Self::ALL.len();
        while Self::ALL[count - 1].lua_name().is_none() {
            count -= 1;
        }
        count
    };

    pub const fn lua_name(self) -> Option<&'static str> {
        let (name, mut at) = (self.names()[0], 0);
        while at < name.len() && name.as_bytes()[at] != b'.' {
            at += 1;
        }
        if at == name.len() { Some(name) } else { None }
    }

    /// Each field that Lua has, with its name there.
    pub fn in_lua() -> impl Iterator<Item = (&'static str, Self)> {
        Self::ALL.iter().filter_map(|&field| Some((field.lua_name()?, field)))
    }

    /// Each name that Molang has for a field, in full and in lower case.
    pub fn in_molang() -> impl Iterator<Item = (&'static str, Self)> {
        let named = |&field: &Self| field.names().iter().map(move |&name| (name, field));
        Self::ALL.iter().flat_map(named).filter(|(name, _)| name.contains('.'))
    }
}

impl Access {
    /// The value as Molang holds it. A flag is 1 or 0, and what is no number of the entity's own is 0.
    #[inline(always)]
    pub fn as_f32(self, entity: &EntityState) -> f32 {
        match self {
            Self::Number(read, _) => read(entity),
            Self::Wide(read) => read(entity) as f32,
            Self::Flag(read, _) => read(entity).into(),
            Self::Text(..) | Self::OfType(_) | Self::Table => 0.0,
        }
    }

    /// The same, as Lua holds it.
    #[inline(always)]
    pub fn as_f64(self, entity: &EntityState) -> f64 {
        match self {
            Self::Number(read, _) => widen(read(entity)),
            Self::Wide(read) => read(entity),
            _ => self.as_f32(entity).into(),
        }
    }
}

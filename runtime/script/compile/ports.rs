//! What the inputs and outputs of a renderer's graph stand for.

use crate::host::Field;

/// The type of a value that only shows when the graph runs. It travels as a number, in a column beside the value's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Kind {
    #[default]
    Nil,
    False,
    True,
    Number,
    Text,
    Table,
}

impl Kind {
    pub const ALL: [Self; 6] = [Self::Nil, Self::False, Self::True, Self::Number, Self::Text, Self::Table];

    #[inline]
    pub fn as_number(self) -> f64 {
        (self as u8).into()
    }
}

/// A key of `entity.data` or `entity.anim`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Key {
    /// Its number among the renderer's texts.
    Text(u32),
    /// The bits of an `f64`.
    Number(u64),
}

/// Somewhere that holds a value of any type.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Source {
    /// The keys that lead to it from `entity.data`.
    Data(Vec<Key>),
    /// An index into the keys of `entity.anim`.
    Anim(usize),
    /// A field that may be nil.
    Field(Field),
    /// A variable of the script's that is known to change, by its place among the guards' variables.
    Variable(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Facet {
    Kind,
    /// A number itself, or the number of a text.
    Content,
    /// What `#` gives for a table.
    Length,
}

/// What `setupAnim` is given, in its order, and then `self.attackTime`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Argument {
    Time,
    Amount,
    Bob,
    HeadYaw,
    HeadPitch,
    AttackTime,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Input {
    Argument(Argument),
    /// The `dt` of `advance`.
    Seconds,
    /// A field that is always a number or always a flag.
    Field(Field),
    /// `entity:channel`, by the number of its id among the texts.
    Channel(u32),
    Value(Source, Facet),
}

/// One instruction of a script: the address of its function's code, and its place in that.
pub type Site = (usize, usize);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Output {
    /// 1 for an entity that Lua must run. Its other outputs mean nothing.
    Failed,
    /// A value that the graph was not built for, and NaN in the lanes that have none.
    Unseen {
        site: Site,
        is_text: bool,
    },
    Pose {
        part: usize,
        field: usize,
    },
    /// One of the columns that material functions write.
    Look(usize),
    /// The number of a text that a material function returns, or 0. It stands for an id or a colour.
    LookText {
        slot: usize,
    },
    /// What `advance` leaves under a key of `entity.anim`. The next output is its content.
    AnimKind(usize),
    AnimContent,
}

impl Input {
    /// Whether it is the same for every entity of a packet.
    pub fn is_uniform(&self) -> bool {
        matches!(self, Self::Seconds | Self::Value(Source::Variable(_), _))
    }
}

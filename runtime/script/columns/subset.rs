//! Some of a packet's entities, such as those that Lua must run.

use crate::host::Crowd;
use crate::model::PACKET;
use crate::script::pose::drawn::Drawing;

pub struct Subset {
    count: usize,
    lanes: [u16; PACKET],
    picks: [u32; PACKET],
}

/// What a graph has left for Lua to run.
#[expect(clippy::large_enum_variant, reason = "a frame must not allocate")]
pub enum Left {
    Nothing,
    Some(Subset),
    All,
}

impl Subset {
    pub fn new(crowd: Crowd, is_wanted: impl Fn(usize) -> bool) -> Self {
        let mut subset = Self { count: 0, lanes: [0; PACKET], picks: [0; PACKET] };
        for (lane, &pick) in crowd.picks.iter().enumerate().filter(|(lane, _)| is_wanted(*lane)) {
            (subset.lanes[subset.count], subset.picks[subset.count]) = (lane as u16, pick);
            subset.count += 1;
        }
        subset
    }

    pub fn lanes(&self) -> &[u16] {
        &self.lanes[..self.count]
    }

    pub fn of<'a>(&'a self, Drawing { crowd, assets }: Drawing<'a>) -> Drawing<'a> {
        Drawing { crowd: Crowd { picks: &self.picks[..self.count], ..crowd }, assets }
    }
}

impl Left {
    /// Those entities, and their lanes when they are not the whole packet.
    pub fn of<'a>(&'a self, drawing: Drawing<'a>) -> Option<(Drawing<'a>, Option<&'a [u16]>)> {
        match self {
            Self::Nothing => None,
            Self::Some(subset) => Some((subset.of(drawing), Some(subset.lanes()))),
            Self::All => Some((drawing, None)),
        }
    }
}

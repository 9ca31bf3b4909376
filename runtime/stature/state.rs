//! One entity's frame, scale, part factors and channel overrides.

use super::easing::Eased;
use super::rig::{Rig, check_path};
use super::{Catalog, Frame, MAX_FACTORS, SCALES, StatureError, Transition, channel, check_range};
use crate::id::Id;
use glam::Vec3;
use std::collections::BTreeMap;
use std::sync::Arc;

/// One entity's frame, scale, part factors and channel overrides. The default changes nothing.
///
/// It serialises as its targets, so a load lands on them. Call [`Stature::refresh`] after deserialising.
#[derive(Clone, Debug, Default)]
pub struct Stature {
    /// Set by command. It is kept while its pack is absent.
    pub(super) applied: Option<Id>,
    pub(super) claimed: Option<Id>,
    pub(super) frame: Option<Arc<Frame>>,
    pub(super) scale: Eased,
    pub(super) frame_scale: Eased,
    /// The frame's `size`, and how far the box has gone over to it from the entity type's own: 1 none, 2 all.
    pub(super) frame_size: Eased,
    pub(super) frame_share: Eased,
    pub(super) factors: Vec<Factor>,
    pub(super) overrides: BTreeMap<Id, f32>,
}

#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub(super) struct Factor {
    pub path: Arc<str>,
    pub own: Eased,
    pub from_frame: Eased,
}

impl PartialEq for Stature {
    fn eq(&self, other: &Self) -> bool {
        let eased = |s: &Self| [s.scale, s.frame_scale, s.frame_size, s.frame_share];
        // A crowd shares its frame, so comparing it rarely goes past the pointer.
        (self.frame.as_ref().map(Arc::as_ptr) == other.frame.as_ref().map(Arc::as_ptr) || self.frame == other.frame)
            && eased(self) == eased(other)
            && (&self.applied, &self.claimed) == (&other.applied, &other.claimed)
            && (&self.factors, &self.overrides) == (&other.factors, &other.overrides)
    }
}

impl Stature {
    /// The frame in force.
    pub fn frame(&self) -> Option<&Arc<Frame>> {
        self.frame.as_ref()
    }

    /// The frame's scale times the entity's own.
    pub fn scale(&self) -> f32 {
        self.scale.now.x * self.frame_scale.now.x
    }

    /// What the whole model is drawn at.
    pub fn model_scale(&self) -> f32 {
        self.channel_with(channel::MODEL, 1.0)
    }

    /// What the shadow is scaled by, on top of [`Stature::model_scale`].
    pub fn shadow_scale(&self) -> f32 {
        self.channel_with(channel::SHADOW, 0.0)
    }

    /// What a held item is scaled by, on top of the hand that holds it.
    pub fn held_item_scale(&self) -> f32 {
        self.channel_with(channel::HELD_ITEM, 0.0)
    }

    /// A channel's value. `None` for an id that no pack defines.
    pub fn channel(&self, catalog: &Catalog, id: &str) -> Option<f32> {
        catalog.channels.get(id).map(|&exponent| self.channel_with(id, exponent))
    }

    fn channel_with(&self, id: &str, exponent: f32) -> f32 {
        let overridden = self.overrides.get(id).or_else(|| self.frame.as_ref()?.channels.get(id));
        overridden.copied().unwrap_or_else(|| self.scale().powf(exponent).min(f32::MAX))
    }

    /// Each part path that has a factor, with its present value: the frame's times the entity's own.
    pub fn factors(&self) -> impl Iterator<Item = (&Arc<str>, Vec3)> {
        self.factors.iter().map(|factor| (&factor.path, factor.own.now * factor.from_frame.now))
    }

    /// The present factor on one path.
    pub fn factor(&self, path: &str) -> Vec3 {
        self.factors().find(|(known, _)| known.eq_ignore_ascii_case(path)).map_or(Vec3::ONE, |(_, factor)| factor)
    }

    /// Whether a player's arms take their factors in first person, as they do unless its frame says otherwise.
    pub fn scales_first_person_arms(&self) -> bool {
        !self.frame.as_ref().is_some_and(|frame| frame.first_person_arms)
    }

    /// The width, height and depth of the entity's box, given those of its type.
    pub fn size(&self, type_size: Vec3) -> Vec3 {
        let mut own = type_size;
        if self.frame.as_ref().is_some_and(|frame| frame.hitbox_from_parts) {
            own *= self.factors().fold(Vec3::ONE, |largest, (_, factor)| largest.max(factor));
        }
        let share = self.frame_share.now.x - 1.0;
        (own * (1.0 - share) + self.frame_size.now * share).max(Vec3::splat(1e-3)) * self.scale()
    }

    /// Blocks from its feet to its eyes, given the size of its type.
    pub fn eye_height(&self, type_size: Vec3) -> f32 {
        self.size(type_size).y * self.frame.as_ref().map_or(Frame::EYE_LEVEL, |frame| frame.eye_level)
    }

    /// Whether anything is still on its way to its target.
    pub fn is_easing(&self) -> bool {
        [&self.scale, &self.frame_scale, &self.frame_size, &self.frame_share].into_iter().any(Eased::is_moving)
            || self.factors.iter().any(|factor| factor.own.is_moving() || factor.from_frame.is_moving())
    }

    /// True when it changes nothing, so that the entity can do without it.
    pub fn is_empty(&self) -> bool {
        let plain = self.applied.is_none() && self.frame.is_none() && self.scale.is_idle_at_one();
        plain && self.factors.is_empty() && self.overrides.is_empty() && !self.is_easing()
    }

    /// Moves every change on. `ticks` may be a fraction, and a negative one goes back for drawing between ticks.
    pub fn advance(&mut self, ticks: f32) {
        let whole = [&mut self.scale, &mut self.frame_scale, &mut self.frame_size, &mut self.frame_share];
        let parts = self.factors.iter_mut().flat_map(|factor| [&mut factor.own, &mut factor.from_frame]);
        whole.into_iter().chain(parts).for_each(|eased| eased.advance(ticks));
        self.drop_idle_factors();
    }

    /// Takes its frame afresh from `catalog`, and reconsiders which frame claims its type.
    pub fn refresh(&mut self, catalog: &Catalog, kind: &Id, tags: &[impl AsRef<str>]) {
        self.claimed = catalog.claim(kind, tags).map(|frame| frame.id.clone());
        let frame = self.chosen_frame(catalog);
        if frame == self.frame {
            self.frame = frame;
        } else {
            self.wear(frame, Transition::AT_ONCE);
        }
    }

    /// Gives it a frame that outranks any claim. `None` takes that away again.
    pub fn set_frame(&mut self, catalog: &Catalog, id: Option<&str>, how: Transition) -> Result<(), StatureError> {
        let unknown = |id| StatureError::unknown("frame", id, catalog.frame_ids().map(Id::as_str));
        self.applied = id.map(|id| catalog.frame(id).map(|f| f.id.clone()).ok_or_else(|| unknown(id))).transpose()?;
        self.wear(self.chosen_frame(catalog), how);
        Ok(())
    }

    /// Sets its own scale, from 0.0625 to 16, which multiplies its frame's.
    pub fn set_scale(&mut self, scale: f32, how: Transition) -> Result<(), StatureError> {
        self.scale.aim(Vec3::splat(check_range("a scale", scale, SCALES)?), self.with_easing(how));
        Ok(())
    }

    /// Sets its own factor, from 0.0625 to 16 on each axis, on a group of its present rig or else on one part path.
    pub fn set_factor(&mut self, group_or_path: &str, factor: Vec3, how: Transition) -> Result<(), StatureError> {
        factor.to_array().into_iter().try_for_each(|value| check_range("a factor", value, SCALES).map(drop))?;
        let paths = match self.rig().groups.get(group_or_path) {
            Some(group) => group.paths.clone(),
            None => check_path(group_or_path).map(|()| vec![group_or_path.into()])?,
        };
        // Only its own count, as when it is loaded: a path that its frame scales is not yet one of them.
        let is_own = |factor: &Factor| !factor.own.is_idle_at_one();
        let is_new = |path: &&Arc<str>| !self.index_of(path).is_some_and(|index| is_own(&self.factors[index]));
        let added = if factor == Vec3::ONE { 0 } else { paths.iter().filter(is_new).count() };
        if added > 0 && self.factors.iter().filter(|factor| is_own(factor)).count() + added > MAX_FACTORS {
            return Err(StatureError(format!("this entity is at the limit of {MAX_FACTORS} part factors")));
        }
        let how = self.with_easing(how);
        paths.iter().for_each(|path| self.factor_mut(path).own.aim(factor, how));
        self.drop_idle_factors();
        Ok(())
    }

    /// Takes away its own factors. Its frame's stay.
    pub fn clear_factors(&mut self) {
        self.factors.iter_mut().for_each(|factor| factor.own = Eased::default());
        self.drop_idle_factors();
    }

    /// Overrides a channel, above its frame's override. `None` takes that away again.
    pub fn set_channel(&mut self, catalog: &Catalog, id: &str, value: Option<f32>) -> Result<(), StatureError> {
        let unknown = || StatureError::unknown("channel", id, catalog.channel_ids().map(Id::as_str));
        let (id, _) = catalog.channels.get_key_value(id).ok_or_else(unknown)?;
        match value {
            Some(value) => self.overrides.insert(id.clone(), check_range("an override", value, channel::OVERRIDES)?),
            None => self.overrides.remove(id),
        };
        Ok(())
    }

    /// Takes away all that was set on it. A frame that claims its type stays.
    pub fn reset(&mut self, catalog: &Catalog) {
        *self = Self { claimed: self.claimed.take(), ..Self::default() };
        self.wear(self.chosen_frame(catalog), Transition::AT_ONCE);
    }

    pub(super) fn rig(&self) -> &Rig {
        self.frame.as_ref().map_or(Rig::humanoid(), |frame| &frame.rig)
    }

    pub(super) fn chosen_frame(&self, catalog: &Catalog) -> Option<Arc<Frame>> {
        [&self.applied, &self.claimed].into_iter().flatten().find_map(|id| catalog.frame(id)).cloned()
    }

    fn with_easing(&self, how: Transition) -> Transition {
        Transition { easing: how.easing.or(self.frame.as_ref().map(|frame| frame.easing)), ..how }
    }

    fn wear(&mut self, frame: Option<Arc<Frame>>, how: Transition) {
        self.frame.clone_from(&frame);
        let (frame, how) = (frame.as_deref(), self.with_easing(how));
        self.frame_scale.aim(Vec3::splat(frame.map_or(1.0, |frame| frame.scale)), how);
        let size = frame.filter(|frame| !frame.hitbox_from_parts).map(|frame| frame.size);
        if let Some(size) = size {
            self.frame_size.aim(size, if self.frame_share.is_idle_at_one() { Transition::AT_ONCE } else { how });
        }
        self.frame_share.aim(Vec3::splat(if size.is_some() { 2.0 } else { 1.0 }), how);
        self.factors.iter_mut().for_each(|factor| factor.from_frame.aim(Vec3::ONE, how));
        for (path, factor) in frame.into_iter().flat_map(|frame| &frame.factors) {
            self.factor_mut(path).from_frame.aim(*factor, how);
        }
        self.drop_idle_factors();
    }

    /// Paths find their parts in any letter case, so two spellings must not become two factors.
    fn index_of(&self, path: &str) -> Option<usize> {
        self.factors.iter().position(|factor| factor.path.eq_ignore_ascii_case(path))
    }

    pub(super) fn factor_mut(&mut self, path: &Arc<str>) -> &mut Factor {
        let index = self.index_of(path).unwrap_or_else(|| {
            self.factors.push(Factor { path: path.clone(), own: Eased::default(), from_frame: Eased::default() });
            self.factors.len() - 1
        });
        &mut self.factors[index]
    }

    fn drop_idle_factors(&mut self) {
        self.factors.retain(|factor| !(factor.own.is_idle_at_one() && factor.from_frame.is_idle_at_one()));
    }
}

//! How well the bones of a clip fit a model.

use super::Clip;
use super::binding::part_of;
use crate::diagnostic::Diagnostic;
use crate::model::Model;
use foldhash::HashSet;

/// Each is compared with every part. A clip that lacks more bones was made for some other model.
const MAX_LOST_BONES: usize = 8;

impl Clip {
    /// How many of its bones the model has.
    #[cfg(feature = "app")]
    pub fn bones_in(&self, model: &Model) -> usize {
        self.bones.iter().filter(|bone| part_of(bone, model).is_some()).count()
    }

    /// A warning for bones that none of `models` has, when the first has one that differs by a slip of the finger.
    ///
    /// Models share clips, so it is no fault that a bone is simply absent.
    pub fn misspelt_bones(&self, models: &[&Model]) -> Option<Diagnostic> {
        let (model, is_lost) = (models.first()?, |bone: &&_| models.iter().all(|model| part_of(bone, model).is_none()));
        let lost: Vec<_> = self.bones.iter().filter(is_lost).take(MAX_LOST_BONES + 1).collect();
        if lost.is_empty() || lost.len() > MAX_LOST_BONES {
            return None;
        }
        let moved: HashSet<_> = self.bones.iter().filter_map(|bone| part_of(bone, model)).collect();
        let still = || model.def.parts.iter().enumerate().filter(|(index, _)| !moved.contains(index));
        let slips = lost.into_iter().filter_map(|bone| {
            Some((&bone.name, still().map(|(_, part)| &part.name).find(|name| is_slip(&bone.name, name))?))
        });
        let warning = |(written, meant)| {
            let message =
                format!("the clip `{}` moves the bone `{written}`, which `{}` lacks", self.id, model.def.name);
            Diagnostic::warning(message).at(&self.span).with_help(format!("did you mean `{meant}`?"))
        };
        Diagnostic::first_few(1, slips, warning).pop()
    }
}

/// `leg1` and `leg2` are two bones, and so are `wing_l` and `wing_r`, or `leg_f` and `leg_b`.
fn is_slip(written: &str, meant: &str) -> bool {
    let sideless = |name: &str| {
        let letters = name.to_lowercase().replace(|c: char| c.is_numeric(), "");
        letters.replace('l', "r").replace('f', "b")
    };
    written.len().min(meant.len()) >= 4
        && written.len().abs_diff(meant.len()) <= 1
        && strsim::osa_distance(&written.to_lowercase(), &meant.to_lowercase()) == 1
        && sideless(written) != sideless(meant)
}

//! Names of content, and the nearest name to a misspelt one.

use serde::{Deserialize, Serialize};
use std::borrow::Borrow;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::Deref;
use std::sync::Arc;

/// The name of a piece of content, such as `demo:bird` or `geometry.fox`. Cheap to clone.
#[derive(Clone, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Id(Arc<str>);

impl Id {
    /// The id with exactly this text.
    pub fn new(text: impl AsRef<str>) -> Self {
        Self(text.as_ref().into())
    }

    /// `name` itself when it has a namespace, else `namespace:name`.
    pub(crate) fn qualified(name: &str, namespace: &str) -> Self {
        if name.contains(':') { Self::new(name) } else { Self::new(format!("{namespace}:{name}")) }
    }

    /// The whole id.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// Where its text is, which its clones share.
    #[inline]
    pub(crate) fn address(&self) -> usize {
        self.0.as_ptr().addr()
    }

    /// The text before the colon. Empty for an id that has none.
    pub fn namespace(&self) -> &str {
        self.0.split_once(':').map_or("", |(namespace, _)| namespace)
    }

    /// The text after the colon, or all of it.
    pub fn path(&self) -> &str {
        self.0.split_once(':').map_or(&self.0, |(_, path)| path)
    }
}

impl PartialEq for Id {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        // A crowd shares one allocation, so most comparisons end at the pointer.
        Arc::ptr_eq(&self.0, &other.0) || self.0 == other.0
    }
}

impl Hash for Id {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.hash(state);
    }
}

impl Deref for Id {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl Borrow<str> for Id {
    fn borrow(&self) -> &str {
        &self.0
    }
}

impl From<&str> for Id {
    fn from(text: &str) -> Self {
        Self::new(text)
    }
}

impl From<String> for Id {
    fn from(text: String) -> Self {
        Self(text.into())
    }
}

impl fmt::Display for Id {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(&self.0)
    }
}

impl fmt::Debug for Id {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Debug::fmt(&self.0, f)
    }
}

/// The ids that a name which someone typed could mean: itself, or else each id that has it after the colon.
pub(crate) fn meanings<'a>(name: &str, known: &[&'a Id]) -> Vec<&'a Id> {
    match known.iter().find(|id| id.as_str() == name) {
        Some(id) => vec![id],
        None => known.iter().copied().filter(|id| id.path() == name).collect(),
    }
}

/// The one id that a word in a command means.
pub(crate) fn resolve_id<'a>(what: &str, name: &str, known: impl Iterator<Item = &'a Id>) -> Result<&'a Id, String> {
    let known: Vec<&Id> = known.collect();
    match meanings(name, &known)[..] {
        [only] => Ok(only),
        [] => Err(unknown(what, name, known.iter().map(|id| if name.contains(':') { id.as_str() } else { id.path() }))),
        [a, b, ..] => Err(format!("more than one {what} is named `{name}`: write `{a}` or `{b}`")),
    }
}

/// Says that there is no such thing, and what may have been meant.
pub(crate) fn unknown<'a>(what: &str, name: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let help = did_you_mean(name, known).map(|help| format!("; {help}"));
    format!("unknown {what} `{name}`{}", help.unwrap_or_default())
}

/// "did you mean `x`?" for the candidate nearest to `name`, when one is near enough to be a typo.
pub(crate) fn did_you_mean<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<String> {
    const MAX_COMPARED_BYTES: usize = 200;
    if name.len() > MAX_COMPARED_BYTES {
        return None;
    }
    let wanted = name.to_lowercase();
    let last_word = wanted.rsplit([':', '/', '.']).next().unwrap_or_default();
    let allowed = (last_word.len() / 3).clamp(1, 4);
    let distance = |candidate: &str| {
        let candidate = candidate.to_lowercase();
        if candidate.strip_suffix(last_word).is_some_and(|start| start.ends_with([':', '/', '.'])) {
            return usize::from(candidate != wanted);
        }
        if candidate.len().abs_diff(wanted.len()) > allowed {
            return usize::MAX;
        }
        strsim::osa_distance(&wanted, &candidate)
    };
    let (distance, nearest) = candidates.into_iter().filter(|c| *c != name).map(|c| (distance(c), c)).min()?;
    (distance <= allowed).then(|| format!("did you mean `{nearest}`?"))
}

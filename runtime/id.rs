//! Names of content, and the nearest name to a misspelt one.

use serde::{Deserialize, Serialize};
use std::borrow::Borrow;
use std::cell::Cell;
use std::collections::BTreeMap;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::{Deref, Index};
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

/// Things by id, where a thing may also answer to ids that no list shows. As a `BTreeMap` it has only the listed ones.
#[derive(Clone)]
pub(crate) struct IdMap<T> {
    listed: BTreeMap<Id, T>,
    unlisted: BTreeMap<Id, T>,
}

impl<T> IdMap<T> {
    pub fn get(&self, id: &str) -> Option<&T> {
        self.listed.get(id).or_else(|| self.unlisted.get(id))
    }

    pub fn contains_key(&self, id: &str) -> bool {
        self.get(id).is_some()
    }

    /// Gives the listed thing that it replaces.
    pub fn insert(&mut self, id: Id, value: T) -> Option<T> {
        self.unlisted.remove(&id);
        self.listed.insert(id, value)
    }

    /// Adds it unless the id is taken.
    pub fn offer(&mut self, id: Id, value: T, is_listed: bool) {
        if !self.contains_key(&id) {
            if is_listed { &mut self.listed } else { &mut self.unlisted }.insert(id, value);
        }
    }

    /// Every id that finds something, the listed ones first.
    pub fn all_ids(&self) -> impl Iterator<Item = &Id> {
        self.listed.keys().chain(self.unlisted.keys())
    }

    /// The same ids for other things. It visits the listed ones first.
    pub fn map<U>(&self, mut change: impl FnMut(&T) -> U) -> IdMap<U> {
        let mut each = |all: &BTreeMap<Id, T>| all.iter().map(|(id, value)| (id.clone(), change(value))).collect();
        IdMap { listed: each(&self.listed), unlisted: each(&self.unlisted) }
    }
}

impl<T> Default for IdMap<T> {
    fn default() -> Self {
        Self { listed: BTreeMap::new(), unlisted: BTreeMap::new() }
    }
}

impl<T> Deref for IdMap<T> {
    type Target = BTreeMap<Id, T>;

    fn deref(&self) -> &Self::Target {
        &self.listed
    }
}

impl<T> Index<&Id> for IdMap<T> {
    type Output = T;

    fn index(&self, id: &Id) -> &T {
        self.get(id).expect("the id is in the map")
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

thread_local! {
    /// How many more names may be compared, inside [`with_few_suggestions`].
    static COMPARISONS_LEFT: Cell<Option<usize>> = const { Cell::new(None) };
}

/// Runs work that may meet thousands of misspelt names, each to be compared with thousands of others. After the first
/// hundreds, those get their diagnostics without a suggestion.
pub(crate) fn with_few_suggestions<R>(work: impl FnOnce() -> R) -> R {
    const MAX_COMPARISONS: usize = 200_000;
    let outer = COMPARISONS_LEFT.replace(Some(MAX_COMPARISONS));
    let result = work();
    COMPARISONS_LEFT.set(outer);
    result
}

/// "did you mean `x`?" for the candidate nearest to `name`, when one is near enough to be a typo.
pub(crate) fn did_you_mean<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<String> {
    const MAX_COMPARED_BYTES: usize = 200;
    /// A short list, such as a function's options, is always searched.
    const FREE_COMPARISONS: usize = 64;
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
        // Ids mostly start alike, and the work grows with the square of what is left.
        let shared =
            wanted.floor_char_boundary(wanted.bytes().zip(candidate.bytes()).take_while(|(a, b)| a == b).count());
        strsim::osa_distance(&wanted[shared..], &candidate[shared..])
    };
    let (left, mut candidates, mut compared) = (COMPARISONS_LEFT.get(), candidates.into_iter(), 0);
    let most = if left == Some(0) { FREE_COMPARISONS } else { usize::MAX };
    let tried = candidates.by_ref().take(most).inspect(|_| compared += 1);
    let best = tried.filter(|candidate| *candidate != name).map(|candidate| (distance(candidate), candidate)).min();
    COMPARISONS_LEFT.set(left.map(|left| left.saturating_sub(compared)));
    let (distance, nearest) = best.filter(|_| compared < most || candidates.next().is_none())?;
    (distance <= allowed).then(|| format!("did you mean `{nearest}`?"))
}

//! Which files of `runtime/` use which, however the path is written.

use proc_macro2::{TokenStream, TokenTree};
use quote::ToTokens;
use std::collections::{BTreeMap, BTreeSet};
use syn::{Item, UseTree, Visibility};

/// A module's place below the crate's root, such as `["script", "api", "world"]`.
pub type Path = Vec<String>;

#[derive(Default)]
struct Module {
    /// What each `use` brings in, by the name that it has here.
    names: BTreeMap<String, Path>,
    globs: Vec<Path>,
    /// Every path that it relies on. Passing a name on with `pub use` is not relying on it.
    paths: Vec<Path>,
}

pub struct Imports(BTreeMap<Path, Module>);

impl Imports {
    pub fn new<'a>(sources: impl IntoIterator<Item = (&'a Path, &'a String)>) -> Self {
        Self(sources.into_iter().map(|(path, text)| (path.clone(), read(text))).collect())
    }

    /// For each module, the others that define something that it uses.
    pub fn graph(&self) -> BTreeMap<&Path, BTreeSet<Path>> {
        let used = |(from, module): (_, &Module)| {
            let homes = module.paths.iter().filter_map(|path| self.home(from, path));
            (from, homes.filter(|home| home != from).collect())
        };
        self.0.iter().map(used).collect()
    }

    /// The first name of each path in a module that leads out of the crate.
    pub fn outside_names(&self, from: &Path) -> impl Iterator<Item = &str> {
        self.0[from].paths.iter().filter(|path| self.home(from, path).is_none()).map(|path| path[0].as_str())
    }

    /// The module that defines what `path` names, following re-exports. `None` for another crate's, or a local.
    fn home(&self, from: &Path, path: &[String]) -> Option<Path> {
        let mut at = from.clone();
        for (index, name) in path.iter().enumerate() {
            let (module, child) = (&self.0[&at], [&at[..], std::slice::from_ref(name)].concat());
            let is_last = index + 1 == path.len();
            match name.as_str() {
                "crate" => at.clear(),
                "super" => drop(at.pop()),
                "self" => {}
                // A lone word is a variable or a function, even where a module has its name.
                _ if self.0.contains_key(&child) && !(is_last && (index == 0 || module.names.contains_key(name))) => {
                    at = child
                }
                _ => {
                    let Some(full) = module.names.get(name) else { return (index > 0).then_some(at) };
                    let is_a_crate = full[0] == *name && !self.0.contains_key(&child);
                    return if is_a_crate { None } else { self.home(&at, &[full, &path[index + 1..]].concat()) };
                }
            }
        }
        Some(at)
    }

    /// The modules that hide where a name comes from with `use own::*`.
    pub fn with_globs(&self) -> Vec<&Path> {
        let has_one = |from: &&Path| self.0[*from].globs.iter().any(|glob| self.home(from, glob).is_some());
        self.0.keys().filter(has_one).collect()
    }

    /// Each set of modules that use each other in a circle.
    pub fn cycles(&self) -> BTreeSet<BTreeSet<String>> {
        let graph = self.graph();
        let reach = |start: &Path| {
            let (mut seen, mut waiting) = (BTreeSet::new(), Vec::from_iter(&graph[start]));
            while let Some(next) = waiting.pop() {
                waiting.extend(graph[next].iter().filter(|_| !seen.contains(next)));
                seen.insert(next);
            }
            seen
        };
        let reached: BTreeMap<_, _> = graph.keys().map(|&start| (start, reach(start))).collect();
        let circle = |(start, others): (&&Path, &BTreeSet<&Path>)| {
            others.iter().filter(|other| reached[*other].contains(start)).map(|other| other.join("::")).collect()
        };
        reached.iter().map(circle).filter(|circle: &BTreeSet<_>| !circle.is_empty()).collect()
    }
}

fn read(text: &str) -> Module {
    let mut module = Module::default();
    for item in syn::parse_file(text).unwrap().items {
        match item {
            Item::Use(item) => add_use(&item.tree, Vec::new(), matches!(item.vis, Visibility::Inherited), &mut module),
            item => add_tokens(item.into_token_stream(), &mut module),
        }
    }
    module
}

fn add_use(tree: &UseTree, mut path: Path, relies_on_it: bool, module: &mut Module) {
    let (last, name) = match tree {
        UseTree::Path(step) => {
            path.push(step.ident.to_string());
            return add_use(&step.tree, path, relies_on_it, module);
        }
        UseTree::Group(group) => {
            return group.items.iter().for_each(|tree| add_use(tree, path.clone(), relies_on_it, module));
        }
        UseTree::Glob(_) => return module.globs.push([path, vec!["*".into()]].concat()),
        UseTree::Name(leaf) => (&leaf.ident, None),
        UseTree::Rename(leaf) => (&leaf.ident, Some(leaf.rename.to_string())),
    };
    path.extend((last != "self").then(|| last.to_string()));
    module.paths.extend(relies_on_it.then(|| path.clone()));
    module.names.insert(name.unwrap_or_else(|| path[path.len() - 1].clone()), path);
}

/// Goes by tokens, so that it also sees into macros.
fn add_tokens(tokens: TokenStream, module: &mut Module) {
    let tokens: Vec<_> = tokens.into_iter().collect();
    let is = |at: usize, text: &str| tokens.get(at).is_some_and(|token| token.to_string() == text);
    let mut at = 0;
    while let Some(token) = tokens.get(at) {
        let start = at;
        at += 1;
        match token {
            TokenTree::Ident(word) if word == "use" && !is(at, "<") => {
                at = (at..).find(|&end| is(end, ";")).unwrap();
                add_use(&syn::parse2(tokens[start + 1..at].iter().cloned().collect()).unwrap(), vec![], true, module);
            }
            // The module in `pub(super)` is not used.
            TokenTree::Ident(word) if word == "pub" => at += usize::from(matches!(tokens[at], TokenTree::Group(_))),
            TokenTree::Ident(word) if start == 0 || !is(start - 1, ".") || start > 1 && is(start - 2, ".") => {
                let mut path = vec![word.to_string()];
                while let (true, Some(TokenTree::Ident(next))) = (is(at, ":") && is(at + 1, ":"), tokens.get(at + 2)) {
                    path.push(next.to_string());
                    at += 3;
                }
                module.paths.push(path);
            }
            TokenTree::Group(group) => add_tokens(group.stream(), module),
            _ => {}
        }
    }
}

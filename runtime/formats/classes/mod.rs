//! Model classes in Java and C++, to Lua that a person can read. It touches no file and runs nothing.

mod dialects;
mod index;
mod looks;
mod syntax;
mod translate;

use crate::diagnostic::{Diagnostic, SourceFile};
use crate::limits::Limits;
use heck::ToSnakeCase;
use std::sync::Arc;

/// Translating recurses through expressions and into the methods that they call. Only what is used is ever mapped.
const STACK_BYTES: usize = 256 << 20;

/// One model class.
pub(crate) struct Script {
    /// The entity's, without a namespace.
    #[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only `import` names files"))]
    pub name: String,
    pub lua: String,
    pub source: Arc<SourceFile>,
    /// Its place among the images.
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    pub image: Option<usize>,
}

/// Whether a script names its texture, or finds it under the entity's own name.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Textures {
    /// Each image stays where it is, as `textures/entity/STEM.png`.
    ByStem,
    /// The caller copies each script's image to `textures/entity/NAME.png`.
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    Copied,
}

/// A script for each model class in `sources`. `images` are the paths, with `/`, of those that they may wear.
pub(crate) fn translate(
    sources: &[Arc<SourceFile>],
    images: &[String],
    textures: Textures,
    limits: &Limits,
) -> (Vec<Script>, Vec<Diagnostic>) {
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().name("class translator".into()).stack_size(STACK_BYTES);
        match thread.spawn_scoped(scope, || translate_here(sources, images, textures, limits)) {
            Ok(thread) => thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
            Err(error) => (Vec::new(), vec![Diagnostic::error(format!("cannot start translating: {error}"))]),
        }
    })
}

fn translate_here(
    sources: &[Arc<SourceFile>],
    images: &[String],
    textures: Textures,
    limits: &Limits,
) -> (Vec<Script>, Vec<Diagnostic>) {
    let (mut classes, mut halves, mut diagnostics) = (Vec::new(), Vec::new(), Vec::new());
    for source in sources {
        match syntax::parse(source, limits.load_time) {
            Ok(found) if source.path.to_ascii_lowercase().ends_with(".java") => classes.extend(found),
            Ok(found) => halves.extend(found),
            Err(error) => diagnostics.push(error),
        }
    }
    classes.extend(index::join(halves));
    classes.retain(|class| !dialects::is_built_in(&class.name));
    let (index, wardrobe) = (index::Index::new(&classes), looks::Images::new(images));
    let (mut scripts, mut counts) = (Vec::new(), foldhash::HashMap::default());
    for class in classes.iter().filter(|class| translate::is_model(&index, class)) {
        let plain = entity_name(&class.name);
        let count = counts.entry(plain.clone()).and_modify(|count| *count += 1).or_insert(1);
        // No snake-case name has two underscores in a row.
        let name = if *count > 1 { format!("{plain}__{count}") } else { plain.clone() };
        let image = wardrobe.worn_by(&index, class, &plain);
        let texture = image
            .filter(|_| textures == Textures::ByStem)
            .map(|at| format!("entity/{}", crate::pack::stem(&images[at])));
        let look = looks::Look { texture, ..looks::Look::of(&index, class) };
        let translate::Translation { lua, diagnostics: own } = translate::translate(&index, class, &name, &look);
        diagnostics.extend(own);
        scripts.extend(lua.map(|lua| Script { name, lua, source: class.span.file.clone(), image }));
    }
    // A parent is translated once for each class that extends it.
    let mut said = foldhash::HashSet::default();
    diagnostics.retain(|diagnostic| said.insert(diagnostic.identity()));
    (scripts, diagnostics)
}

fn entity_name(class: &str) -> String {
    const MAX_BYTES: usize = 100;
    let words = class.replace(|c: char| !c.is_ascii_alphanumeric(), "_").to_snake_case();
    let mut name = words.split('_').filter(|word| *word != "model").collect::<Vec<_>>().join("_");
    name.truncate(MAX_BYTES);
    if name.is_empty() { "model".into() } else { name }
}

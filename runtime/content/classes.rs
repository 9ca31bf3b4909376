//! A pack's Java and C++ files, as the scripts that run in their place.

use crate::diagnostic::Diagnostic;
use crate::limits::Limits;
use crate::pack::{Pack, PackFile, is_class_source};
use std::collections::BTreeMap;
use std::sync::Arc;

#[derive(Default)]
pub(super) struct Classes {
    /// Each has the key of its source, so that a failing script keeps that file's last good version.
    pub scripts: BTreeMap<Arc<str>, PackFile>,
    /// Each after the key of its file.
    pub problems: Vec<(Option<Arc<str>>, Diagnostic)>,
}

impl Classes {
    /// Only single files are ever Java or C++.
    pub fn translate(pack: &Pack, limits: &Limits) -> Self {
        let (mut classes, mut sources) = (Self::default(), Vec::new());
        for (key, file) in pack.files.iter().filter(|(key, _)| pack.single_file && is_class_source(key)) {
            match file.text(limits.script_bytes, "source file") {
                Ok(source) => sources.push((key, source)),
                Err(error) => classes.problems.push((Some(key.clone()), error)),
            }
        }
        #[cfg(feature = "java")]
        if !sources.is_empty() {
            classes.add(pack, &sources, limits);
        }
        classes
    }

    #[cfg(feature = "java")]
    fn add(&mut self, pack: &Pack, sources: &[(&Arc<str>, Arc<crate::diagnostic::SourceFile>)], limits: &Limits) {
        use crate::formats::classes::{Textures, translate};
        let key_of =
            |path: &str| sources.iter().find(|(_, source)| *source.path == *path).map(|(key, _)| (*key).clone());
        let images: Vec<_> = pack.files.keys().filter(|key| key.ends_with(".png")).map(|key| key.to_string()).collect();
        let files: Vec<_> = sources.iter().map(|(_, source)| source.clone()).collect();
        let (scripts, problems) = translate(&files, &images, Textures::ByStem, limits);
        let mut joined = BTreeMap::<_, String>::new();
        for script in &scripts {
            *joined.entry(&script.source.path).or_default() += &format!("do {}end\n", script.lua);
        }
        if scripts.is_empty() && problems.is_empty() {
            let none = Diagnostic::warning("there is no model class in this file");
            self.problems.extend(files.iter().map(|file| (None, none.clone().in_file(&file.pack, &file.path))));
        }
        self.problems.extend(problems.into_iter().map(|problem| (problem.file().and_then(key_of), problem)));
        self.scripts.extend(joined.into_iter().filter_map(|(path, lua)| {
            Some((
                key_of(path)?,
                PackFile::from_bytes(pack.manifest.id.clone(), format!("{path} (as Lua)"), lua.as_bytes()),
            ))
        }));
    }
}

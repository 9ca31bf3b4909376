//! Folds lines that are said again into a count.

/// Lines that take turns, such as those of a few mobs, fold as well as one does.
const MAX_RECENT: usize = 8;

#[derive(Default)]
pub(crate) struct Repeats {
    /// Oldest first, each with the times that it has come again since that was last reported.
    recent: Vec<(String, usize)>,
}

impl Repeats {
    /// What to show for one more line: nothing for a repeat.
    pub fn add(&mut self, line: String) -> Vec<String> {
        if let Some((_, times)) = self.recent.iter_mut().find(|(known, _)| *known == line) {
            *times += 1;
            return Vec::new();
        }
        // The counts come first, since they are of what was said first.
        let has_repeats = self.recent.iter().any(|(_, times)| *times > 0);
        let mut shown = if has_repeats { self.flush() } else { Vec::new() };
        self.recent.drain(..(self.recent.len() + 1).saturating_sub(MAX_RECENT));
        self.recent.push((line.clone(), 0));
        shown.push(line);
        shown
    }

    /// A line for each count so far. A line that has not come again is forgotten, and will be shown when it does.
    pub fn flush(&mut self) -> Vec<String> {
        self.recent.retain(|(_, times)| *times > 0);
        let report = |(line, times): &mut (String, usize)| match std::mem::take(times) {
            1 => line.clone(),
            times => format!("{line} ({times} more times)"),
        };
        self.recent.iter_mut().map(report).collect()
    }

    pub fn fold(lines: impl IntoIterator<Item = String>) -> Vec<String> {
        let mut repeats = Self::default();
        let shown: Vec<_> = lines.into_iter().flat_map(|line| repeats.add(line)).collect();
        [shown, repeats.flush()].concat()
    }
}

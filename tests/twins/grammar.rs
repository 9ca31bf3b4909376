//! Turns any bytes into text that follows a grammar, so that both a seed and a fuzzer can drive it.

/// Each choice takes one byte. Once they run out, it is always the first option.
pub struct Choices<'a>(pub std::slice::Iter<'a, u8>);

impl Choices<'_> {
    pub fn below(&mut self, count: usize) -> usize {
        self.0.next().map_or(0, |byte| usize::from(*byte) % count)
    }

    pub fn fraction(&mut self) -> f32 {
        self.below(251) as f32 / 251.0
    }

    pub fn pick<T: Clone>(&mut self, options: &[T]) -> T {
        options[self.below(options.len())].clone()
    }
}

/// Enough bytes for a whole crowd, which follow from a few choices.
pub fn noise(choices: &mut Choices, count: usize) -> Vec<u8> {
    let mut state = (choices.below(256) << 8 | choices.below(256)) as u64;
    let next = |_| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (state >> 56) as u8
    };
    (0..count).map(next).collect()
}

/// What `$` and a letter stand for: forms that end soon, and forms that nest.
pub type Rule = (char, &'static [&'static str], &'static [&'static str]);

/// Replaces each `$` and letter in `form`. The first rule for a letter counts.
pub fn expand(form: &str, rules: &[&Rule], depth: usize, choices: &mut Choices) -> String {
    let mut pieces = form.split('$');
    let mut text = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let (_, leaves, branches) = rules.iter().find(|rule| piece.starts_with(rule.0)).expect("the letter has a rule");
        let nests = depth > 0 && !branches.is_empty() && choices.below(3) > 0;
        let form = choices.pick(if nests { branches } else { leaves });
        text += &expand(form, rules, depth - usize::from(nests), choices);
        text += &piece[1..];
    }
    text
}

//! Chooses checks by their ids.

use wildmatch::WildMatch;

/// Alternatives, each of words that must all occur.
pub(super) struct Filter(Vec<Vec<WildMatch>>);

impl Filter {
    pub(super) fn new(text: &str) -> Self {
        let word = |word| WildMatch::new_case_insensitive(&format!("*{word}*"));
        let alternatives = text.split(',').filter(|words| !words.trim().is_empty());
        Self(alternatives.map(|words| words.split_whitespace().map(word).collect()).collect())
    }

    pub(super) fn matches(&self, id: &str) -> bool {
        self.0.is_empty() || self.0.iter().any(|words| words.iter().all(|word| word.matches(id)))
    }
}

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::{body_lines, visible};

/// A line belongs to the form when this share of the bodies has it...
const MIN_SHARE: f64 = 0.01;
/// ...and more bodies than even a much reported stack trace is pasted into on a small tracker.
const MIN_BODIES: usize = 12;

/// The lines that a tracker's form puts into every report, which would make all reports alike.
/// It holds their hashes, since no body text enters a bundle.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Template(BTreeSet<u64>);

impl Template {
    /// Finds the lines that many of the bodies share.
    pub fn learn<'a>(bodies: impl IntoIterator<Item = &'a str>) -> Self {
        let mut counts = FxHashMap::<u64, usize>::default();
        let mut total = 0;
        for body in bodies.into_iter().filter(|body| !body.is_empty()) {
            total += 1;
            for line in body_lines(&visible(body)).map(fingerprint).collect::<BTreeSet<_>>() {
                *counts.entry(line).or_default() += 1;
            }
        }
        let least = MIN_BODIES.max((f64::from(total) * MIN_SHARE) as usize);
        Self(counts.into_iter().filter(|&(_, count)| count >= least).map(|(line, _)| line).collect())
    }

    pub(super) fn contains(&self, line: &str) -> bool {
        self.0.contains(&fingerprint(line))
    }
}

/// Blind to markup and case, since a form shows `### Steps` where an export has `Steps:`.
fn fingerprint(line: &str) -> u64 {
    let letters: String = line.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect();
    xxh3_64(letters.as_bytes())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::Text;

    #[test]
    fn the_forms_lines_go_and_the_reporters_stay() {
        let bodies: Vec<_> = (0..20).map(|n| format!("Steps to reproduce:\nclick button {n}")).collect();
        let template = Template::learn(bodies.iter().map(String::as_str));
        let body = |body| Text::clean("", body, &template).body;
        assert_eq!(body("### Steps to Reproduce\r\nclick button 3"), "click button 3");
        assert_eq!(body("Steps to reproduce:\n\n"), "");
    }
}

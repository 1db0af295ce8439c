//! The network's attention, from tokens back to the words that a person can read.

use dejabug_report::Draft;
use serde::{Deserialize, Serialize};

use crate::Result;
use crate::encoder::Encoder;
use crate::text::content_words;

/// Words that are given as the reason for a match.
const MOST_MATCHED: usize = 4;
/// A word with less than this share of the strongest one's evidence is no reason.
const FAINTEST_MATCHED: f32 = 0.1;

/// How the network reads two titles side by side.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Explanation {
    /// The words of each title.
    pub titles: [Vec<AttendedWord>; 2],
    /// The network's own probability that they are duplicates, which is one voice in the ranking.
    pub probability: f32,
}

/// A word of a title. Each attention sums to one over the title.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct AttendedWord {
    /// As it was written.
    pub word: String,
    /// `α`: how much it says about the title's topic.
    pub self_attention: f32,
    /// `β`: how much it matters beside the other title.
    pub conditional_attention: f32,
}

impl Encoder {
    /// Draws both attentions over the words of two titles.
    pub async fn explain(&self, titles: [&str; 2]) -> Result<Explanation> {
        let titles = titles.map(|title| self.clean(&Draft::new(title, "")).title);
        let inspection = self.inspect(&Draft::new(&titles[0], ""), &titles[1]).await?;
        let words =
            |side: usize| -> Result<Vec<AttendedWord>> {
                let alphas = self.by_word(&titles[side], &inspection.self_attention[side])?;
                let betas = self.by_word(&titles[side], &inspection.conditional_attention[side])?;
                let word = |((word, self_attention), (_, conditional_attention)): ((&str, _), _)| {
                    AttendedWord { word: word.to_owned(), self_attention, conditional_attention }
                };
                Ok(alphas.into_iter().zip(betas).map(word).collect())
            };
        Ok(Explanation { titles: [words(0)?, words(1)?], probability: inspection.probability })
    }

    /// The words of a title with the most evidence, which is given by token, in the title's order.
    pub(crate) fn matched_words(&self, title: &str, evidence: &[f32]) -> Result<Vec<String>> {
        if evidence.is_empty() {
            return Ok(Vec::new());
        }
        let words =
            self.by_word(title, evidence)?.into_iter().filter(|(word, _)| !content_words(word).is_empty());
        let mut words: Vec<(usize, (&str, f32))> = words.enumerate().collect();
        words.sort_by(|a, b| b.1.1.total_cmp(&a.1.1));
        let faintest = words.first().map_or(0.0, |strongest| FAINTEST_MATCHED * strongest.1.1);
        words.retain(|it| it.1.1 > faintest);
        words.truncate(MOST_MATCHED);
        words.sort_by_key(|it| it.0);

        let mut matched = Vec::new();
        for word in words.iter().map(|it| it.1.0.trim_matches(|c: char| !c.is_alphanumeric()).to_owned()) {
            if !matched.contains(&word) {
                matched.push(word);
            }
        }
        Ok(matched)
    }

    /// Sums the tokens' values over each word. No token reaches across a space.
    fn by_word<'a>(&self, title: &'a str, by_token: &[f32]) -> Result<Vec<(&'a str, f32)>> {
        let mut values = by_token.iter();
        let sum = |word| Ok((word, values.by_ref().take(self.vocabulary.title(word)?.len()).sum()));
        title.split_whitespace().map(sum).collect()
    }
}

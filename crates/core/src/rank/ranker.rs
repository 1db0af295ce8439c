use dejabug_report::Component;

use super::ranking::probabilities;
use super::{Candidate, ComponentCandidate, Features, MOST_SHOWN, Perceptron, Ranking, Thresholds};
use crate::encoder::{Attention, Encoder};
use crate::index::Index;
use crate::network::weights;
use crate::{Error, Result};

/// The network attends to as many of the best candidates as can be shown. Each costs a pass through the GRU.
const ATTENDED: usize = MOST_SHOWN;

/// Components in a result.
const COMPONENTS: usize = 3;

/// Made by `scripts/fit-default-ranker`. A page never asks for it, so the wasm is built without.
const DEFAULT: &[u8] = include_bytes!("default.bin");

/// The names of the values that describe an attended candidate: its first score and its [`Attention`].
const ATTENTION_FEATURES: [&str; 5] = [
    "screen.score",
    "attention.log_odds",
    "attention.draft_match",
    "attention.report_match",
    "attention.topic",
];

/// A shortlist in the order of its first scores.
#[derive(Clone, Debug)]
pub struct Screened {
    /// Best first.
    pub candidates: Vec<Candidate>,
    /// Their scores.
    pub scores: Vec<f32>,
    /// The network's view of the [`Self::leaders`], once it has been asked.
    pub attention: Vec<Attention>,
}

impl Screened {
    /// The positions of the reports that the network should attend to.
    pub fn leaders(&self) -> impl Iterator<Item = usize> {
        self.candidates.iter().take(ATTENDED).map(|it| it.closest)
    }

    /// Their titles.
    pub(crate) fn titles<'a>(&self, index: &'a Index) -> Vec<&'a str> {
        self.leaders().map(|at| index.entry(at).title.as_str()).collect()
    }

    /// Has the network attend to the draft's `title` beside each of them.
    pub async fn attend(self, encoder: &Encoder, title: &str, index: &Index) -> Result<Self> {
        Ok(Self { attention: encoder.attend(title, &self.titles(index)).await?, ..self })
    }

    /// What speaks for each token of a report's title, if the network attended to it.
    pub(crate) fn evidence(&self, position: usize) -> &[f32] {
        let attention = self.leaders().zip(&self.attention).find(|&(leader, _)| leader == position);
        attention.map_or(&[], |(_, it)| &it.evidence)
    }

    /// What the ranker is told about each leader, roughly within -1 and 1.
    pub fn attention_features(&self) -> impl Iterator<Item = [f32; ATTENTION_FEATURES.len()]> {
        self.attention.iter().zip(&self.scores).map(|(attention, score)| {
            let [logit, draft, report, topic] = attention.measures;
            [score / 5.0 + 1.0, logit / 5.0, draft - 0.5, report - 0.5, topic - 0.5]
        })
    }

    /// Decides what to show, from the candidates' final scores.
    pub fn conclude(&self, scores: &[f32], thresholds: Thresholds) -> Ranking {
        Ranking::new(&self.candidates, scores, thresholds)
    }
}

/// Scores candidates as log-odds against the draft being new.
///
/// It is smooth, where boosted trees jump, so backends that differ in the sixth digit still give
/// the same answer. It is tiny, and always runs on the CPU.
#[derive(Clone, Debug)]
pub struct Ranker {
    /// Scores the whole shortlist from its [`Features`].
    pub screen: Perceptron,
    /// Corrects the best few scores from the network's [`Attention`].
    pub refine: Perceptron,
    /// Scores the components.
    pub components: Perceptron,
    /// Where probabilities become a list, a warning and a filled field.
    pub thresholds: Thresholds,
}

impl Ranker {
    /// The screen is the mean of so many narrow ones, which evens out the luck of their fitting...
    pub const COMMITTEE: usize = 3;
    /// ...each of this width.
    pub const SCREEN_WIDTH: usize = 24;

    /// A ranker that scores every candidate alike, ready to be fitted.
    pub fn blank(thresholds: Thresholds) -> Self {
        Self {
            screen: Perceptron::new(Features::COUNT, Self::COMMITTEE * Self::SCREEN_WIDTH),
            refine: Perceptron::new(ATTENTION_FEATURES.len(), 8),
            components: Perceptron::new(ComponentCandidate::FEATURES, 16),
            thresholds,
        }
    }

    /// The ranker that was fitted on public trackers, from which each tracker's starts.
    pub fn default_weights() -> Result<Self> {
        Self::from_bytes(DEFAULT, Thresholds::default())
    }

    /// The names of the screen's inputs, then of the refinement's, and then of the components'.
    pub fn feature_names() -> Vec<String> {
        let others = ATTENTION_FEATURES.into_iter().chain(ComponentCandidate::feature_names());
        Features::names().chain(others.map(str::to_owned)).collect()
    }

    /// The names of its features and its weights, without the thresholds.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let weights = weights::save((self.screen.clone(), self.refine.clone(), self.components.clone()))?;
        Ok(postcard::to_vec(&(Self::feature_names(), weights)).expect("both lists have a known length"))
    }

    /// The reverse of [`Self::to_bytes`].
    pub fn from_bytes(bytes: &[u8], thresholds: Thresholds) -> Result<Self> {
        let (names, weights): (Vec<&str>, &[u8]) =
            postcard::from_bytes(bytes).map_err(|cause| Error::damaged("the ranker", cause))?;
        let ours = Self::feature_names();
        let ours: Vec<&str> = ours.iter().map(String::as_str).collect();
        if let Some(at) = (0..names.len().max(ours.len())).find(|&at| names.get(at) != ours.get(at)) {
            return Err(Error::OtherFeatures(names.get(at).unwrap_or_else(|| &ours[at]).to_string()));
        }
        let blank = Self::blank(thresholds);
        let (screen, refine, components) =
            weights::load((blank.screen, blank.refine, blank.components), weights)?;
        Ok(Self { screen, refine, components, thresholds })
    }

    /// Gives the candidates their first scores.
    pub fn screen(&self, candidates: Vec<Candidate>) -> Screened {
        let scores = self.screen.score(candidates.iter().map(|it| it.features.0));
        let mut scored: Vec<_> = candidates.into_iter().zip(scores).collect();
        scored.sort_by(|a, b| b.1.total_cmp(&a.1));
        let (candidates, scores) = scored.into_iter().unzip();
        Screened { candidates, scores, attention: Vec::new() }
    }

    /// The candidates' scores, with those of the attended ones corrected.
    pub fn refined(&self, screened: &Screened) -> Vec<f32> {
        let mut scores = screened.scores.clone();
        self.refine.correct(&mut scores, screened.attention_features());
        scores
    }

    /// The likeliest components, best first.
    pub fn rank_components(&self, candidates: &[ComponentCandidate]) -> Vec<Component> {
        let chances = probabilities(&self.components.score(candidates.iter().map(|it| it.features)));
        let component =
            |(it, probability): (&ComponentCandidate, _)| Component { name: it.name.clone(), probability };
        let mut ranked = Vec::from_iter(candidates.iter().zip(chances).map(component));
        ranked.sort_by(|a, b| b.probability.total_cmp(&a.probability));
        ranked.truncate(COMPONENTS);
        ranked
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn weights_for_other_features_are_refused_by_name() {
        let stored = postcard::to_vec(&(vec!["words.soundex"], Vec::<u8>::new())).unwrap();
        let error = Ranker::from_bytes(&stored, Thresholds::default()).unwrap_err();
        assert!(error.to_string().contains("words.soundex"), "{error}");
    }
}

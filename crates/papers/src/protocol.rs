//! What is to be run.

/// Which pairs are drawn, and what is done with them.
#[derive(Clone, Debug)]
pub struct Protocol {
    /// What is trained, unless the options have a pair model.
    pub model: Model,
    /// How the pairs are divided.
    pub split: Split,
    /// How many runs to average, and with folds how many of them to test on.
    pub runs: usize,
    /// The share of the pairs that are duplicates.
    pub duplicate_share: f64,
    /// The most pairs that are drawn from one tracker.
    pub most_pairs: usize,
    /// Passes over the training pairs.
    pub passes: usize,
    /// Whether to test without training on the tracker's own pairs.
    pub is_unseen: bool,
}

impl Default for Protocol {
    /// Poddar et al.'s on Eclipse Platform.
    fn default() -> Self {
        let (model, split) = (Model::DualAttention, Split::Random);
        Self {
            model,
            split,
            runs: 5,
            duplicate_share: 0.12,
            most_pairs: 500_000,
            passes: 2,
            is_unseen: false,
        }
    }
}

/// A model of Poddar et al.
#[derive(Clone, Copy, Debug, PartialEq, Hash, strum::EnumString, strum::VariantNames)]
#[strum(serialize_all = "kebab-case")]
pub enum Model {
    /// Theirs.
    DualAttention,
    /// Theirs, trained on the decision alone.
    NoTopicLoss,
    /// A Siamese BiGRU, which has no topic vector either.
    NoAttention,
    /// Logistic regression.
    Ngrams,
}

/// How pairs are divided between training and test.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Split {
    /// 80/10/10 at random, anew for each run. The same reports are on both sides.
    Random,
    /// 80/10/10 by the later report of each pair.
    Time,
    /// So many folds, each with the same share of duplicates.
    Folds(usize),
}

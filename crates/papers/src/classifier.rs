use std::rc::Rc;

use dejabug_trainer::{FineTuning, Pair, Result};

/// What the protocol can be run on.
pub trait PairClassifier: Clone {
    fn learn(self, pairs: &[Pair], seed: u64) -> Result<Self>;

    fn log_odds(&self, pairs: &[Pair]) -> Vec<f32>;
}

/// The thesis's classifier, with the tokens of each text and its passes.
impl PairClassifier for (FineTuning<'_>, Rc<[Vec<u32>]>, usize) {
    fn learn(self, pairs: &[Pair], seed: u64) -> Result<Self> {
        let (tuning, tokens, passes) = self;
        Ok((tuning.learn(&tokens, pairs, passes, seed)?, tokens, passes))
    }

    fn log_odds(&self, pairs: &[Pair]) -> Vec<f32> {
        self.0.judge(&self.1, pairs)
    }
}

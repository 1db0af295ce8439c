//! Fits a perceptron to pick the right candidate of a list, or none.

use burn::optim::{AdamWConfig, GradientsParams};
use burn::prelude::*;
use dejabug_core::network::weights::matrix;
use dejabug_core::rank::Perceptron;
use rand::seq::IndexedRandom;

use crate::{Progress, Random};

const BATCH: usize = 64;
const WEIGHT_DECAY: f32 = 0.04;
/// The score of the cells that pad a short list.
const ABSENT: f32 = -1e4;

/// A list of candidates, of which any number may be right.
pub struct Choice {
    /// The features of the leading candidates, a row each.
    pub features: Vec<f32>,
    /// The score that each candidate has before the perceptron's is added.
    pub scores: Vec<f32>,
    /// The places of the right ones.
    pub answers: Vec<usize>,
    /// Without any, the chance that a right one would have gone unmarked.
    pub unmarked: f32,
    pub weight: f32,
}

/// How long and how fast to fit. The rate falls to nothing.
#[derive(Clone, Copy)]
pub struct Schedule {
    pub steps: usize,
    pub rate: f64,
}

/// Lowers the cross-entropy of the softmax that gives a ranking its probabilities, which also
/// calibrates them.
pub fn fit(
    start: Perceptron,
    choices: &[Choice],
    schedule: Schedule,
    random: &mut Random,
    progress: &dyn Progress,
) -> Perceptron {
    progress.begin("Fitting the ranker", schedule.steps);
    let mut perceptron = start.train();
    let mut optimizer = AdamWConfig::new().with_weight_decay(WEIGHT_DECAY).init();
    // With nothing to score there is no gradient.
    let steps = if choices.iter().all(|choice| choice.features.is_empty()) { 0 } else { schedule.steps };
    for step in 0..steps {
        let batch: Vec<&Choice> = choices.sample(random, BATCH).collect();
        let gradients = GradientsParams::from_grads(loss(&perceptron, &batch).backward(), &perceptron);
        perceptron = optimizer.step(
            schedule.rate * (1.0 - step as f64 / schedule.steps as f64),
            perceptron,
            gradients,
        );
        progress.advance(1);
    }
    perceptron.valid()
}

fn loss(perceptron: &Perceptron, batch: &[&Choice]) -> Tensor<1> {
    let device = Device::flex().autodiff();
    let width = perceptron.inputs();
    // A column for each candidate, and a last one for "none", whose score stays zero.
    let columns = batch.iter().map(|it| it.scores.len()).max().unwrap_or(0) + 1;
    let table = |cell: &dyn Fn(&Choice, usize) -> f32| {
        let cells = batch.iter().flat_map(|choice| (0..columns).map(|column| cell(choice, column)));
        matrix(cells.collect(), columns, &device)
    };
    let scored = table(&|choice, column| f32::from(column < choice.features.len() / width));
    let before = table(&|choice, column| {
        if column == columns - 1 { 0.0 } else { choice.scores.get(column).copied().unwrap_or(ABSENT) }
    });
    let wrong = table(&|choice, column| match choice.answers.is_empty() {
        true if column == columns - 1 => 0.0,
        true => choice.unmarked.ln().max(ABSENT),
        false if choice.answers.contains(&column) => 0.0,
        false => ABSENT,
    });
    let weights = matrix(batch.iter().map(|choice| choice.weight).collect(), 1, &device);

    let mut features = Vec::with_capacity(batch.len() * columns * width);
    for (row, choice) in batch.iter().enumerate() {
        features.extend(&choice.features);
        features.resize((row + 1) * columns * width, 0.0);
    }
    let scores = perceptron.forward(matrix(features, width, &device)).reshape([batch.len(), columns])
        * scored
        + before;
    ((log_sum_exp(scores.clone()) - log_sum_exp(scores + wrong)) * weights.clone()).sum() / weights.sum()
}

fn log_sum_exp(rows: Tensor<2>) -> Tensor<2> {
    let highest = rows.clone().detach().max_dim(1);
    (rows - highest.clone()).exp().sum_dim(1).log() + highest
}

use burn::module::Param;
use burn::nn::{Initializer, Linear, LinearConfig};
use burn::prelude::*;
use burn::tensor::activation::silu;

use crate::network::weights::{matrix, values};

/// A linear score, plus one hidden layer for what is not linear.
#[derive(Module, Debug)]
pub struct Perceptron {
    linear: Linear,
    hidden: Linear,
    output: Linear,
}

impl Perceptron {
    /// One that scores everything zero.
    pub fn new(inputs: usize, width: usize) -> Self {
        let device = &Device::flex();
        let silent = |inputs| LinearConfig::new(inputs, 1).with_initializer(Initializer::Zeros).init(device);
        Self {
            linear: silent(inputs),
            hidden: LinearConfig::new(inputs, width).init(device),
            output: silent(width),
        }
    }

    /// One whose score is the mean of theirs, and whose hidden layer is theirs side by side.
    pub fn mean(members: &[Self]) -> Self {
        let share = 1.0 / members.len() as f32;
        let layers = |pick: fn(&Self) -> &Linear| -> (Vec<Tensor<2>>, Vec<Tensor<1>>) {
            members.iter().map(pick).filter_map(|it| Some((it.weight.val(), it.bias.as_ref()?.val()))).unzip()
        };
        let layer = |weight, bias| Linear {
            weight: Param::from_tensor(weight),
            bias: Some(Param::from_tensor(bias)),
        };
        let [linear, hidden, output] =
            [layers(|it| &it.linear), layers(|it| &it.hidden), layers(|it| &it.output)];
        Self {
            linear: layer(Tensor::cat(linear.0, 1).mean_dim(1), Tensor::cat(linear.1, 0).mean()),
            hidden: layer(Tensor::cat(hidden.0, 1), Tensor::cat(hidden.1, 0)),
            output: layer(Tensor::cat(output.0, 0) * share, Tensor::cat(output.1, 0).mean()),
        }
        .valid()
    }

    /// How many features it takes.
    pub fn inputs(&self) -> usize {
        self.linear.weight.dims()[0]
    }

    /// From `[N, inputs]` to `[N, 1]`.
    pub fn forward(&self, features: Tensor<2>) -> Tensor<2> {
        self.linear.forward(features.clone()) + self.output.forward(silu(self.hidden.forward(features)))
    }

    /// Adds its score of each row to the leading `scores`.
    pub(super) fn correct<const N: usize>(&self, scores: &mut [f32], rows: impl Iterator<Item = [f32; N]>) {
        scores.iter_mut().zip(self.score(rows)).for_each(|(score, correction)| *score += correction);
    }

    pub(super) fn score<const N: usize>(&self, rows: impl Iterator<Item = [f32; N]>) -> Vec<f32> {
        let features: Vec<f32> = rows.flatten().collect();
        if features.is_empty() {
            return Vec::new();
        }
        values(self.forward(matrix(features, N, &Device::flex())))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mean_scores_as_its_members_do_on_average() {
        let random = |inputs| LinearConfig::new(inputs, 1).init(&Device::flex());
        let members =
            [(); 3].map(|()| Perceptron { linear: random(2), output: random(4), ..Perceptron::new(2, 4) });
        let score = |it: &Perceptron| it.score([[0.5, -2.0]].into_iter())[0];
        assert!(
            (score(&Perceptron::mean(&members)) - members.iter().map(score).sum::<f32>() / 3.0).abs() < 1e-5
        );
    }
}

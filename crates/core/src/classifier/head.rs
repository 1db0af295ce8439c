use burn::nn::{Linear, LinearConfig};
use burn::prelude::*;
use burn::tensor::activation::relu;
use serde::{Deserialize, Serialize};

use crate::network::Mask;
use crate::network::activation::tanh;

const FILTERS: usize = 32;

/// What turns the encoder's states into a decision.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, strum::EnumString, strum::VariantNames,
)]
#[strum(serialize_all = "lowercase")]
pub enum HeadKind {
    /// A perceptron over the states' mean.
    #[default]
    Mlp,
    /// Two convolutions of width three, each followed by max-pooling.
    Cnn,
}

#[derive(Module, Debug)]
pub(super) struct Head {
    first: Linear,
    /// Only the CNN has it.
    second: Option<Linear>,
    output: Linear,
}

impl Head {
    pub fn new(kind: HeadKind, width: usize, device: &Device) -> Self {
        let layer = |inputs, outputs| LinearConfig::new(inputs, outputs).init(device);
        match kind {
            HeadKind::Mlp => Self { first: layer(width, width), second: None, output: layer(width, 1) },
            HeadKind::Cnn => Self {
                first: layer(3 * width, FILTERS),
                second: Some(layer(3 * FILTERS, FILTERS)),
                output: layer(FILTERS, 1),
            },
        }
    }

    /// From states `[B, T, W]`, with `T` even, to log-odds `[B, 1]`.
    pub fn forward(&self, states: Tensor<3>, mask: &Mask) -> Tensor<2> {
        let (real, states) = (mask.0.clone(), states * mask.0.clone());
        let Some(second) = &self.second else {
            let mean = states.sum_dim(1).squeeze_dim(1) / mask.lengths();
            return self.output.forward(tanh(self.first.forward(mean)));
        };
        let halved = halve(convolve(&self.first, states) * real.clone());
        self.output.forward((convolve(second, halved) * halve(real)).max_dim(1).squeeze_dim(1))
    }
}

/// A convolution with zero padding, as a product over each token and its two neighbours. It needs no
/// kernel that the encoder lacks.
fn convolve(filters: &Linear, states: Tensor<3>) -> Tensor<3> {
    let [texts, length, width] = states.dims();
    let edge = Tensor::zeros([texts, 1, width], &states.device());
    let padded = Tensor::cat(vec![edge.clone(), states, edge], 1);
    relu(filters.forward(Tensor::cat((0..3).map(|at| padded.clone().narrow(1, at, length)).collect(), 2)))
}

/// The larger of each two neighbouring tokens' values.
fn halve(states: Tensor<3>) -> Tensor<3> {
    let [texts, length, width] = states.dims();
    states.reshape([texts, length / 2, 2, width]).max_dim(2).squeeze_dim(2)
}

#[cfg(test)]
mod tests {
    use burn::tensor::Distribution;
    use burn::tensor::module::conv1d;
    use burn::tensor::ops::ConvOptions;

    use super::*;
    use crate::network::Batch;
    use crate::network::weights::values;

    fn states(length: usize) -> Tensor<3> {
        Tensor::random([1, length, 4], Distribution::Normal(0.0, 1.0), &Device::flex())
    }

    fn distance<const D: usize>(a: Tensor<D>, b: Tensor<D>) -> f32 {
        values((a - b).abs().max())[0]
    }

    #[test]
    fn the_convolution_is_burns_own() {
        let (filters, states) = (Head::new(HeadKind::Cnn, 4, &Device::flex()).first, states(5));
        let weight = filters.weight.val().reshape([3, 4, FILTERS]).swap_dims(0, 2);
        let bias = filters.bias.as_ref().map(|it| it.val());
        let expected =
            conv1d(states.clone().swap_dims(1, 2), weight, bias, ConvOptions::new([1], [1], [1], 1));
        assert!(distance(convolve(&filters, states), relu(expected).swap_dims(1, 2)) < 1e-5);
    }

    #[test]
    fn padding_changes_no_decision() {
        for kind in [HeadKind::Mlp, HeadKind::Cnn] {
            let (head, states) = (Head::new(kind, 4, &Device::flex()), states(12));
            let [short, long] = [6, 12].map(|length| {
                let mask = Batch::padded(&[[0; 5]], length, &Device::flex()).mask;
                head.forward(states.clone().narrow(1, 0, length), &mask)
            });
            assert!(distance(short, long) < 1e-5, "{kind:?}");
        }
    }
}

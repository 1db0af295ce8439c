//! Rankers that lack some features, to measure what those are worth. Their weights for them are zero,
//! so the detector runs them as it does any other.

use burn::module::{ModuleMapper, Param};
use burn::prelude::*;
use dejabug_core::network::weights::matrix;
use dejabug_core::rank::{ComponentCandidate, Features, Perceptron, Ranker};

/// For each input of the screen and of the refinement, one if it is kept and zero if not.
pub struct Mask {
    pub screen: Vec<f32>,
    pub refine: Vec<f32>,
}

impl Mask {
    /// Keeps the features whose names pass.
    pub fn of(is_kept: impl Fn(&str) -> bool) -> Self {
        let mut screen: Vec<f32> = Ranker::feature_names().iter().map(|name| is_kept(name).into()).collect();
        screen.truncate(screen.len() - ComponentCandidate::FEATURES);
        Self { refine: screen.split_off(Features::COUNT), screen }
    }
}

/// Rows of features, with those zeroed that a mask does not keep.
pub fn masked(rows: impl Iterator<Item = f32>, mask: &[f32]) -> Vec<f32> {
    rows.zip(mask.iter().cycle()).map(|(value, kept)| value * kept).collect()
}

/// Zeroes the weights of the inputs that a mask does not keep.
pub fn deafen(perceptron: Perceptron, mask: &[f32]) -> Perceptron {
    struct Deafen<'a>(&'a [f32]);
    impl ModuleMapper for Deafen<'_> {
        fn map_float<const D: usize>(&mut self, param: Param<Tensor<D>>) -> Param<Tensor<D>> {
            // No hidden layer is as wide as its inputs.
            if D != 2 || param.dims()[0] != self.0.len() {
                return param;
            }
            let column: [usize; D] = std::array::from_fn(|axis| if axis == 0 { self.0.len() } else { 1 });
            param.map(|weights| weights * matrix(self.0.to_vec(), 1, &Device::flex()).reshape(column))
        }
    }
    perceptron.map(&mut Deafen(mask))
}

//! Starts a student from an earlier bundle's network.

use std::collections::HashMap;

use burn::prelude::*;
use dejabug_core::encoder::Encoder;
use dejabug_core::network::rows;
use dejabug_core::network::weights::{matrix, values};
use dejabug_core::text::Vocabulary;
use nalgebra::DMatrix;

use super::distillation::Distillation;

/// Turns a distillation's targets so that they agree with the earlier network, and gives the tokens that they share
/// the earlier embeddings. Each tracker has principal axes of its own, and unturned the examples would
/// undo all that was inherited.
pub fn align(mut distillation: Distillation, vocabulary: &Vocabulary, earlier: &Encoder) -> Distillation {
    let numbers: HashMap<String, u32> = earlier.vocabulary.entries().collect();
    let shared =
        vocabulary.entries().filter_map(|(token, new)| Some((new as usize, *numbers.get(&token)? as usize)));
    let mut shared: Vec<(usize, usize)> = shared.collect();
    shared.sort_unstable();
    let (new, old): (Vec<usize>, Vec<usize>) = shared.iter().copied().unzip();

    let (inherited, cpu) = (earlier.network().embeddings(), &Device::flex());
    let [size, width] = distillation.embeddings.dims();
    let turn = nearest_turn(rows(distillation.embeddings.clone(), &new), rows(inherited.clone(), &old));
    for example in &mut distillation.examples {
        example.target = values(matrix(std::mem::take(&mut example.target), width, cpu).matmul(turn.clone()));
    }
    let mut sources: Vec<usize> = (0..size).collect();
    shared.into_iter().for_each(|(new, old)| sources[new] = size + old);
    distillation.embeddings =
        rows(Tensor::cat(vec![distillation.embeddings.matmul(turn), inherited], 0), &sources);
    distillation
}

/// The orthogonal matrix that brings the rows of `from` nearest to those of `to` (Schönemann, 1966).
fn nearest_turn(from: Tensor<2>, to: Tensor<2>) -> Tensor<2> {
    let width = from.dims()[1];
    let svd = DMatrix::from_row_slice(width, width, &values(from.transpose().matmul(to))).svd(true, true);
    let turn = svd.u.zip(svd.v_t).map(|(u, v_t)| u * v_t).expect("both factors were asked for");
    matrix(turn.transpose().as_slice().to_vec(), width, &Device::flex())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_turn_between_two_sets_of_axes_is_found() {
        let [from, turn] = [vec![1.0, 2.0, -3.0, 1.0, 0.5, 0.0], vec![0.6, 0.8, -0.8, 0.6]]
            .map(|values| matrix(values, 2, &Device::flex()));
        let found = nearest_turn(from.clone(), from.matmul(turn.clone()) * 3.0);
        assert!(values((found - turn).abs().max())[0] < 1e-5);
    }
}

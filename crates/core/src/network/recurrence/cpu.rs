//! The recurrence as one SIMD loop that skips the padding. A test holds it to the plain version.

use burn::prelude::*;
use wide::f32x16;

use super::Recurrence;
use crate::network::activation::LANES;
use crate::network::activation::lanes::{sigmoid, tanh};
use crate::network::weights::values;

/// Runs the kernel, unless the operands are on a GPU, need gradients or do not fill its lanes.
pub fn recur_on_cpu(operands: &Recurrence) -> Option<Tensor<3>> {
    let [texts, steps, _] = operands.inputs.dims();
    let (hidden, device) = (operands.weight.dims()[1], operands.inputs.device());
    if device != Device::flex() || device.is_autodiff() || !hidden.is_multiple_of(LANES) {
        return None;
    }
    let Recurrence { inputs, mask, weight, bias } = operands.clone();
    let [inputs, mask, weight, bias] = [inputs, mask, weight, bias].map(values);

    let mut states = vec![0.0; texts * steps * 2 * hidden];
    for (text, direction) in (0..texts).flat_map(|text| [(text, 0), (text, 1)]) {
        let length = mask[text * steps..][..steps].iter().take_while(|&&real| real > 0.0).count();
        let (weight, bias) = (&weight[direction * 3 * hidden * hidden..], &bias[direction * 3 * hidden..]);
        let mut state = vec![0.0; hidden];
        for step in 0..length {
            let row = 2 * (text * steps + if direction == 0 { step } else { length - 1 - step }) + direction;
            let next = &mut states[row * hidden..][..hidden];
            advance(&state, &inputs[row * 3 * hidden..], weight, bias, next);
            state.copy_from_slice(next);
        }
    }
    Some(Tensor::from_data(TensorData::new(states, [texts, steps, 2 * hidden]), &device))
}

/// One step of one direction.
fn advance(state: &[f32], input: &[f32], weight: &[f32], bias: &[f32], next: &mut [f32]) {
    let lanes = |values: &[f32], chunk: usize| f32x16::from_array(values.as_chunks().0[chunk]);
    let chunks = state.len() / LANES;
    for (chunk, next) in next.as_chunks_mut().0.iter_mut().enumerate() {
        let gates = |values: &[f32]| {
            [lanes(values, chunk), lanes(values, chunks + chunk), lanes(values, 2 * chunks + chunk)]
        };
        let [mut reset, mut update, mut candidate] = gates(bias);
        for (&value, row) in state.iter().zip(weight.chunks_exact(3 * state.len())) {
            let [r, z, n] = gates(row);
            (reset, update, candidate) = (reset + r * value, update + z * value, candidate + n * value);
        }
        let [r, z, n] = gates(input);
        let candidate = tanh(n + sigmoid(r + reset) * candidate);
        *next = (candidate + sigmoid(z + update) * (lanes(state, chunk) - candidate)).to_array();
    }
}

//! The sequential part of the bidirectional GRU.
//!
//! Burn's `BiGru` is not used: it takes no lengths, so padding leaks into the reverse direction,
//! and it does six small products a step. Here the input's products are hoisted out of the loop,
//! and what remains is one product a step. That plain version trains. To answer a draft, each kind
//! of device has a fused kernel, since a step is too small to be worth a dozen tensor operations.

mod cpu;
#[cfg(feature = "webgpu")]
mod gpu;

use burn::prelude::*;

use super::activation::{sigmoid, tanh};
pub use cpu::recur_on_cpu;
#[cfg(feature = "webgpu")]
use gpu::recur_on_gpu;

/// The operands of the recurrence. Within each `3H`, the gates are reset, update and candidate.
#[derive(Clone, Debug)]
pub struct Recurrence {
    /// `W x + b` for the forward direction, then for the reverse one. `[B, T, 2·3H]`
    pub inputs: Tensor<3>,
    /// One for a token and zero for the padding on its right. `[B, T, 1]`
    pub mask: Tensor<3>,
    /// `U`, for each direction. `[2, H, 3H]`
    pub weight: Tensor<3>,
    /// `c`, for each direction. `[2, 1, 3H]`
    pub bias: Tensor<3>,
}

/// The states of both directions at each token, zero at padding. `[B, T, 2H]`
///
/// ```text
/// r = σ(W_r x + b_r + U_r h + c_r)
/// z = σ(W_z x + b_z + U_z h + c_z)
/// n = tanh(W_n x + b_n + r ⊙ (U_n h + c_n))
/// h ← (1 − z) ⊙ n + z ⊙ h
/// ```
pub fn recur(operands: Recurrence) -> Tensor<3> {
    #[cfg(feature = "webgpu")]
    if let Some(states) = recur_on_gpu(&operands) {
        return states;
    }
    recur_on_cpu(&operands).unwrap_or_else(|| recur_plainly(operands))
}

/// [`recur`] in ordinary tensor operations, which have gradients and run anywhere.
pub fn recur_plainly(Recurrence { inputs, mask, weight, bias }: Recurrence) -> Tensor<3> {
    let [texts, steps, _] = inputs.dims();
    let hidden = weight.dims()[1];
    let direction = |which: usize| inputs.clone().narrow(2, which * 3 * hidden, 3 * hidden);
    // [T, 2, B, N], with the reverse direction's tokens in the order in which it reads them.
    let by_step = |forward: Tensor<3>, reverse: Tensor<3>| {
        unstack(Tensor::stack(vec![forward.swap_dims(0, 1), reverse.swap_dims(0, 1).flip([0])], 1))
    };

    let mut state = Tensor::<3>::zeros([2, texts, hidden], &inputs.device());
    let mut states = Vec::with_capacity(steps);
    for (input, real) in by_step(direction(0), direction(1)).into_iter().zip(by_step(mask.clone(), mask)) {
        let recurrent = state.clone().matmul(weight.clone()) + bias.clone();
        let gates =
            sigmoid(input.clone().narrow(2, 0, 2 * hidden) + recurrent.clone().narrow(2, 0, 2 * hidden));
        let (reset, update) = (gates.clone().narrow(2, 0, hidden), gates.narrow(2, hidden, hidden));
        let candidate =
            tanh(input.narrow(2, 2 * hidden, hidden) + reset * recurrent.narrow(2, 2 * hidden, hidden));
        // The reverse direction meets the padding first, and so reaches the text with a zero state.
        state = (candidate.clone() + update * (state - candidate)) * real;
        states.push(state.clone());
    }

    let states: Tensor<4> = Tensor::stack(states, 2);
    let direction = |which| states.clone().narrow(0, which, 1).squeeze_dim::<3>(0);
    Tensor::cat(vec![direction(0), direction(1).flip([1])], 2)
}

/// Splits along the first dimension. It halves again and again, because the gradient of each slice
/// is as large as the tensor that it was cut from.
fn unstack(tensor: Tensor<4>) -> Vec<Tensor<3>> {
    let count = tensor.dims()[0];
    if count == 1 {
        return vec![tensor.squeeze_dim(0)];
    }
    let half = count / 2;
    let mut slices = unstack(tensor.clone().narrow(0, 0, half));
    slices.extend(unstack(tensor.narrow(0, half, count - half)));
    slices
}

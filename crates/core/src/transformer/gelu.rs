//! GELU, `x Φ(x)`, as a SIMD loop. On the CPU, Burn's takes `erf` of one value at a time, which is a
//! third of an encoder's work. A test holds this one to Burn's.

use burn::prelude::*;
use burn::tensor::activation;
use wide::f32x16;

use crate::network::weights::{matrix, values};

const LANES: usize = 16;

pub fn gelu(input: Tensor<2>) -> Tensor<2> {
    let ([_, width], device) = (input.dims(), input.device());
    if device != Device::flex() || !width.is_multiple_of(LANES) {
        return activation::gelu(input);
    }
    if !device.is_autodiff() {
        return map(input, |x| x * distribution(x));
    }
    // The tangent at each value has the function's result and its gradient.
    let slope = map(input.clone(), |x| distribution(x) + x * density(x));
    let intercept = map(input.clone(), |x| -x * x * density(x));
    input * slope + intercept
}

/// The result is a constant, as far as gradients go.
fn map(input: Tensor<2>, function: impl Fn(f32x16) -> f32x16) -> Tensor<2> {
    let ([_, width], device) = (input.dims(), input.device());
    let mut values = values(input);
    for lanes in values.as_chunks_mut::<LANES>().0 {
        *lanes = function(f32x16::from_array(*lanes)).to_array();
    }
    matrix(values, width, &device)
}

/// `φ`. Its tails stop short of the subnormal numbers, which are slow to multiply.
#[inline(always)]
fn density(x: f32x16) -> f32x16 {
    (-0.5 * (x * x).fast_min(f32x16::splat(50.0))).exp() * std::f32::consts::TAU.sqrt().recip()
}

/// `Φ`, within 1e-7, by formula 26.2.17 of Abramowitz and Stegun.
#[inline(always)]
fn distribution(x: f32x16) -> f32x16 {
    const COEFFICIENTS: [f32; 5] = [1.330_274_5, -1.821_255_9, 1.781_477_9, -0.356_563_78, 0.319_381_54];
    let t = 1.0 / (1.0 + 0.231_641_9 * x.abs());
    let tail = density(x) * COEFFICIENTS.iter().fold(f32x16::ZERO, |sum, &it| (sum + it) * t);
    0.5 + (0.5 - tail).copysign(x)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// From −16 to 16, and two values as far out as a large encoder's get.
    fn inputs(device: &Device) -> Tensor<2> {
        let steps = (1..4095).map(|step| (step - 2048) as f32 / 128.0);
        matrix(steps.chain([-500.0, 500.0]).collect(), 4 * LANES, device)
    }

    fn assert_close(ours: Tensor<2>, burns: Tensor<2>) {
        for (ours, burns) in values(ours).into_iter().zip(values(burns)) {
            assert!((ours - burns).abs() <= 1e-6 * burns.abs().max(1.0), "{ours} is not {burns}");
        }
    }

    #[test]
    fn it_gives_burns_results() {
        let inputs = inputs(&Device::flex());
        assert_close(gelu(inputs.clone()), activation::gelu(inputs));
    }

    #[test]
    fn in_training_it_gives_burns_results_and_gradients() {
        let [ours, burns] = [gelu, activation::gelu].map(|function| {
            let inputs = inputs(&Device::flex().autodiff()).require_grad();
            let results = function(inputs.clone());
            (results.clone(), inputs.grad(&results.sum().backward()).unwrap())
        });
        assert_close(ours.0, burns.0);
        assert_close(ours.1, burns.1);
    }
}

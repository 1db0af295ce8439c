//! Activations as SIMD loops. On the CPU, Burn's call `exp`, `tanh` or `erf` on one value at a time, which
//! is a quarter of training and a third of an encoder's work. Tests hold these to Burn's.

use burn::prelude::*;
use burn::tensor::activation;
use wide::f32x16;

use super::weights::values;

pub(super) const LANES: usize = 16;

pub fn sigmoid<const D: usize>(input: Tensor<D>) -> Tensor<D> {
    apply(input, activation::sigmoid, |x| {
        let y = lanes::sigmoid(x);
        (y, y * (1.0 - y))
    })
}

pub fn tanh<const D: usize>(input: Tensor<D>) -> Tensor<D> {
    apply(input, activation::tanh, |x| {
        let y = lanes::tanh(x);
        (y, 1.0 - y * y)
    })
}

/// `x Φ(x)`
pub fn gelu<const D: usize>(input: Tensor<D>) -> Tensor<D> {
    apply(input, activation::gelu, |x| {
        let (density, distribution) = lanes::normal(x);
        (x * distribution, distribution + x * density)
    })
}

/// `function` gives the result and the slope. A GPU runs `burns` instead.
fn apply<const D: usize>(
    input: Tensor<D>,
    burns: fn(Tensor<D>) -> Tensor<D>,
    function: impl Fn(f32x16) -> (f32x16, f32x16),
) -> Tensor<D> {
    let (shape, device) = (input.shape(), input.device());
    if device != Device::flex() {
        return burns(input);
    }
    let constant = |mut values: Vec<f32>| {
        values.truncate(shape.num_elements());
        Tensor::from_data(TensorData::new(values, shape.clone()), &device)
    };
    let padded = |input: Tensor<D>| {
        let mut values = values(input);
        values.resize(values.len().next_multiple_of(LANES), 0.0);
        values
    };
    if !device.is_autodiff() {
        let mut results = padded(input);
        for lanes in results.as_chunks_mut().0 {
            *lanes = function(f32x16::from_array(*lanes)).0.to_array();
        }
        return constant(results);
    }
    // The tangent at each value has the function's result and its gradient.
    let mut intercepts = padded(input.clone());
    let mut slopes = Vec::with_capacity(intercepts.len());
    for lanes in intercepts.as_chunks_mut().0 {
        let x = f32x16::from_array(*lanes);
        let (result, slope) = function(x);
        *lanes = (result - x * slope).to_array();
        slopes.extend(slope.to_array());
    }
    input * constant(slopes) + constant(intercepts)
}

/// The functions themselves, of [`LANES`] values at once.
pub(super) mod lanes {
    use wide::f32x16;

    #[inline(always)]
    pub fn sigmoid(x: f32x16) -> f32x16 {
        1.0 / (1.0 + (-x).fast_min(f32x16::splat(30.0)).exp())
    }

    #[inline(always)]
    pub fn tanh(x: f32x16) -> f32x16 {
        2.0 * sigmoid(2.0 * x) - 1.0
    }

    /// `φ`, and `Φ` within 1e-7 by formula 26.2.17 of Abramowitz and Stegun. The tails stop short of the
    /// subnormal numbers, which are slow to multiply.
    #[inline(always)]
    pub fn normal(x: f32x16) -> (f32x16, f32x16) {
        const COEFFICIENTS: [f32; 5] = [1.330_274_5, -1.821_255_9, 1.781_477_9, -0.356_563_78, 0.319_381_54];
        let density =
            (-0.5 * (x * x).fast_min(f32x16::splat(50.0))).exp() * std::f32::consts::TAU.sqrt().recip();
        let t = 1.0 / (1.0 + 0.231_641_9 * x.abs());
        let tail = density * COEFFICIENTS.iter().fold(f32x16::ZERO, |sum, &it| (sum + it) * t);
        (density, 0.5 + (0.5 - tail).copysign(x))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::network::weights::matrix;

    type Function = fn(Tensor<2>) -> Tensor<2>;

    const OURS_AND_BURNS: [[Function; 2]; 3] =
        [[sigmoid, activation::sigmoid], [tanh, activation::tanh], [gelu, activation::gelu]];

    /// From −16 to 16, and two values as far out as a large encoder's get. They do not fill the last
    /// lanes, and are not in row order.
    fn inputs(device: &Device) -> Tensor<2> {
        let steps = (1..4094).map(|step| (step - 2048) as f32 / 128.0);
        matrix(steps.chain([-500.0, 500.0]).collect(), 63, device).transpose()
    }

    fn assert_close(ours: Tensor<2>, burns: Tensor<2>) {
        assert_eq!(ours.dims(), burns.dims());
        for (ours, burns) in values(ours).into_iter().zip(values(burns)) {
            assert!((ours - burns).abs() <= 1e-6 * burns.abs().max(1.0), "{ours} is not {burns}");
        }
    }

    #[test]
    fn each_gives_burns_results() {
        for [ours, burns] in OURS_AND_BURNS {
            let inputs = inputs(&Device::flex());
            assert_close(ours(inputs.clone()), burns(inputs));
        }
    }

    #[test]
    fn in_training_each_gives_burns_results_and_gradients() {
        for functions in OURS_AND_BURNS {
            let [ours, burns] = functions.map(|function| {
                let inputs = inputs(&Device::flex().autodiff()).require_grad();
                let results = function(inputs.clone());
                (results.clone(), inputs.grad(&results.sum().backward()).unwrap())
            });
            assert_close(ours.0, burns.0);
            assert_close(ours.1, burns.1);
        }
    }
}

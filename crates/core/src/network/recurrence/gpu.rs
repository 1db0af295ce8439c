//! The recurrence as one GPU dispatch. A browser test holds it to the plain version.

use burn::Tensor;
use burn_cubecl::CubeBackend;
use burn_cubecl::kernel::into_contiguous;
use burn_cubecl::ops::numeric::empty_device_contiguous_dtype;
use cubecl::prelude::*;

use super::Recurrence;

/// The units that WebGPU promises a workgroup.
const WIDEST_STATE: usize = 256;

/// Runs the kernel, unless the operands are on the CPU, need gradients or are too wide for it.
pub fn recur_on_gpu(operands: &Recurrence) -> Option<Tensor<3>> {
    let [texts, steps, _] = operands.inputs.dims();
    let hidden = operands.weight.dims()[1];
    if hidden > WIDEST_STATE || operands.inputs.device().is_autodiff() {
        return None;
    }
    let on_gpu =
        |tensor: &Tensor<3>| tensor.clone().try_into_primitive::<CubeBackend>().ok().map(into_contiguous);
    let inputs = on_gpu(&operands.inputs)?;
    let shape = [texts, steps, 2 * hidden].into();
    let states =
        empty_device_contiguous_dtype(inputs.client.clone(), inputs.device.clone(), shape, inputs.dtype);
    gru::launch(
        &states.client,
        CubeCount::Static(texts as u32, 2, 1),
        CubeDim::new_1d(hidden as u32),
        inputs.into_buffer_arg(),
        on_gpu(&operands.mask)?.into_buffer_arg(),
        on_gpu(&operands.weight)?.into_buffer_arg(),
        on_gpu(&operands.bias)?.into_buffer_arg(),
        states.clone().into_buffer_arg(),
        steps,
        hidden,
    );
    Some(Tensor::from_primitive::<CubeBackend>(states))
}

/// A workgroup walks one text in one direction. Each of its units owns one value of the state,
/// and reads the others' from shared memory.
#[cube(launch)]
fn gru(
    inputs: &[f32],
    mask: &[f32],
    weight: &[f32],
    bias: &[f32],
    states: &mut [f32],
    #[comptime] steps: usize,
    #[comptime] hidden: usize,
) {
    let text = CUBE_POS_X as usize;
    let direction = CUBE_POS_Y as usize;
    let unit = UNIT_POS_X as usize;
    let gates = direction * 3 * hidden + unit;

    let mut shared = Shared::<[f32]>::new_slice(hidden);
    let mut state = 0.0f32;
    for step in 0..steps {
        shared[unit] = state;
        sync_cube();
        let mut reset = bias[gates];
        let mut update = bias[gates + hidden];
        let mut candidate = bias[gates + 2 * hidden];
        for other in 0..hidden {
            let row = (direction * hidden + other) * 3 * hidden + unit;
            reset += shared[other] * weight[row];
            update += shared[other] * weight[row + hidden];
            candidate += shared[other] * weight[row + 2 * hidden];
        }
        sync_cube();

        let token = text * steps + select(direction == 0, step, steps - 1 - step);
        let input = token * 6 * hidden + gates;
        reset = sigmoid(inputs[input] + reset);
        update = sigmoid(inputs[input + hidden] + update);
        candidate = 2.0 * sigmoid(2.0 * (inputs[input + 2 * hidden] + reset * candidate)) - 1.0;
        state = (candidate + update * (state - candidate)) * mask[token];
        states[(token * 2 + direction) * hidden + unit] = state;
    }
}

/// Clamped, since WGSL leaves the result of an overflow open. It also gives `tanh x = 2σ(2x) − 1`.
#[cube]
fn sigmoid(x: f32) -> f32 {
    1.0 / (1.0 + f32::exp(-clamp(x, -30.0, 30.0)))
}

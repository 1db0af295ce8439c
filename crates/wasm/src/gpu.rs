//! Moves a detector to WebGPU, if WebGPU can be trusted with it.

use std::sync::OnceLock;

use dejabug_core::{Detector, Device, Error, Result};
use dejabug_report::Draft;

/// How far a vector, an attention weight or a probability may be from the CPU's. Backends sum in
/// different orders and round `exp` differently; a broken shader is off by far more.
const TOLERANCE: f32 = 1e-3;

unsafe extern "C" {
    /// The linker's function that runs every static constructor.
    fn __wasm_call_ctors();
}

/// The browser's GPU. Burn lets it be set up only once.
pub async fn device() -> Result<Device> {
    static DEVICE: OnceLock<Device> = OnceLock::new();
    if let Some(device) = DEVICE.get() {
        return Ok(device.clone());
    }
    // CubeCL registers its operations in static constructors. Unless the module runs them itself, the
    // linker has every export do so, the allocator's included, and a check takes seconds.
    // SAFETY: they are the `inventory` crate's, which may run at any time and more than once.
    unsafe { __wasm_call_ctors() };
    let device =
        Device::wgpu_options().init_async().await.map_err(|cause| Error::Device(cause.to_string()))?;
    Ok(DEVICE.get_or_init(|| device).clone())
}

/// Runs the network on the CPU and then on the GPU, and keeps it there if the two agree. A shader
/// that fails to compile can give wrong numbers without any error.
pub async fn take_over(detector: Detector) -> Result<Detector> {
    let draft = Draft::new(
        "The window freezes after saving a large file",
        "It stops responding, and I lose my work.",
    );
    let inspect = async |detector: &Detector| detector.model().encoder.inspect(&draft, "Hang on save").await;
    let expected = inspect(&detector).await?;
    let detector = detector.to_device(&device().await?);
    let distance = inspect(&detector).await?.distance(&expected);
    if distance > TOLERANCE {
        return Err(Error::Device(format!("the GPU's numbers differ from the CPU's by {distance}")));
    }
    Ok(detector)
}

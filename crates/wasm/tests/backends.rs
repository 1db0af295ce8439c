//! Native, wasm on the CPU and WebGPU give the same numbers. `scripts/test` writes the native ones
//! to `tests/fixture`, and runs this in Chromium.

#![cfg(all(target_arch = "wasm32", feature = "webgpu"))]
#![allow(clippy::unwrap_used, reason = "the helpers of a test may panic as the test does")]

use burn::Tensor;
use dejabug_core::bundle::Manifest;
use dejabug_core::model::Inspection;
use dejabug_core::network::Batch;
use dejabug_core::network::recurrence::{Recurrence, recur_on_gpu, recur_plainly};
use dejabug_core::network::weights::read_back;
use dejabug_core::{CheckResult, Detector, Device, Draft};
use dejabug_wasm::gpu;
use wasm_bindgen_futures::JsFuture;
use wasm_bindgen_test::{console_log, wasm_bindgen_test, wasm_bindgen_test_configure};
use web_sys::Response;
use web_sys::js_sys::Uint8Array;

wasm_bindgen_test_configure!(run_in_browser);

/// How far any vector component, attention weight or probability may be from the native one.
const TOLERANCE: f32 = 1e-3;

async fn fetch(name: &str) -> Vec<u8> {
    let request = web_sys::window().unwrap().fetch_with_str(&format!("/tests/fixture/{name}"));
    let response: Response = JsFuture::from(request).await.unwrap().into();
    assert!(response.ok(), "no tests/fixture/{name}; run scripts/test");
    Uint8Array::new(&JsFuture::from(response.array_buffer().unwrap()).await.unwrap()).to_vec()
}

async fn sample() -> Detector {
    let manifest = Manifest::parse(&fetch(Manifest::NAME).await).unwrap();
    let mut detector =
        Detector::open(&manifest, &fetch(&manifest.model).await, &fetch(&manifest.ledger).await).unwrap();
    for segment in &manifest.segments {
        detector.add_segment(&fetch(segment).await).unwrap();
    }
    detector
}

async fn assert_agrees_with_native(detector: &Detector, backend: &str) {
    let answers: Vec<(Draft, CheckResult, Inspection)> =
        serde_json::from_slice(&fetch("answers.json").await).unwrap();
    assert!(!answers.is_empty());
    let mut largest = 0f32;
    for (draft, native, native_inspection) in answers {
        let inspection =
            detector.model().reader.inspect(&draft, &native.matches[0].report.title).await.unwrap();
        let mut gaps = vec![inspection.distance(&native_inspection)];

        let mut result = detector.check(&draft).await.unwrap();
        for (ours, theirs) in result.matches.iter_mut().zip(&native.matches) {
            gaps.push((ours.probability - theirs.probability).abs());
            ours.probability = theirs.probability;
        }
        assert!(gaps.iter().all(|&gap| gap <= TOLERANCE), "{draft:?} is off by {gaps:?}");
        assert_eq!(result, native);
        largest = gaps.into_iter().fold(largest, f32::max);
    }
    console_log!("{backend} is within {largest:e} of native");
}

#[wasm_bindgen_test]
async fn the_cpu_agrees_with_native() {
    assert_agrees_with_native(&sample().await, "The CPU").await;
}

#[wasm_bindgen_test]
async fn webgpu_agrees_with_native() {
    let detector = gpu::take_over(sample().await).await.unwrap();
    let devices = burn::module::Module::devices(detector.model().reader.working_network());
    assert!(!devices.is_empty() && !devices.contains(&Device::flex()), "WebGPU was asked for and not used");
    assert_agrees_with_native(&detector, "WebGPU").await;
}

/// Operands without pattern, for texts of these lengths.
fn operands(lengths: &[usize], steps: usize, hidden: usize, device: &Device) -> Recurrence {
    let noise = |shape: [usize; 3], scale: f32| {
        let values = (0..shape.iter().product()).map(|at: usize| scale * (at as f32 * 12.9898).sin());
        Tensor::<1>::from_floats(&values.collect::<Vec<f32>>()[..], device).reshape(shape)
    };
    let texts: Vec<Vec<u32>> = lengths.iter().map(|&length| vec![0; length]).collect();
    Recurrence {
        inputs: noise([lengths.len(), steps, 6 * hidden], 3.0),
        mask: Batch::padded(&texts, steps, device).mask.0,
        weight: noise([2, hidden, 3 * hidden], 0.1),
        bias: noise([2, 1, 3 * hidden], 0.5),
    }
}

#[wasm_bindgen_test]
async fn the_fused_recurrence_is_the_plain_one() {
    let gpu = gpu::device().await.unwrap();
    // One token; the browser's size with full, padded and empty texts; the paper's size.
    for (lengths, steps, hidden) in [(&[1][..], 1, 3), (&[32, 7, 0], 32, 48), (&[5, 9], 9, 150)] {
        let fused = recur_on_gpu(&operands(lengths, steps, hidden, &gpu)).expect("the kernel did not run");
        let plain = recur_plainly(operands(lengths, steps, hidden, &Device::flex()));
        assert_eq!(fused.dims(), plain.dims());
        let (fused, plain) = (read_back(fused).await.unwrap(), read_back(plain).await.unwrap());
        assert!(fused.iter().zip(plain).all(|(a, b)| (a - b).abs() < 1e-4), "they differ at width {hidden}");
    }
}

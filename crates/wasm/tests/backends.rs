//! Native, wasm on the CPU and WebGPU give the same numbers. `scripts/test` writes the native ones
//! to `tests/fixture`, and runs this in Chromium.

#![cfg(all(target_arch = "wasm32", feature = "webgpu"))]
#![allow(clippy::unwrap_used, reason = "the helpers of a test may panic as the test does")]

use burn::module::Module;
use dejabug_core::bundle::Manifest;
use dejabug_core::encoder::Inspection;
use dejabug_core::network::weights::{to_cpu, values};
use dejabug_core::network::{Batch, NetworkConfig};
use dejabug_core::{Detector, Device};
use dejabug_report::{CheckResult, Draft};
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
    let (model, words) = (fetch(&manifest.model).await, fetch(&manifest.words).await);
    let mut detector = Detector::open(&manifest, &model, &words, &fetch(&manifest.ledger).await).unwrap();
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
            detector.model().encoder.inspect(&draft, &native.matches[0].report.title).await.unwrap();
        let mut gaps = vec![inspection.distance(&native_inspection)];

        let mut result = detector.check(&draft).await.unwrap();
        let matches =
            result.matches.iter_mut().zip(&native.matches).map(|(a, b)| (&mut a.probability, b.probability));
        let components = result
            .components
            .iter_mut()
            .zip(&native.components)
            .map(|(a, b)| (&mut a.probability, b.probability));
        for (ours, theirs) in matches.chain(components) {
            gaps.push((*ours - theirs).abs());
            *ours = theirs;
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
    let draft = Draft::new("Offline edits are gone after I reconnect", "");
    let inspect = async |it: &Detector| it.model().encoder.inspect(&draft, "Hang on save").await.unwrap();
    let (on_cpu, detector) = (inspect(&sample().await).await, gpu::take_over(sample().await).await.unwrap());
    assert!(
        inspect(&detector).await.distance(&on_cpu) > 0.0,
        "it rounds as the CPU does, so WebGPU is not used"
    );
    assert_agrees_with_native(&detector, "WebGPU").await;
}

#[wasm_bindgen_test]
async fn the_gpus_recurrence_is_the_cpus() {
    let gpu = gpu::device().await.unwrap();
    // One token; the browser's size with full, padded and empty texts; the paper's size.
    for (lengths, hidden) in [(&[1][..], 3), (&[32, 7, 0], 48), (&[5, 9], 150)] {
        let network = NetworkConfig { hidden, topic: 1, ..NetworkConfig::browser(32) }.init(&Device::flex());
        let texts: Vec<Vec<u32>> = lengths.iter().map(|&length| (0..length).collect()).collect();
        let words = network.words(&Batch::new(&texts, &Device::flex()));
        let expected = network.states(&words).flatten(0, 1);
        let [found] = to_cpu([network.to_device(&gpu).states(&words).flatten(0, 1)]).await.unwrap();
        assert_eq!(found.dims(), expected.dims());
        assert!(values(found - expected).iter().all(|gap| gap.abs() < 1e-4), "they differ at width {hidden}");
    }
}

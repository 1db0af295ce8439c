//! The browser binding. JavaScript fetches a bundle's files, and this takes their bytes.
//!
//! It is built twice: for the CPU alone, and with the `webgpu` feature.

#![cfg(target_arch = "wasm32")]

#[cfg(feature = "webgpu")]
pub mod gpu;

use dejabug_core::Detector;
use dejabug_core::bundle::Manifest;
use serde::Serialize;
use wasm_bindgen::prelude::*;

#[wasm_bindgen(typescript_custom_section)]
const TYPES: &str = include_str!("types.d.ts");

#[wasm_bindgen(start)]
fn report_panics() {
    std::panic::set_hook(Box::new(|panic| web_sys::console::error_1(&format!("dejabug: {panic}").into())));
}

/// The files that a manifest names. Throws if it is damaged or of a newer format.
#[wasm_bindgen(js_name = bundleFiles, unchecked_return_type = "BundleFiles")]
pub fn bundle_files(manifest: &[u8]) -> Result<JsValue, JsError> {
    to_js(&Manifest::parse(manifest)?)
}

/// Checks drafts against one bundle, on one backend.
#[wasm_bindgen]
pub struct Engine(Detector);

#[wasm_bindgen]
impl Engine {
    /// Opens a bundle. With `"webgpu"` it rejects unless a GPU gives the CPU's numbers.
    pub async fn open(
        manifest: Vec<u8>,
        model: Vec<u8>,
        ledger: Vec<u8>,
        #[wasm_bindgen(unchecked_param_type = "\"cpu\" | \"webgpu\"")] backend: String,
    ) -> Result<Engine, JsError> {
        let detector = Detector::open(&Manifest::parse(&manifest)?, &model, &ledger)?;
        match backend.as_str() {
            "cpu" => Ok(Self(detector)),
            #[cfg(feature = "webgpu")]
            "webgpu" => Ok(Self(gpu::take_over(detector).await?)),
            _ => Err(JsError::new(&format!("this build has no backend {backend:?}"))),
        }
    }

    /// Adds the next of the manifest's segments. No check may be pending.
    #[wasm_bindgen(js_name = addSegment)]
    pub fn add_segment(&mut self, bytes: &[u8]) -> Result<(), JsError> {
        Ok(self.0.add_segment(bytes)?)
    }

    /// Finds the reports that a draft may duplicate, and its topic.
    #[wasm_bindgen(unchecked_return_type = "CheckResult")]
    pub async fn check(
        &self,
        #[wasm_bindgen(unchecked_param_type = "Draft")] draft: JsValue,
    ) -> Result<JsValue, JsError> {
        to_js(&self.0.check(&serde_wasm_bindgen::from_value(draft)?).await?)
    }
}

/// With nulls for what is absent, as in the command line's JSON.
fn to_js(value: &impl Serialize) -> Result<JsValue, JsError> {
    Ok(value.serialize(&serde_wasm_bindgen::Serializer::json_compatible())?)
}

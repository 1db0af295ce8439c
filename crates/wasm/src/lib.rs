//! The browser binding. JavaScript fetches a bundle's files, and this takes their bytes.
//!
//! It is built for the CPU alone, with the `webgpu` feature, and with `opinion` on top of that.

#![cfg(target_arch = "wasm32")]

#[cfg(feature = "webgpu")]
pub mod gpu;
#[cfg(feature = "opinion")]
pub mod opinion;

use dejabug_core::bundle::Manifest;
use dejabug_core::{Atlas, Detector, Island, TopicSummary};
use jiff::Timestamp;
use serde::Serialize;
use tsify::Tsify;
use wasm_bindgen::prelude::*;
use web_sys::js_sys::{Float32Array, JSON};

#[wasm_bindgen(typescript_custom_section)]
const TYPES: &str = "/** RFC 3339. */\nexport type Timestamp = string;";

/// The topics, and a map of the reports.
#[derive(Serialize, Tsify)]
struct Overview {
    topics: Vec<TopicSummary>,
    /// When the oldest and the newest report were filed.
    span: Option<[Timestamp; 2]>,
    /// By topic.
    islands: Vec<Island>,
    /// `x`, `y` and the topic of each report, or three NaNs.
    #[serde(with = "serde_wasm_bindgen::preserve")]
    points: Float32Array,
}

#[wasm_bindgen(start)]
fn report_panics() {
    std::panic::set_hook(Box::new(|panic| web_sys::console::error_1(&format!("dejabug: {panic}").into())));
}

/// Reads a manifest. Throws if it is damaged or of a newer format.
#[wasm_bindgen(js_name = readManifest, unchecked_return_type = "Manifest")]
pub fn read_manifest(manifest: &[u8]) -> Result<JsValue, JsError> {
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
        words: Vec<u8>,
        ledger: Vec<u8>,
        #[wasm_bindgen(unchecked_param_type = "\"cpu\" | \"webgpu\"")] backend: String,
    ) -> Result<Engine, JsError> {
        let detector = Detector::open(&Manifest::parse(&manifest)?, &model, &words, &ledger)?;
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

    /// Draws both attentions over the words of two titles.
    #[wasm_bindgen(unchecked_return_type = "Explanation")]
    pub async fn explain(&self, title: String, other: String) -> Result<JsValue, JsError> {
        to_js(&self.0.model().encoder.explain([&title, &other]).await?)
    }

    /// The topics, and a map of the reports.
    #[wasm_bindgen(unchecked_return_type = "Overview")]
    pub fn overview(&self) -> Result<JsValue, JsError> {
        let Atlas { islands, points } = self.0.atlas();
        let overview =
            Overview { topics: self.0.topics(), span: self.0.span(), islands, points: points[..].into() };
        Ok(overview.serialize(&serde_wasm_bindgen::Serializer::json_compatible())?)
    }

    /// The report with this id, and then the others of its duplicate group.
    #[wasm_bindgen(unchecked_return_type = "Listing[]")]
    pub fn group(&self, id: &str) -> Result<JsValue, JsError> {
        to_js(&self.0.group(id))
    }

    /// The report that is this point of the map.
    #[wasm_bindgen(js_name = reportAt, unchecked_return_type = "Listing | null")]
    pub fn report_at(&self, point: usize) -> Result<JsValue, JsError> {
        to_js(&self.0.report_at(point))
    }
}

/// By way of the command line's JSON. One string crosses faster than a hundred fields.
fn to_js(value: &impl Serialize) -> Result<JsValue, JsError> {
    JSON::parse(&serde_json::to_string(value)?).map_err(|_| JsError::new("the answer is not JSON"))
}

//! The second opinion, on WebGPU. Only bundles that have one get the build with this module.

use dejabug_core::Error;
use dejabug_core::bundle::{self, File, Manifest};
use dejabug_core::classifier::Classifier;
use dejabug_core::rank::SecondOpinion;
use wasm_bindgen::prelude::*;
use web_sys::js_sys::Uint8Array;

use crate::{Engine, gpu, to_js};

/// How far the classifier's log-odds may be from the CPU's, after a dozen layers of rounding.
const TOLERANCE: f32 = 1e-2;

/// A bundle's second opinion.
#[wasm_bindgen]
pub struct Reranker(Option<SecondOpinion>);

#[wasm_bindgen]
impl Reranker {
    /// Opens the files that the manifest names. It rejects unless a GPU gives the CPU's numbers.
    pub async fn open(manifest: Vec<u8>, parts: Vec<Uint8Array>) -> Result<Reranker, JsError> {
        let names = Manifest::parse(&manifest)?.opinion.into_iter();
        let files: Vec<File> =
            names.zip(parts).map(|(name, part)| File { name, bytes: part.to_vec() }).collect();
        let mut opinion =
            bundle::opinion::open(&files)?.ok_or(JsError::new("the bundle has no second opinion"))?;

        let probe = async |it: &Classifier| {
            it.compare("Hang on save", &["Saving freezes"], SecondOpinion::TOKENS).await
        };
        let expected = probe(&opinion.classifier).await?[0];
        opinion.classifier = opinion.classifier.to_device(&gpu::device().await?);
        let distance = (probe(&opinion.classifier).await?[0] - expected).abs();
        if distance.is_nan() || distance > TOLERANCE {
            return Err(
                Error::Device(format!("the GPU's numbers differ from the CPU's by {distance}")).into()
            );
        }
        Ok(Self(Some(opinion)))
    }

    /// An engine's check, with the second opinion.
    #[wasm_bindgen(unchecked_return_type = "CheckResult")]
    pub async fn check(
        &self,
        engine: &Engine,
        #[wasm_bindgen(unchecked_param_type = "Draft")] draft: JsValue,
    ) -> Result<JsValue, JsError> {
        to_js(&engine.0.check_with(&self.0, &serde_wasm_bindgen::from_value(draft)?).await?)
    }
}

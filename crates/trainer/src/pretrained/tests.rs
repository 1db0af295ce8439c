//! Holds BERT and XLNet, from a checkpoint's files to the hidden states, to what Hugging Face's
//! transformers gave in `scripts/reference-values.py`.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use dejabug_core::Device;
use dejabug_core::network::weights::values;
use dejabug_core::transformer::Sequences;
use serde::Deserialize;
use serde_json::json;

use super::Pretrained;

#[derive(Deserialize)]
struct Reference {
    #[serde(default)]
    files: BTreeMap<String, String>,
    #[serde(default)]
    tensors: Vec<(String, Vec<usize>)>,
    pairs: Vec<[String; 2]>,
    /// The first twelve values of each token's state.
    states: Vec<f32>,
}

fn write_checkpoint(reference: &Reference, folder: &Path) {
    let (mut header, mut data) = (json!({}), Vec::new());
    for (number, (name, shape)) in reference.tensors.iter().enumerate() {
        let start = data.len();
        let values =
            (0..shape.iter().product()).map(|at: usize| (0.8 * ((at + number).pow(2) as f64).sin()) as f32);
        data.extend(values.flat_map(f32::to_le_bytes));
        header[name] = json!({ "dtype": "F32", "shape": shape, "data_offsets": [start, data.len()] });
    }
    let header = header.to_string();
    let safetensors = [&(header.len() as u64).to_le_bytes(), header.as_bytes(), &data].concat();
    fs::write(folder.join("model.safetensors"), safetensors).unwrap();
    reference.files.iter().for_each(|(name, text)| fs::write(folder.join(name), text).unwrap());
}

fn assert_reference(name: &str) {
    let references: BTreeMap<String, Reference> =
        serde_json::from_str(include_str!("reference.json")).unwrap();
    let (reference, folder) = (&references[name], tempfile::tempdir().unwrap());
    write_checkpoint(reference, folder.path());
    let name = if reference.tensors.is_empty() { name } else { folder.path().to_str().unwrap() };
    let Pretrained { config, vocabulary, frame, encoder, .. } = Pretrained::load(name, "", &()).unwrap();

    let tokens =
        reference.pairs.iter().map(|pair| pair.each_ref().map(|text| vocabulary.title(text).unwrap()));
    let pairs: Vec<_> = tokens.map(|[p, q]| config.sequence(frame, &[&p, &q])).collect();
    let states = encoder.forward(&Sequences::new(&pairs, 1, &Device::flex())).narrow(2, 0, 12);
    let of_pair = |at: usize| values(states.clone().narrow(0, at, 1).narrow(1, 0, pairs[at].tokens.len()));
    let states: Vec<f32> = (0..pairs.len()).flat_map(of_pair).collect();

    assert_eq!(states.len(), reference.states.len());
    let gaps = states.iter().zip(&reference.states).map(|(a, b)| (a - b).abs());
    assert!(gaps.clone().all(|gap| gap < 1e-4), "they differ by {}", gaps.fold(0.0, f32::max));
}

#[test]
fn berts_states_are_the_reference_implementations() {
    assert_reference("bert");
}

#[test]
fn xlnets_states_are_the_reference_implementations() {
    assert_reference("xlnet");
}

#[test]
fn minilms_pretrained_states_are_the_reference_implementations() {
    assert_reference("sentence-transformers/all-MiniLM-L6-v2");
}

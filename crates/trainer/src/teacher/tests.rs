//! Holds the teacher to the vectors of sentence-transformers, from `scripts/reference-values.py`.

use std::collections::BTreeMap;

use super::Teacher;
use crate::Hardware;

#[test]
fn vectors_match_the_reference_implementation() {
    let reference: BTreeMap<String, Vec<f32>> = serde_json::from_str(include_str!("reference.json")).unwrap();
    let teacher = Teacher::load(Teacher::DEFAULT, Hardware::Cpu, &()).unwrap();
    let tokens: Vec<_> =
        reference.keys().map(|text| teacher.vocabulary().first(254, text).unwrap()).collect();

    let vectors = teacher.embed(&tokens, &());
    assert_eq!(vectors.len(), 4);
    for ((text, expected), actual) in reference.iter().zip(vectors) {
        let cosine: f32 = expected.iter().zip(actual).map(|(a, b)| a * b).sum();
        assert!((cosine - 1.0).abs() < 1e-4, "the cosine is {cosine} for {text:?}");
    }
}

//! Vectors in whole numbers: a quarter of the bytes, and a scan that compiles to integer SIMD.

use serde::{Deserialize, Serialize};

/// A direction in eight bits a dimension.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "Vec<i8>", into = "Vec<i8>")]
pub struct PackedVector {
    values: Box<[i8]>,
    inverse_length: f32,
}

impl PackedVector {
    /// Keeps the direction of `vector`.
    pub fn new(vector: &[f32]) -> Self {
        let largest = vector.iter().fold(f32::MIN_POSITIVE, |largest, x| largest.max(x.abs()));
        vector.iter().map(|x| (x / largest * f32::from(i8::MAX)).round() as i8).collect::<Vec<_>>().into()
    }
}

impl From<Vec<i8>> for PackedVector {
    fn from(values: Vec<i8>) -> Self {
        let squares: f32 = values.iter().map(|&x| f32::from(x).powi(2)).sum();
        Self { values: values.into(), inverse_length: squares.max(1.0).sqrt().recip() }
    }
}

impl From<PackedVector> for Vec<i8> {
    fn from(vector: PackedVector) -> Self {
        vector.values.into()
    }
}

/// A draft's unit vector in sixteen bits a dimension: fine enough that rounding it does not
/// magnify the small differences between backends.
pub struct QueryVector(Vec<i16>);

impl QueryVector {
    const ONE: f32 = i16::MAX as f32;

    /// Rounds a unit vector.
    pub fn new(vector: &[f32]) -> Self {
        Self(vector.iter().map(|x| (x * Self::ONE).round() as i16).collect())
    }

    /// The direction of the vectors' mean.
    pub fn mean<'a>(vectors: impl Iterator<Item = &'a PackedVector>) -> Self {
        let mut sum = Vec::new();
        for vector in vectors {
            sum.resize(vector.values.len(), 0.0);
            sum.iter_mut()
                .zip(&vector.values)
                .for_each(|(sum, &x)| *sum += f32::from(x) * vector.inverse_length);
        }
        let length = sum.iter().map(|x| x * x).sum::<f32>().sqrt().max(f32::MIN_POSITIVE);
        Self::new(&sum.iter().map(|x| x / length).collect::<Vec<_>>())
    }

    /// The cosine of its angle with `other`.
    pub fn cosine(&self, other: &PackedVector) -> f32 {
        let dot: i32 = self.0.iter().zip(&other.values).map(|(&a, &b)| i32::from(a) * i32::from(b)).sum();
        dot as f32 * other.inverse_length / Self::ONE
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn unit_vectors() -> impl Strategy<Value = Vec<f32>> {
        prop::collection::vec(-1.0f32..1.0, 96).prop_map(|vector| {
            let length = vector.iter().map(|x| x * x).sum::<f32>().sqrt();
            vector.iter().map(|x| x / length).collect()
        })
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn packing_keeps_the_cosine(a in unit_vectors(), b in unit_vectors()) {
            let exact: f32 = a.iter().zip(&b).map(|(a, b)| a * b).sum();
            prop_assert!((QueryVector::new(&a).cosine(&PackedVector::new(&b)) - exact).abs() < 0.003);
        }
    }

    #[test]
    fn the_zero_vector_is_like_nothing() {
        assert_eq!(QueryVector::new(&[1.0, 0.0]).cosine(&PackedVector::new(&[0.0, 0.0])), 0.0);
    }
}

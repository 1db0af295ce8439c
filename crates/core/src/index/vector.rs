//! Vectors in whole numbers: an eighth of the bytes, and a scan in integer SIMD.

use std::array;

use wide::i16x8;

use crate::network::WIDTH;

/// The largest value that four bits hold on both sides of zero.
const LARGEST: f32 = 7.0;

/// A direction in four bits a dimension.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PackedVector {
    /// Four dimensions each, a quarter of the width apart, the first in the lowest bits.
    lanes: [i16; WIDTH / 4],
    inverse_length: f32,
}

impl PackedVector {
    /// Keeps the direction of a vector of [`WIDTH`] values.
    pub fn new(vector: &[f32]) -> Self {
        let largest = vector.iter().fold(f32::MIN_POSITIVE, |largest, x| largest.max(x.abs()));
        Self::from_values(array::from_fn(|at| (vector[at] / largest * LARGEST).round() as i8))
    }

    /// From whole numbers, of which the lowest four bits count.
    pub(crate) fn from_values(values: [i8; WIDTH]) -> Self {
        let nibble =
            |lane: usize, quarter: usize| i16::from(values[quarter * WIDTH / 4 + lane] & 15) << (4 * quarter);
        let lanes = array::from_fn(|lane| (0..4).fold(0, |bits, quarter| bits | nibble(lane, quarter)));
        let squares: i32 = values.iter().map(|&x| i32::from(x << 4 >> 4).pow(2)).sum();
        Self { lanes, inverse_length: (squares.max(1) as f32).sqrt().recip() }
    }

    /// Its whole numbers.
    pub(crate) fn values(&self) -> [i8; WIDTH] {
        array::from_fn(|at| (self.lanes[at % (WIDTH / 4)] << (12 - 4 * (at / (WIDTH / 4))) >> 12) as i8)
    }

    /// The unit vector that it stands for.
    pub fn direction(&self) -> [f32; WIDTH] {
        self.values().map(|x| f32::from(x) * self.inverse_length)
    }
}

/// A draft's unit vector in sixteen bits a dimension: fine enough that rounding it does not
/// magnify the small differences between backends.
pub struct QueryVector([i16x8; WIDTH / 8]);

impl QueryVector {
    const ONE: f32 = i16::MAX as f32;

    /// Rounds a unit vector of [`WIDTH`] values.
    pub fn new(vector: &[f32]) -> Self {
        let rounded = |at: usize| (vector[at] * Self::ONE).round_ties_even() as i16;
        Self(array::from_fn(|chunk| i16x8::from_array(array::from_fn(|at| rounded(8 * chunk + at)))))
    }

    /// The direction of the vectors' mean.
    pub fn mean<'a>(vectors: impl Iterator<Item = &'a PackedVector>) -> Self {
        Self::new(&mean_direction(vectors.map(PackedVector::direction), WIDTH))
    }

    /// The cosine of its angle with `other`.
    #[inline]
    pub fn cosine(&self, other: &PackedVector) -> f32 {
        let mut dot = wide::i32x4::ZERO;
        for (chunk, &lanes) in other.lanes.as_chunks().0.iter().enumerate() {
            for quarter in 0..4 {
                let values: i16x8 = i16x8::from_array(lanes) << (12 - 4 * quarter as u32) >> 12;
                dot += values.dot(self.0[quarter * WIDTH / 32 + chunk]);
            }
        }
        dot.reduce_add() as f32 * other.inverse_length * (1.0 / Self::ONE)
    }
}

/// The mean of vectors of `width` values, scaled to length one. Without any it is zero.
pub fn mean_direction(vectors: impl IntoIterator<Item = impl AsRef<[f32]>>, width: usize) -> Vec<f32> {
    let mut sum = vec![0.0; width];
    for vector in vectors {
        sum.iter_mut().zip(vector.as_ref()).for_each(|(sum, x)| *sum += x);
    }
    let length = dot(&sum, &sum).sqrt().max(f32::MIN_POSITIVE);
    sum.into_iter().map(|x| x / length).collect()
}

/// The dot product, which of unit vectors is their cosine.
pub fn dot(a: &[f32], b: &[f32]) -> f32 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn unit_vectors() -> impl Strategy<Value = Vec<f32>> {
        prop::collection::vec(-1.0f32..1.0, WIDTH).prop_map(|vector| mean_direction([vector], WIDTH))
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn packing_nearly_keeps_the_direction(vector in unit_vectors()) {
            let packed = PackedVector::new(&vector);
            prop_assert!(dot(&vector, &packed.direction()) > 0.995);
            prop_assert_eq!(PackedVector::from_values(packed.values()), packed);
        }

        #[test]
        fn the_scan_gives_the_cosine(a in unit_vectors(), b in unit_vectors()) {
            let b = PackedVector::new(&b);
            prop_assert!((QueryVector::new(&a).cosine(&b) - dot(&a, &b.direction())).abs() < 1e-4);
        }
    }

    #[test]
    fn the_zero_vector_is_like_nothing() {
        assert_eq!(QueryVector::new(&[0.1; WIDTH]).cosine(&PackedVector::new(&[0.0; WIDTH])), 0.0);
    }
}

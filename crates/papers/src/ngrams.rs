//! The paper's baseline: logistic regression on the tf-idf of one to three words.
//!
//! The paper does not say how two titles become one vector. Here it is their sum, which says what kind
//! of reports they are, beside their product and its total, the cosine, which say what they share.

use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use dejabug_core::text::{Text, content_words, stem};
use dejabug_trainer::{Pair, Random, Result};
use rand::SeedableRng;
use rand::seq::SliceRandom;

use crate::classifier::PairClassifier;

/// AdaGrad's rate. The features are sparse, so the weights are a map and not a tensor.
const RATE: f32 = 0.3;
/// Brings a cosine to where a few steps can give it its weight.
const COSINE_SCALE: f32 = 10.0;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Feature {
    Bias,
    Cosine,
    Sum(usize),
    Product(usize),
}

#[derive(Clone)]
pub struct Ngrams {
    /// Of each text, of length one.
    vectors: Rc<[BTreeMap<usize, f32>]>,
    /// Each with the sum of its gradients' squares.
    weights: HashMap<Feature, (f32, f32)>,
    passes: usize,
}

impl Ngrams {
    pub fn new(texts: &[Text], passes: usize) -> Self {
        let mut numbers = HashMap::new();
        let mut count = |text: &Text| {
            let words: Vec<String> =
                content_words(&text.title).iter().map(|it| stem(it).into_owned()).collect();
            let mut counts = BTreeMap::new();
            for gram in (1..=3).flat_map(|length| words.windows(length)) {
                let next = numbers.len();
                *counts.entry(*numbers.entry(gram.join(" ")).or_insert(next)).or_default() += 1.0;
            }
            counts
        };
        let mut vectors: Vec<BTreeMap<usize, f32>> = texts.iter().map(&mut count).collect();
        let mut frequencies = vec![0.0; numbers.len()];
        vectors.iter().flat_map(BTreeMap::keys).for_each(|&gram| frequencies[gram] += 1.0);
        for vector in &mut vectors {
            vector
                .iter_mut()
                .for_each(|(&gram, it)| *it *= (texts.len() as f32 / frequencies[gram]).ln() + 1.0);
            let length = vector.values().map(|it| it * it).sum::<f32>().sqrt();
            vector.values_mut().for_each(|it| *it /= length);
        }
        Self { vectors: vectors.into(), weights: HashMap::new(), passes }
    }

    fn features(&self, pair: &Pair) -> Vec<(Feature, f32)> {
        let (p, q) = (&self.vectors[pair.p], &self.vectors[pair.q]);
        let products = p.iter().filter_map(|(gram, it)| Some((Feature::Product(*gram), it * q.get(gram)?)));
        let cosine: f32 = products.clone().map(|(_, it)| it).sum();
        let sums = p.iter().chain(q).map(|(&gram, &it)| (Feature::Sum(gram), it));
        sums.chain(products).chain([(Feature::Bias, 1.0), (Feature::Cosine, COSINE_SCALE * cosine)]).collect()
    }

    fn score(&self, features: &[(Feature, f32)]) -> f32 {
        features.iter().filter_map(|(feature, value)| Some(self.weights.get(feature)?.0 * value)).sum()
    }
}

impl PairClassifier for Ngrams {
    fn learn(mut self, pairs: &[Pair], seed: u64) -> Result<Self> {
        let (mut pairs, random) = (pairs.to_vec(), &mut Random::seed_from_u64(seed));
        for _ in 0..self.passes {
            pairs.shuffle(random);
            for pair in &pairs {
                let features = self.features(pair);
                let error = 1.0 / (1.0 + (-self.score(&features)).exp()) - f32::from(pair.is_duplicate);
                for (feature, value) in features {
                    let (weight, squares) = self.weights.entry(feature).or_insert((0.0, 0.1));
                    *squares += (error * value).powi(2);
                    *weight -= RATE * error * value / squares.sqrt();
                }
            }
        }
        Ok(self)
    }

    fn log_odds(&self, pairs: &[Pair]) -> Vec<f32> {
        pairs.iter().map(|pair| self.score(&self.features(pair))).collect()
    }
}

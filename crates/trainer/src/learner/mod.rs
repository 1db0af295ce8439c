//! Gradient descent on every core, in a loop that can be interrupted and resumed.

mod checkpoint;

use burn::optim::{AdamConfig, GradientsAccumulator, GradientsParams, ModuleOptimizer};
use burn::prelude::*;
use dejabug_core::network::weights::matrix;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rayon::prelude::*;

use crate::{Progress, Random, Result};
pub use checkpoint::Checkpoint;

/// The share of the steps over which the rate rises. Over the rest it falls to nothing.
const WARM_UP: f64 = 0.06;
/// Examples are sorted by length within so many batches, so that little of a batch is padding.
const SORTED_BATCHES: usize = 50;

/// A module and its optimizer.
pub(crate) struct Learner<M> {
    pub module: M,
    optimizer: ModuleOptimizer,
}

impl<M: Module + Sync> Learner<M> {
    pub fn new(module: M) -> Self {
        Self { module, optimizer: AdamConfig::new().init() }
    }

    /// One step against the sum of the parts' losses. Each part has a thread, with a graph and a
    /// generator of its own, so the result does not depend on which is done first.
    pub fn step<T: Sync>(
        &mut self,
        rate: f64,
        parts: &[T],
        seed: u64,
        loss: impl Fn(&M, &T, &mut Random) -> Tensor<1> + Sync,
    ) {
        let module = &self.module;
        let gradients = |(at, part): (usize, &T)| {
            let copy = module.clone().fork(&module.devices()[0]);
            let random = &mut Random::seed_from_u64(seed.wrapping_add(at as u64));
            GradientsParams::from_grads(loss(&copy, part, random).backward(), &copy)
        };
        let mut sum = GradientsAccumulator::new();
        for gradients in parts.par_iter().enumerate().map(gradients).collect::<Vec<_>>() {
            sum.accumulate(module, gradients);
        }
        self.module = self.optimizer.step(rate, module.clone(), sum.grads());
    }
}

/// A batch in as many parts as the device has use for, each with its share of the batch.
pub(crate) fn parts<'a, T>(batch: &'a [T], fewest: usize, device: &Device) -> Vec<(&'a [T], f32)> {
    let threads = if *device == Device::flex() { rayon::current_num_threads() } else { 1 };
    let parts = batch.chunks(batch.len().div_ceil(threads).max(fewest));
    parts.map(|part| (part, part.len() as f32 / batch.len() as f32)).collect()
}

/// Zeroes a share of the values, and scales the rest up. Burn's own draws from one generator for all threads.
pub fn dropout(values: Tensor<2>, share: f64, random: &mut Random) -> Tensor<2> {
    let [rows, columns] = values.dims();
    let kept = (0..rows * columns).map(|_| f32::from(!random.random_bool(share)) / (1.0 - share) as f32);
    let kept = matrix(kept.collect(), columns, &values.device());
    values * kept
}

/// Passes over examples, with a rate that rises and falls.
pub struct TrainingLoop<'a> {
    /// What progress calls it.
    pub stage: &'a str,
    /// Over all examples.
    pub passes: usize,
    /// Examples in a step.
    pub batch: usize,
    /// The fewest examples that are worth a thread.
    pub part: usize,
    /// The highest learning rate.
    pub rate: f64,
    /// Of the shuffling and the dropout.
    pub seed: u64,
    /// Where it keeps what it has done.
    pub checkpoint: Option<Checkpoint>,
    /// Hears of each step.
    pub progress: &'a dyn Progress,
}

impl TrainingLoop<'_> {
    /// Trains a module on its device. `loss` is the mean over some examples.
    pub fn run<M: Module + Sync, T: Clone + Sync>(
        mut self,
        module: M,
        examples: &[T],
        length: impl Fn(&T) -> usize,
        loss: impl Fn(&M, &[T], &mut Random) -> Tensor<1> + Sync,
    ) -> Result<M> {
        let (device, random) = (module.devices().remove(0), &mut Random::seed_from_u64(self.seed));
        let mut batches: Vec<Vec<T>> = Vec::new();
        for _ in 0..self.passes {
            let (mut examples, start) = (examples.to_vec(), batches.len());
            examples.shuffle(random);
            examples.chunks_mut(SORTED_BATCHES * self.batch).for_each(|some| some.sort_by_key(&length));
            batches.extend(examples.chunks(self.batch).map(<[T]>::to_vec));
            batches[start..].shuffle(random);
        }

        let mut learner = Learner::new(module.train());
        let resumed = self.checkpoint.as_ref().map_or(Ok(0), |it| it.resume(&mut learner))?;
        self.progress.begin(self.stage, batches.len() - resumed);
        for (step, batch) in batches.iter().enumerate().skip(resumed) {
            let done = (step as f64 + 0.5) / batches.len() as f64;
            let rate = self.rate * (done / WARM_UP).min((1.0 - done) / (1.0 - WARM_UP));
            let seed = self.seed ^ (step as u64) << 16;
            learner.step(rate, &parts(batch, self.part, &device), seed, |module, &(part, share), random| {
                loss(module, part, random) * share
            });
            if let Some(checkpoint) = &mut self.checkpoint {
                checkpoint.keep(&learner, step + 1, batches.len())?;
            }
            self.progress.advance(1);
        }
        Ok(learner.module.valid())
    }
}

#[cfg(test)]
mod tests {
    use std::panic::{AssertUnwindSafe, catch_unwind};
    use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
    use std::time::Duration;

    use burn::nn::{Initializer, Linear, LinearConfig};
    use dejabug_core::network::weights::values;

    use super::*;

    /// Fits `3x`, and returns the weight with the number of examples seen. It fails past `most` of them.
    fn fit(part: usize, noise: f64, checkpoint: Option<Checkpoint>, most: usize) -> (f32, usize) {
        let line = LinearConfig::new(1, 1).with_bias(false).with_initializer(Initializer::Zeros);
        let (examples, seen) = (Vec::from_iter((0..64).map(|x| x as f32 / 64.0)), AtomicUsize::new(0));
        let loss = |line: &Linear, xs: &[f32], random: &mut Random| {
            assert!(seen.fetch_add(xs.len(), Relaxed) < most, "interrupted");
            let xs = matrix(xs.to_vec(), 1, &Device::flex().autodiff());
            dropout(line.forward(xs.clone()) - xs * 3.0, noise, random).square().mean()
        };
        let training = TrainingLoop {
            stage: "",
            passes: 10,
            batch: 8,
            part,
            rate: 0.3,
            seed: 1,
            checkpoint,
            progress: &(),
        };
        let line = training.run(line.init(&Device::flex()), &examples, |_| 0, loss).unwrap();
        (values(line.weight.val())[0], seen.into_inner())
    }

    #[test]
    fn a_batch_teaches_the_same_in_parts_as_whole() {
        let [(whole, _), (in_parts, _)] = [8, 1].map(|part| fit(part, 0.0, None, usize::MAX));
        assert!((whole - 3.0).abs() < 0.1 && (whole - in_parts).abs() < 1e-4, "{whole} {in_parts}");
    }

    #[test]
    fn an_interrupted_training_goes_on_to_the_very_same_weights() {
        let folder = tempfile::tempdir().unwrap();
        let checkpoint = |key: u8| Some(Checkpoint::new(folder.path(), &key).every(Duration::ZERO));
        let (expected, all) = fit(1, 0.2, None, usize::MAX);
        assert!(catch_unwind(AssertUnwindSafe(|| fit(1, 0.2, checkpoint(1), 80))).is_err());
        assert_eq!(fit(1, 0.2, checkpoint(1), usize::MAX), (expected, all - 80));
        assert_eq!(fit(1, 0.2, checkpoint(1), usize::MAX), (expected, 0));
        assert_eq!(fit(1, 0.2, checkpoint(2), usize::MAX), (expected, all));
    }
}

use std::sync::Arc;

use burn::prelude::*;

use super::beside;

/// Texts of any lengths as one tensor, padded on the right.
#[derive(Clone, Debug)]
pub struct Batch {
    /// `[B, T]`
    pub tokens: Tensor<2, Int>,
    /// Which of them are real.
    pub mask: Mask,
    /// The tokens again, in row order.
    pub(super) cells: Arc<[i32]>,
}

impl Batch {
    /// Pads to the longest text.
    pub fn new(texts: &[impl AsRef<[u32]>], device: &Device) -> Self {
        Self::padded(texts, texts.iter().map(|text| text.as_ref().len()).max().unwrap_or(0).max(1), device)
    }

    /// Pads or cuts every text to `width` tokens.
    pub(crate) fn padded(texts: &[impl AsRef<[u32]>], width: usize, device: &Device) -> Self {
        let cells = || texts.iter().flat_map(|text| (0..width).map(move |at| text.as_ref().get(at)));
        let tokens: Vec<i32> = cells().map(|cell| cell.map_or(0, |&token| token as i32)).collect();
        let mask = cells().map(|cell| f32::from(cell.is_some())).collect();
        Self {
            cells: tokens[..].into(),
            tokens: Tensor::from_data(TensorData::new::<i32, _>(tokens, [texts.len(), width]), device),
            mask: Mask(Tensor::from_data(TensorData::new::<f32, _>(mask, [texts.len(), width, 1]), device)),
        }
    }
}

/// One for a token and zero for padding. `[B, T, 1]`
#[derive(Clone, Debug)]
pub struct Mask(pub Tensor<3>);

impl Mask {
    /// Far enough below any score that its exponential is exactly zero.
    const FAR_BELOW: f32 = 1e4;

    /// Zero for a token, and for padding a value that loses every maximum and every softmax.
    pub(crate) fn penalty(&self) -> Tensor<3> {
        (self.0.clone() - 1.0) * Self::FAR_BELOW
    }

    /// The softmax of `[B, T, 1]` scores over each text's tokens. An empty text gets zeros. The scores
    /// must be small, since the largest is not taken off first.
    pub(super) fn softmax(&self, scores: Tensor<3>) -> Tensor<3> {
        let odds = beside(self.0.clone(), &scores) * scores.exp();
        odds.clone() / (odds.sum_dim(1) + 1e-12)
    }

    /// How many tokens each text has, and at least one. `[B, 1]`
    pub(crate) fn lengths(&self) -> Tensor<2> {
        self.0.clone().sum_dim(1).clamp_min(1.0).squeeze_dim(1)
    }
}

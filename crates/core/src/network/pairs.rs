use burn::prelude::*;

/// Pairs of rows of a batch, P and Q. Each is seen from both sides, so that one pass attends to both:
/// first come all the Ps, and then all the Qs.
#[derive(Clone, Debug)]
pub struct Pairs {
    /// The row that is attended to.
    pub own: Vec<usize>,
    /// The row that it is given.
    pub other: Vec<usize>,
}

impl FromIterator<(usize, usize)> for Pairs {
    fn from_iter<I: IntoIterator<Item = (usize, usize)>>(pairs: I) -> Self {
        let (p, q): (Vec<usize>, Vec<usize>) = pairs.into_iter().unzip();
        Self { own: [&p[..], &q].concat(), other: [q, p].concat() }
    }
}

/// The rows of the Ps and those of the Qs.
pub fn sides<const D: usize>(tensor: Tensor<D>) -> [Tensor<D>; 2] {
    let count = tensor.dims()[0] / 2;
    [0, count].map(|start| tensor.clone().narrow(0, start, count))
}

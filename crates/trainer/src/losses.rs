//! What the network is trained to lower. `B` counts pairs or texts, and every loss is `[1]`.

use burn::prelude::*;
use burn::tensor::activation::{log_sigmoid, log_softmax};
use dejabug_core::network::cosine;
use dejabug_core::network::weights::matrix;
use dejabug_core::text::Bag;

/// How the two reports of a pair are related.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Relation {
    /// They are in one group.
    Duplicates,
    /// They are not, but their titles share a word, so they may well share a topic.
    Neighbours,
    /// They are not, and their titles share no word besides stop words.
    Strangers,
}

impl Relation {
    /// Of two reports with these terms.
    pub fn of(are_duplicates: bool, p: &Bag, q: &Bag) -> Self {
        match are_duplicates {
            true => Self::Duplicates,
            false if p.shares_title_word(q) => Self::Neighbours,
            false => Self::Strangers,
        }
    }
}

/// The paper's loss: half [`topic`], half [`decision`].
pub fn joint(topic_p: Tensor<2>, topic_q: Tensor<2>, logits: Tensor<2>, pairs: &[Relation]) -> Tensor<1> {
    (topic(topic_p, topic_q, pairs) + decision(logits, pairs.iter().map(|&it| it == Relation::Duplicates)))
        * 0.5
}

/// Pulls the topic vectors `[B, 2K]` of duplicates together and pushes those of strangers apart:
/// the strangers' mean cosine less the duplicates'. Taking means weighs the two classes equally.
///
/// Equation 5 of the paper has the opposite sign, against its own prose.
pub fn topic(p: Tensor<2>, q: Tensor<2>, pairs: &[Relation]) -> Tensor<1> {
    let share = |class| 1.0 / pairs.iter().filter(|&&pair| pair == class).count() as f32;
    let (pull, push) = (-share(Relation::Duplicates), share(Relation::Strangers));
    let weight = |pair: &Relation| match pair {
        Relation::Duplicates => pull,
        Relation::Neighbours => 0.0,
        Relation::Strangers => push,
    };
    let weights = matrix(pairs.iter().map(weight).collect(), 1, &p.device());
    (cosine(p, q) * weights).sum()
}

/// The binary cross-entropy of log-odds `[B, 1]` that the pairs are duplicates.
pub fn decision(logits: Tensor<2>, are_duplicates: impl Iterator<Item = bool>) -> Tensor<1> {
    let signs = matrix(are_duplicates.map(|it| if it { 1.0 } else { -1.0 }).collect(), 1, &logits.device());
    -log_sigmoid(logits * signs).mean()
}

/// How far the student's vectors `[B, N]` point away from the teacher's.
pub fn imitation(student: Tensor<2>, teacher: Tensor<2>) -> Tensor<1> {
    -cosine(student, teacher).mean() + 1.0
}

/// The cross-entropy of picking, for row `i` of `queries` `[B, E]`, row `i` of `reports` `[C, E]`.
/// Both are unit vectors. `excluded(i, j)` takes other right answers out of the choice.
pub fn retrieval(
    queries: Tensor<2>,
    reports: Tensor<2>,
    excluded: impl Fn(usize, usize) -> bool,
) -> Tensor<1> {
    /// Cosines that differ by this much give odds that differ by a factor of e.
    const TEMPERATURE: f32 = 0.08;
    let (rows, columns, device) = (queries.dims()[0], reports.dims()[0], queries.device());
    let cells = |value: &dyn Fn(usize, usize) -> f32| {
        matrix((0..rows * columns).map(|at| value(at / columns, at % columns)).collect(), columns, &device)
    };
    let penalties = cells(&|i, j| if i != j && excluded(i, j) { -1e4 } else { 0.0 });
    let chances = log_softmax(queries.matmul(reports.transpose()) / TEMPERATURE + penalties, 1);
    -(chances * cells(&|i, j| f32::from(i == j))).sum() / rows as f32
}

#[cfg(test)]
mod tests {
    use super::Relation::*;
    use super::*;

    fn rows<const N: usize>(rows: &[[f32; N]]) -> Tensor<2> {
        matrix(rows.concat(), N, &Device::flex())
    }

    fn assert_close(loss: Tensor<1>, expected: f32) {
        let loss: f32 = loss.into_scalar();
        assert!((loss - expected).abs() < 1e-5, "{loss} is not {expected}");
    }

    /// Pairs whose cosines are 0.6, 0.8, 1 and 0.
    fn topic_pairs() -> (Tensor<2>, Tensor<2>) {
        (rows(&[[2.0, 0.0]; 4]), rows(&[[3.0, 4.0], [4.0, 3.0], [5.0, 0.0], [0.0, 1.0]]))
    }

    #[test]
    fn topic_loss_pulls_duplicates_pushes_strangers_and_leaves_neighbours() {
        let (p, q) = topic_pairs();
        assert_close(topic(p, q, &[Duplicates, Strangers, Neighbours, Strangers]), (0.8 + 0.0) / 2.0 - 0.6);
    }

    #[test]
    fn topic_loss_copes_with_a_missing_class() {
        let (p, q) = topic_pairs();
        assert_close(topic(p, q, &[Duplicates, Neighbours, Neighbours, Neighbours]), -0.6);
    }

    #[test]
    fn decision_loss_is_binary_cross_entropy() {
        // Log-odds of ln 3 are a probability of three quarters.
        let loss = decision(rows(&[[3f32.ln()]; 2]), [true, false].into_iter());
        assert_close(loss, -(0.75f32.ln() + 0.25f32.ln()) / 2.0);
    }

    #[test]
    fn joint_loss_is_half_of_each() {
        let (p, q) = topic_pairs();
        let loss = joint(p, q, rows(&[[0.0]; 4]), &[Duplicates, Strangers, Neighbours, Strangers]);
        assert_close(loss, (-0.2 + 2f32.ln()) / 2.0);
    }

    #[test]
    fn retrieval_loss_does_not_count_another_right_answer_as_wrong() {
        let (query, reports) = (rows(&[[1.0, 0.0]]), rows(&[[1.0, 0.0]; 3]));
        assert_close(retrieval(query.clone(), reports.clone(), |_, _| false), 3f32.ln());
        assert_close(retrieval(query, reports, |_, column| column != 1), 2f32.ln());
    }
}

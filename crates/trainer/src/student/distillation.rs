//! What the teacher is asked, and its answers cut down to the student's width.

use burn::prelude::*;
use burn::tensor::Distribution;
use dejabug_core::network::unit;
use dejabug_core::network::weights::{matrix, values};
use dejabug_core::text::{Text, Tokens, Vocabulary};
use nalgebra::DMatrix;
use rand::RngExt;
use rand::seq::{IndexedRandom, SliceRandom};

use crate::{Progress, Random, Result, Teacher};

/// The teacher's time goes by the token, and is most of training's. These bound it for titles...
const TITLE_BUDGET: usize = 600_000;
/// ...for whole reports...
const WHOLE_BUDGET: usize = 240_000;
/// ...and say up to where sentences of the bodies, and then spliced titles, make up for a lack of titles.
const SHORT_TEXT_GOAL: usize = 220_000;
/// Spliced titles for each real one. More would only repeat their words.
const SPLICES_A_TITLE: usize = 2;
/// Tokens of a whole report that the teacher reads.
const WHOLE_TOKENS: usize = 96;
/// In the choice of axes, all tokens together count as this many texts. A few dozen texts alone
/// would leave no axis for words that they lack.
const TOKENS_AS_TEXTS: f32 = 200.0;
/// The length of an embedding at the start, which puts its values where the GRU's gates respond.
const EMBEDDING_LENGTH: f32 = 3.0;
/// Characters that make a piece of a body a sentence.
const SENTENCE_LENGTHS: std::ops::Range<usize> = 20..160;

/// A text, and the vector that the student should give it.
pub struct Example {
    pub tokens: Tokens,
    pub target: Vec<f32>,
}

/// All that the student takes from the teacher.
pub struct Distillation {
    pub(super) examples: Vec<Example>,
    /// The teacher's vector for each token of the student's on its own. `[V, E]`
    pub embeddings: Tensor<2>,
}

impl Distillation {
    /// `kept` holds the teacher's number for each token of the `student`'s vocabulary.
    pub(super) fn new(
        teacher: &Teacher,
        (student, kept): (&Vocabulary, &[u32]),
        texts: &[Text],
        width: usize,
        random: &mut Random,
        progress: &dyn Progress,
    ) -> Result<Self> {
        let (texts, mut questions): (Vec<Text>, Vec<Vec<u32>>) =
            choose(teacher, texts, random)?.into_iter().unzip();
        questions.extend(kept.iter().map(|&token| vec![token]));
        let answers = teacher.embed(&questions, progress);
        let (of_texts, of_tokens) = answers.split_at(texts.len());

        let (of_texts, of_tokens) = (centred(of_texts), centred(of_tokens));
        let token_weight = (TOKENS_AS_TEXTS / kept.len() as f32).sqrt();
        let axes =
            principal_axes(Tensor::cat(vec![of_texts.clone(), of_tokens.clone() * token_weight], 0), width);
        let targets = values(unit(of_texts.matmul(axes.clone())));
        let example = |(text, target): (&Text, &[f32])| {
            Ok(Example { tokens: student.tokens(text)?, target: target.to_vec() })
        };
        Ok(Self {
            examples: texts.iter().zip(targets.chunks(width)).map(example).collect::<Result<_>>()?,
            embeddings: unit(of_tokens.matmul(axes)) * EMBEDDING_LENGTH,
        })
    }

    /// Only the embeddings of the teacher's `kept` tokens, with no examples.
    pub fn of_tokens(teacher: &Teacher, kept: &[u32], width: usize, progress: &dyn Progress) -> Self {
        let vectors =
            centred(&teacher.embed(&kept.iter().map(|&token| vec![token]).collect::<Vec<_>>(), progress));
        let embeddings = unit(vectors.clone().matmul(principal_axes(vectors, width))) * EMBEDDING_LENGTH;
        Self { examples: Vec::new(), embeddings }
    }

    /// Random embeddings, and no examples.
    pub fn without_teacher(tokens: usize, width: usize) -> Self {
        let noise = Tensor::random([tokens, width], Distribution::Normal(0.0, 1.0), &Device::flex());
        Self { examples: Vec::new(), embeddings: unit(noise) * EMBEDDING_LENGTH }
    }
}

fn centred(vectors: &[Vec<f32>]) -> Tensor<2> {
    let vectors = matrix(vectors.concat(), vectors[0].len(), &Device::flex());
    vectors.clone() - vectors.mean_dim(0)
}

/// Titles, sentences and whole reports within the budgets, each with the teacher's tokens.
fn choose(teacher: &Teacher, texts: &[Text], random: &mut Random) -> Result<Vec<(Text, Vec<u32>)>> {
    let mut texts: Vec<&Text> = texts.iter().filter(|text| !text.title.is_empty()).collect();
    texts.shuffle(random);
    let short = |title: &str| Text { title: title.to_owned(), body: String::new() };
    let titles = texts.iter().map(|text| short(&text.title));
    let sentences = (texts.iter().flat_map(|text| text.body.lines()).flat_map(|line| line.split(". ")))
        .filter(|sentence| SENTENCE_LENGTHS.contains(&sentence.len()))
        .map(short);
    let mut splice = |text: &&Text| {
        let [start, end] =
            [text, texts.choose(random)?].map(|text| text.title.split(' ').collect::<Vec<_>>());
        let words =
            [&start[..random.random_range(1..=start.len())], &end[random.random_range(0..end.len())..]];
        Some(short(&words.concat().join(" ")))
    };
    let splices = texts.iter().cycle().take(SPLICES_A_TITLE * texts.len()).filter_map(&mut splice);
    let wholes = texts.iter().filter(|text| !text.body.is_empty()).map(|&text| text.clone());

    let mut chosen = Vec::new();
    // Takes texts until their tokens reach the budget, and returns how many tokens that is.
    let mut take = |mut texts: Box<dyn Iterator<Item = Text> + '_>, budget: usize| -> Result<usize> {
        let mut spent = 0;
        while let Some(text) = texts.next().filter(|_| spent < budget) {
            let tokens =
                teacher.vocabulary().first(WHOLE_TOKENS, &format!("{}\n{}", text.title, text.body))?;
            spent += tokens.len();
            chosen.push((text, tokens));
        }
        Ok(spent)
    };
    let spent = take(Box::new(titles), TITLE_BUDGET)?;
    take(Box::new(sentences.chain(splices)), SHORT_TEXT_GOAL.saturating_sub(spent))?;
    take(Box::new(wholes), WHOLE_BUDGET)?;
    Ok(chosen)
}

/// The `count` directions in which centred vectors `[N, W]` vary most, widest first. `[W, count]`
///
/// Each is divided by the root of its spread. The widest say what a report is about and the narrow
/// ones which bug it is, and unscaled the student would neglect the narrow ones.
fn principal_axes(vectors: Tensor<2>, count: usize) -> Tensor<2> {
    let width = vectors.dims()[1];
    let covariance = values(vectors.clone().transpose().matmul(vectors));
    let eigen = DMatrix::from_iterator(width, width, covariance.into_iter().map(f64::from)).symmetric_eigen();
    let mut order: Vec<usize> = (0..width).collect();
    order.sort_by(|&a, &b| eigen.eigenvalues[b].total_cmp(&eigen.eigenvalues[a]));
    // Where the teacher or the texts have fewer directions than the student, the last stay zero.
    order.retain(|&axis| eigen.eigenvalues[axis] > 1e-4 * eigen.eigenvalues.max());
    let scaled =
        |row, axis: usize| (eigen.eigenvectors[(row, axis)] * eigen.eigenvalues[axis].powf(-0.25)) as f32;
    let cell = |at: usize| order.get(at % count).map_or(0.0, |&axis| scaled(at / count, axis));
    matrix((0..width * count).map(cell).collect(), count, &Device::flex())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn axes_come_widest_first_and_partly_evened_out() {
        let points = vec![3.0, 4.0, -3.0, -4.0, 0.8, -0.6, -0.8, 0.6];
        let axes = values(principal_axes(matrix(points, 2, &Device::flex()), 3).abs());
        let (wide, narrow) = (50f32.powf(-0.25), 2f32.powf(-0.25));
        let expected = [0.6 * wide, 0.8 * narrow, 0.0, 0.8 * wide, 0.6 * narrow, 0.0];
        assert!(axes.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-5), "{axes:?}");
    }
}

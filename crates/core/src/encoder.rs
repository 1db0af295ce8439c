//! The two passes in which the network serves a draft.

use std::borrow::Cow;

use burn::prelude::*;
use dejabug_report::{Draft, Markup, SEARCHED_CHARACTERS, prefix};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::Result;
use crate::network::activation::sigmoid;
use crate::network::weights::{matrix, to_cpu, values};
use crate::network::{Batch, Comparison, Network, NetworkConfig, Reading, Words, cosine, sides, unit};
use crate::text::{Bag, TITLE_TOKENS, Template, Term, Text, Vocabulary};

/// The share of `θ` in the vector that decides a topic. The rest is the whole text's vector, which
/// has also seen the body.
const THETA_WEIGHT: f32 = 0.7;

/// The cosine below which two tokens are alike only by chance.
const CHANCE_SIMILARITY: f32 = 0.35;

/// The network, with what it takes to feed it text.
#[derive(Clone)]
pub struct Encoder {
    /// The lines to ignore.
    pub template: Template,
    /// The tokenizer.
    pub vocabulary: Vocabulary,
    /// The network's sizes.
    pub config: NetworkConfig,
    network: Network,
    /// The same on a GPU, which then runs the GRU and both attentions. Looking tokens up and the small
    /// heads stay on the CPU, where each takes less time than a dispatch.
    on_gpu: Option<Network>,
}

/// A draft, or a report, in every form in which it is searched for.
#[derive(Clone, Debug)]
pub struct Query {
    /// The cleaned text.
    pub text: Text,
    /// Whether the text's title is only the first line of its body, which must never be stored.
    is_untitled: bool,
    /// Its terms.
    pub terms: Bag,
    /// The unit vector of its title.
    pub title_vector: Vec<f32>,
    /// The unit vector of its title and body.
    pub whole_vector: Vec<f32>,
    /// The unit vector that decides its topic.
    pub topic_vector: Vec<f32>,
    /// When it was written, if known.
    pub created: Option<Timestamp>,
    /// The terms of its first few telling words. Without any, it says nothing.
    pub(crate) gist: Vec<Term>,
    /// See [`Text::body_weight`].
    pub(crate) body_weight: f32,
}

impl Query {
    /// Whether the body says anything.
    pub fn has_body(&self) -> bool {
        self.body_weight > 0.0
    }

    /// The title that it was given.
    pub fn own_title(&self) -> &str {
        if self.is_untitled { "" } else { &self.text.title }
    }

    /// The terms of that title and its body.
    pub(crate) fn own_terms(&self) -> Cow<'_, Bag> {
        if self.is_untitled { Cow::Owned(self.terms.retitled("")) } else { Cow::Borrowed(&self.terms) }
    }

    /// Gives a title a body of which only the index still knows: the terms and the vector of both.
    pub(crate) fn add_body(&mut self, terms: Bag, whole_vector: Vec<f32>) {
        let share = THETA_WEIGHT.hypot(1.0).recip();
        self.topic_vector.iter_mut().zip(&whole_vector).for_each(|(topic, whole)| *topic = share * whole);
        self.gist = terms.words().map(|it| it.term()).collect();
        (self.terms, self.whole_vector, self.body_weight) = (terms, whole_vector, 1.0);
    }
}

/// The network's view of the draft's title beside a candidate's.
#[derive(Clone, Debug)]
pub struct Attention {
    /// Its log-odds that they are duplicates, the token matches each way, and the cosine of their
    /// topic vectors.
    pub measures: [f32; 4],
    /// For each of the candidate's tokens, its conditional attention as far as the draft has its like.
    pub evidence: Vec<f32>,
}

/// The network's inner values for one draft and one title, by which backends are compared.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Inspection {
    /// The draft's title, whole and topic vectors, joined.
    pub vectors: Vec<f32>,
    /// `α` over the draft's title, and over the other.
    pub self_attention: [Vec<f32>; 2],
    /// `β` over each.
    pub conditional_attention: [Vec<f32>; 2],
    /// The network's own probability that they are duplicates.
    pub probability: f32,
}

impl Inspection {
    /// The largest difference between corresponding values; infinite if one is missing or NaN.
    pub fn distance(&self, other: &Self) -> f32 {
        let values = |it: &Self| {
            [
                &it.vectors[..],
                &it.self_attention.concat(),
                &it.conditional_attention.concat(),
                &[it.probability],
            ]
            .concat()
        };
        let (ours, theirs) = (values(self), values(other));
        let gaps = ours.iter().zip(&theirs).map(|(a, b)| (a - b).abs());
        if ours.len() != theirs.len() || gaps.clone().any(f32::is_nan) {
            return f32::INFINITY;
        }
        gaps.fold(0.0, f32::max)
    }
}

impl Encoder {
    /// An encoder whose network is on the CPU.
    pub fn new(template: Template, vocabulary: Vocabulary, config: NetworkConfig, network: Network) -> Self {
        Self { template, vocabulary, config, network, on_gpu: None }
    }

    /// Runs the network on a GPU from now on.
    pub fn to_device(self, device: &Device) -> Self {
        Self { on_gpu: Some(self.network.clone().to_device(device)), ..self }
    }

    /// The network that runs the GRU and the attentions.
    fn working_network(&self) -> &Network {
        self.on_gpu.as_ref().unwrap_or(&self.network)
    }

    /// The network on the CPU.
    pub fn network(&self) -> &Network {
        &self.network
    }

    /// The first pass: cleans and encodes drafts, with one read-back.
    pub async fn encode(&self, drafts: &[Draft]) -> Result<Vec<Query>> {
        let texts = drafts.iter().map(|draft| self.clean(draft));
        let (untitled, texts): (Vec<bool>, Vec<Text>) =
            texts.map(|it| (it.title.is_empty(), it.titled())).unzip();
        let tokens = texts.iter().map(|text| self.vocabulary.tokens(text)).collect::<Result<Vec<_>>>()?;
        let (titles, bodies): (Vec<_>, Vec<_>) = tokens.into_iter().map(|it| (it.title, it.body)).unzip();

        let words = self.words(&titles);
        let states = self.working_network().states(&words);
        let shape = states.dims();
        let [states] = to_cpu([states.flatten(0, 1)]).await?;
        let reading = self.network.reading(states.reshape(shape), words);
        let body_weights: Vec<f32> = texts.iter().map(Text::body_weight).collect();
        let title = self.network.title_vectors(&reading);
        let body = self.network.body_vectors(&Batch::new(&bodies, &Device::flex()));
        let whole = unit(title.clone() + body * matrix(body_weights.clone(), 1, &Device::flex()));
        let theta = unit(self.network.topics(reading.attended));
        let topic = unit(Tensor::cat(vec![whole.clone(), theta * THETA_WEIGHT], 1));
        let rows = Tensor::cat(vec![title, whole, topic], 1);
        let (width, row_length) = (self.config.embedding, rows.dims()[1]);
        let rows = values(rows);

        let query = |((at, text), row): ((usize, Text), &[f32])| Query {
            is_untitled: untitled[at],
            body_weight: body_weights[at],
            gist: text.gist(),
            terms: Bag::of(&text),
            text,
            title_vector: row[..width].to_vec(),
            whole_vector: row[width..2 * width].to_vec(),
            topic_vector: row[2 * width..].to_vec(),
            created: drafts[at].created,
        };
        Ok(texts.into_iter().enumerate().zip(rows.chunks(row_length)).map(query).collect())
    }

    /// [`Self::encode`] for one draft.
    pub async fn query(&self, draft: &Draft) -> Result<Query> {
        Ok(self.encode(std::slice::from_ref(draft)).await?.remove(0))
    }

    /// The second pass: attends to a title beside each of the others, with one read-back.
    pub async fn attend(&self, title: &str, others: &[&str]) -> Result<Vec<Attention>> {
        if others.is_empty() {
            return Ok(Vec::new());
        }
        let (reading, comparison) = self.compare(&self.title_tokens(title, others)?);
        let (comparison, attended) = comparison_to_cpu(comparison, reading.attended).await?;
        let topics = self.network.topics(attended);
        let topic_match = cosine(topics.clone().narrow(0, 0, 1), topics.narrow(0, 1, others.len()));
        let logit = self.network.decide(&comparison);
        let [_, evidence] =
            sides(comparison.attention * (comparison.nearest - CHANCE_SIMILARITY).clamp_min(0.0));
        let [draft_match, report_match] = sides(comparison.token_match);
        let rows =
            Tensor::cat(vec![logit, draft_match, report_match, topic_match, evidence.squeeze_dim(2)], 1);
        let row_length = rows.dims()[1];
        let attention = |row: &[f32]| {
            row.split_first_chunk().map(|(&measures, rest)| Attention { measures, evidence: rest.to_vec() })
        };
        Ok(values(rows).chunks(row_length).filter_map(attention).collect())
    }

    /// Runs both passes over a draft and another title, and keeps the inner values.
    pub async fn inspect(&self, draft: &Draft, other: &str) -> Result<Inspection> {
        let query = self.query(draft).await?;
        let tokens = self.title_tokens(&query.text.title, &[other])?;
        let (reading, comparison) = self.compare(&tokens);
        let (comparison, alpha) = comparison_to_cpu(comparison, reading.attention.squeeze_dim(2)).await?;
        let unpadded = |both: Tensor<2>| {
            let rows = sides(both).map(values);
            [0, 1].map(|side| rows[side][..tokens[side].len()].to_vec())
        };
        Ok(Inspection {
            vectors: [query.title_vector, query.whole_vector, query.topic_vector].concat(),
            probability: values(sigmoid(self.network.decide(&comparison)))[0],
            self_attention: unpadded(alpha),
            conditional_attention: unpadded(comparison.attention.squeeze_dim(2)),
        })
    }

    /// Reads titles, and compares the first with each of the others.
    fn compare(&self, titles: &[Vec<u32>]) -> (Reading, Comparison) {
        let (words, network) = (self.words(titles), self.working_network());
        let reading = network.reading(network.states(&words), words);
        let comparison = network.compare(&reading, &(1..titles.len()).map(|other| (0, other)).collect());
        (reading, comparison)
    }

    fn words(&self, titles: &[Vec<u32>]) -> Words {
        let cpu = &Device::flex();
        // A GPU compiles shaders for each new shape, which a reporter should not wait for.
        self.network.words(&if self.on_gpu.is_some() {
            Batch::padded(titles, TITLE_TOKENS, cpu)
        } else {
            Batch::new(titles, cpu)
        })
    }

    /// The text that is read of a draft.
    pub fn clean(&self, draft: &Draft) -> Text {
        let markup = if draft.is_plain { Markup::Plain } else { self.template.markup };
        Text::clean(&draft.title, &markup.to_text(prefix(&draft.body, SEARCHED_CHARACTERS)), &self.template)
    }

    fn title_tokens(&self, title: &str, others: &[&str]) -> Result<Vec<Vec<u32>>> {
        [title].iter().chain(others).map(|title| self.vocabulary.title(title)).collect()
    }
}

/// Brings a comparison and one more matrix to the CPU, in one read-back.
async fn comparison_to_cpu(comparison: Comparison, other: Tensor<2>) -> Result<(Comparison, Tensor<2>)> {
    let [attention, context, other] =
        to_cpu([comparison.attention.squeeze_dim(2), comparison.context, other]).await?;
    Ok((Comparison { attention: attention.unsqueeze_dim(2), context, ..comparison }, other))
}

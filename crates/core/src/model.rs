//! What training learnt, and the two passes in which the network serves a draft.

use burn::prelude::*;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::network::weights::read_back;
use crate::network::{Batch, Network, NetworkConfig, cosine, unit};
use crate::rank::{Attention, Ranker};
use crate::text::{Bag, Template, Text, Vocabulary};
use crate::topics::Topic;
use crate::{Draft, Result};

/// The share of `θ` in the vector that decides a topic. The rest is the whole text's vector, which
/// has also seen the body.
const THETA_WEIGHT: f32 = 0.7;

/// The cosine below which two tokens are alike only by chance.
const CHANCE_LIKENESS: f32 = 0.35;

/// All that training learnt about a tracker, apart from its reports.
pub struct Model {
    /// From text to vectors and attention.
    pub reader: Reader,
    /// From features to probabilities.
    pub ranker: Ranker,
    /// The tracker's topics. A topic's number is its place here.
    pub topics: Vec<Topic>,
}

/// The network, with what it takes to feed it text.
pub struct Reader {
    /// The lines to ignore.
    pub template: Template,
    /// The tokenizer.
    pub vocabulary: Vocabulary,
    /// The network's sizes.
    pub config: NetworkConfig,
    network: Network,
    device: Device,
}

/// A draft, or a report, in every form in which it is searched for.
#[derive(Clone, Debug)]
pub struct Query {
    /// The cleaned text.
    pub text: Text,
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
}

impl Query {
    /// Whether anything but the form's template was typed into the body.
    pub fn has_body(&self) -> bool {
        !self.text.body.is_empty()
    }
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

impl Reader {
    /// A reader whose network is on the CPU.
    pub fn new(template: Template, vocabulary: Vocabulary, config: NetworkConfig, network: Network) -> Self {
        Self { template, vocabulary, config, network, device: Device::flex() }
    }

    /// Moves the network.
    pub fn to_device(self, device: &Device) -> Self {
        Self { network: self.network.to_device(device), device: device.clone(), ..self }
    }

    /// The network.
    pub fn network(&self) -> &Network {
        &self.network
    }

    /// The first pass: cleans and encodes drafts, with one read-back.
    pub async fn encode(&self, drafts: &[Draft]) -> Result<Vec<Query>> {
        let texts: Vec<Text> = drafts.iter().map(|draft| self.clean(draft)).collect();
        let tokens = texts.iter().map(|text| self.vocabulary.tokens(text)).collect::<Result<Vec<_>>>()?;
        let (titles, bodies): (Vec<_>, Vec<_>) = tokens.into_iter().map(|it| (it.title, it.body)).unzip();

        let reading = self.network.read(&Batch::new(&titles, &self.device));
        let vectors = self.network.vectors(&reading, &Batch::new(&bodies, &self.device));
        let topic = unit(Tensor::cat(vec![vectors.whole.clone(), unit(reading.topic) * THETA_WEIGHT], 1));
        let rows = Tensor::cat(vec![vectors.title, vectors.whole, topic], 1);
        let (width, row_length) = (self.config.embedding, rows.dims()[1]);
        let rows = read_back(rows).await?;

        let query = |((text, draft), row): ((Text, &Draft), &[f32])| Query {
            terms: Bag::of(&text),
            text,
            title_vector: row[..width].to_vec(),
            whole_vector: row[width..2 * width].to_vec(),
            topic_vector: row[2 * width..].to_vec(),
            created: draft.created,
        };
        Ok(texts.into_iter().zip(drafts).zip(rows.chunks(row_length)).map(query).collect())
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
        let titles = self.network.read(&Batch::new(&self.title_tokens(title, others)?, &self.device));
        let (p, q) =
            (titles.select(&vec![0; others.len()]), titles.select(&Vec::from_iter(1..=others.len())));
        let comparison = self.network.compare(&p, &q);
        let ([_, attention], [_, nearest]) = (comparison.attention, comparison.nearest);
        let evidence = (attention * (nearest - CHANCE_LIKENESS).clamp_min(0.0)).squeeze_dim(2);
        let rows = Tensor::cat(
            vec![comparison.logit, comparison.token_match, cosine(p.topic, q.topic), evidence],
            1,
        );
        let row_length = rows.dims()[1];
        let attention = |row: &[f32]| {
            row.split_first_chunk().map(|(&measures, rest)| Attention { measures, evidence: rest.to_vec() })
        };
        Ok(read_back(rows).await?.chunks(row_length).filter_map(attention).collect())
    }

    /// Runs both passes over a draft and another title, and keeps the inner values.
    pub async fn inspect(&self, draft: &Draft, other: &str) -> Result<Inspection> {
        let query = self.query(draft).await?;
        let tokens = self.title_tokens(&query.text.title, &[other])?;
        let titles = self.network.read(&Batch::new(&tokens, &self.device));
        let (p, q) = (titles.select(&[0]), titles.select(&[1]));
        let comparison = self.network.compare(&p, &q);
        let unpadded = async |attention: Tensor<3>, row: usize| -> Result<Vec<f32>> {
            Ok(read_back(attention).await?[..tokens[row].len()].to_vec())
        };
        let [over_p, over_q] = comparison.attention;
        Ok(Inspection {
            vectors: [query.title_vector, query.whole_vector, query.topic_vector].concat(),
            self_attention: [unpadded(p.attention, 0).await?, unpadded(q.attention, 1).await?],
            conditional_attention: [unpadded(over_p, 0).await?, unpadded(over_q, 1).await?],
            probability: read_back(burn::tensor::activation::sigmoid(comparison.logit)).await?[0],
        })
    }

    /// The text that is read of a draft.
    pub fn clean(&self, draft: &Draft) -> Text {
        let [title, body] = [&draft.title, &draft.body].map(|field| field.as_deref().unwrap_or_default());
        Text::clean(title, body, &self.template).titled()
    }

    fn title_tokens(&self, title: &str, others: &[&str]) -> Result<Vec<Vec<u32>>> {
        [title].iter().chain(others).map(|title| self.vocabulary.title(title)).collect()
    }
}

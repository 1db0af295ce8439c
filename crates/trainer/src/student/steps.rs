//! The loss of one batch.

use burn::prelude::*;
use dejabug_core::network::weights::matrix;
use dejabug_core::network::{Batch, DROPOUT, Network, Pairs, Reading, Vectors, rows, sides};
use dejabug_core::text::Tokens;

use super::distillation::Example;
use super::triples::{Sample, Triple};
use crate::Random;
use crate::history::History;
use crate::learner::dropout;
use crate::losses::{self, Relation};

/// How hard `θ` is pulled towards the teacher's widest axes, which are the tracker's broad topics.
const TOPIC_IMITATION: f32 = 0.3;
/// The weight of the vectors' loss beside the paper's two.
const RETRIEVAL: f32 = 0.15;

/// Imitating the teacher.
pub fn distillation_loss(network: &Network, examples: &[&Example], device: &Device) -> Tensor<1> {
    let (reading, vectors) = encode(network, examples.iter().map(|example| &example.tokens), device);
    let targets = examples.iter().flat_map(|example| example.target.iter().copied()).collect();
    let targets = matrix(targets, vectors.whole.dims()[1], device);
    let topics = network.topics(reading.attended);
    let broad = targets.clone().narrow(1, 0, topics.dims()[1]);
    losses::imitation(vectors.whole, targets) + losses::imitation(topics, broad) * TOPIC_IMITATION
}

/// The paper's losses over each draft beside its original, the other report and a random one, and
/// the vectors' loss of finding the original among all the batch's reports.
pub fn pair_loss(
    network: &Network,
    triples: &[Triple],
    history: &History,
    device: &Device,
    random: &mut Random,
) -> Tensor<1> {
    let count = triples.len();
    let roles: [fn(&Triple) -> &Sample; 3] = [|it| &it.draft, |it| &it.original, |it| &it.other];
    let samples: Vec<&Sample> = roles.iter().flat_map(|role| triples.iter().map(role)).collect();
    let (reading, vectors) = encode(network, samples.iter().map(|sample| &sample.tokens), device);

    let relation = |p: usize, q: usize| {
        let [p, q] = [p, q].map(|at| samples[at].position);
        Relation::of(history.groups.are_joined(p, q), &history.terms[p], &history.terms[q])
    };
    // The next triple's original serves as the random negative.
    let partners = |draft: usize| [count + draft, 2 * count + draft, count + (draft + 1) % count];
    let pairs: Vec<(usize, usize)> =
        (0..count).flat_map(|draft| partners(draft).map(|q| (draft, q))).collect();
    let relations: Vec<Relation> = pairs.iter().map(|&(p, q)| relation(p, q)).collect();
    let pairs = Pairs::from_iter(pairs);
    let logits = network.decide_with(&network.compare(&reading, &pairs), |it| dropout(it, DROPOUT, random));
    let [topic_p, topic_q] = sides(rows(network.topics(reading.attended), &pairs.own));

    let find = |vectors: Tensor<2>| {
        let (drafts, reports) = (vectors.clone().narrow(0, 0, count), vectors.narrow(0, count, 2 * count));
        losses::retrieval(drafts, reports, |p, q| {
            history.groups.are_joined(samples[p].position, samples[count + q].position)
        })
    };
    losses::joint(topic_p, topic_q, logits, &relations)
        + (find(vectors.whole) + find(vectors.title)) * RETRIEVAL
}

fn encode<'a>(
    network: &Network,
    texts: impl Iterator<Item = &'a Tokens>,
    device: &Device,
) -> (Reading, Vectors) {
    let (titles, bodies): (Vec<&[u32]>, Vec<&[u32]>) = texts.map(|it| (&it.title[..], &it.body[..])).unzip();
    let reading = network.read(&Batch::new(&titles, device));
    let vectors = network.vectors(&reading, &Batch::new(&bodies, device));
    (reading, vectors)
}

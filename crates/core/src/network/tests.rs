//! Holds each formula of the paper to the values that `scripts/reference-values.py` computes.

use std::collections::HashMap;
use std::sync::LazyLock;

use burn::module::{ModuleMapper, Param};
use burn::tensor::Distribution;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::recurrence::{Recurrence, recur_on_cpu, recur_plainly};
use super::weights::values;
use super::*;

static REFERENCE: LazyLock<HashMap<String, Vec<f32>>> =
    LazyLock::new(|| serde_json::from_str(include_str!("reference.json")).unwrap());

fn reference_network() -> Network {
    struct Fill(Vec<String>);
    impl ModuleMapper for Fill {
        fn enter_module(&mut self, name: &str, _: &str) {
            self.0.push(name.to_owned());
        }

        fn exit_module(&mut self, _: &str, _: &str) {
            self.0.pop();
        }

        fn map_float<const D: usize>(&mut self, param: Param<Tensor<D>>) -> Param<Tensor<D>> {
            let Some(values) = REFERENCE.get(&self.0.join(".")) else { return param };
            param.map(|tensor| {
                Tensor::from_data(TensorData::new(values.clone(), tensor.dims()), &tensor.device())
            })
        }
    }
    let config = NetworkConfig {
        embedding: 4,
        hidden: 3,
        topic: 2,
        attention: 5,
        decision: 4,
        ..NetworkConfig::paper(7)
    };
    config.init(&Device::flex()).map(&mut Fill(Vec::new()))
}

const P: &[u32] = &[3, 1, 6, 2];
const Q: &[u32] = &[5, 3];

/// The reference network, and its reading of P.
fn reference() -> (Network, Reading) {
    let network = reference_network();
    let reading = network.read(&Batch::new(&[P], &Device::flex()));
    (network, reading)
}

fn compare(network: &Network, titles: [&[u32]; 2]) -> Comparison {
    network.compare(&network.read(&Batch::new(&titles, &Device::flex())), &Pairs::from_iter([(0, 1)]))
}

#[track_caller]
fn assert_close(actual: &[f32], expected: &[f32]) {
    let close =
        actual.len() == expected.len() && actual.iter().zip(expected).all(|(a, b)| (a - b).abs() < 2e-5);
    assert!(close, "{actual:?} is not {expected:?}");
}

#[track_caller]
fn assert_reference<const D: usize>(actual: Tensor<D>, name: &str) {
    assert_close(&values(actual), &REFERENCE[name]);
}

#[test]
fn states_are_those_of_pytorchs_bidirectional_gru() {
    assert_reference(reference().1.states, "h");
}

#[test]
fn self_attention_is_the_papers() {
    assert_reference(reference().1.attention, "alpha");
}

#[test]
fn topic_vector_is_the_papers() {
    let (network, p) = reference();
    assert_reference(network.topics(p.attended), "theta");
}

#[test]
fn memory_is_the_papers() {
    assert_reference(reference().1.memory().0, "phi");
}

#[test]
fn conditional_attention_is_the_papers_both_ways() {
    let Comparison { attention, context, .. } = compare(&reference_network(), [P, Q]);
    let ([over_p, over_q], [context, _]) = (sides(attention), sides(context));
    assert_reference(over_p, "beta_p");
    assert_reference(over_q.narrow(1, 0, Q.len()), "beta_q");
    assert_reference(context, "c");
}

#[test]
fn decision_is_the_papers() {
    let network = reference_network();
    assert_reference(network.decide(&compare(&network, [P, Q])), "logit");
}

#[test]
fn the_papers_sizes_run_through_the_same_code() {
    let network = NetworkConfig::paper(10).init(&Device::flex());
    let titles = network.read(&Batch::new(&[P, Q], &Device::flex()));
    assert_eq!((titles.states.dims(), network.topics(titles.attended).dims()), ([2, 4, 300], [2, 40]));
    assert_eq!(network.decide(&compare(&network, [P, Q])).dims(), [1, 1]);
}

#[test]
fn a_title_matches_itself_token_for_token() {
    let network = reference_network();
    assert_close(&values(compare(&network, [P, P]).token_match), &[1.0, 1.0]);
    assert!(values(compare(&network, [P, Q]).token_match).iter().all(|&it| it < 0.99));
}

#[test]
fn equal_weights_give_equal_bytes_and_survive_them() {
    let config = NetworkConfig::browser(20);
    let bytes = weights::save(config.init(&Device::flex())).unwrap();
    let loaded = weights::load(config.init(&Device::flex()), &bytes).unwrap();
    assert_eq!(weights::save(loaded).unwrap(), bytes);
}

/// Every result for the first two of `texts`, each serving as title and as body.
fn results(network: &Network, texts: &[Vec<u32>], width: usize) -> Vec<f32> {
    let batch = Batch::padded(texts, width, &Device::flex());
    let titles = network.read(&batch);
    let comparison = network.compare(&titles, &Pairs::from_iter([(0, 1)]));
    let Vectors { title, whole } = network.vectors(&titles, &batch);
    let [title, whole, topic] = [title, whole, network.topics(titles.attended)].map(|it| it.narrow(0, 0, 2));
    let vectors = [title, whole, topic, network.decide(&comparison), comparison.token_match].map(values);
    let weights =
        [titles.attention, comparison.attention].map(|weights| values(weights)[..texts[0].len()].to_vec());
    [vectors.concat(), weights.concat()].concat()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 40, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
        fn the_cpu_kernel_gives_the_plain_recurrence(texts in prop::collection::vec(prop::collection::vec(0..1u32, 0..9), 1..5)) {
            let device = Device::flex();
            device.seed(texts.len() as u64);
            let random = |shape: [usize; 3], spread| Tensor::random(shape, Distribution::Normal(0.0, spread), &device);
            let operands = Recurrence {
                inputs: random([texts.len(), 9, 6 * 32], 3.0),
                mask: Batch::padded(&texts, 9, &device).mask.0,
                weight: random([2, 32, 3 * 32], 0.2),
                bias: random([2, 1, 3 * 32], 0.5),
            };
            assert_close(&values(recur_on_cpu(&operands).unwrap()), &values(recur_plainly(operands)));
        }

        #[test]
        fn padding_and_neighbours_never_change_a_result(
        texts in prop::collection::vec(prop::collection::vec(0..20u32, 0..9), 2..5),
        width in 9..20usize,
    ) {
        let mut network = NetworkConfig::browser(20).init(&Device::flex());
        // It starts at zero, which would hide the states from the vectors.
        network.summary.context = burn::nn::LinearConfig::new(96, 96).init(&Device::flex());
        let tight = texts[0].len().max(texts[1].len()).max(1);
        assert_close(&results(&network, &texts, width), &results(&network, &texts[..2], tight));
    }
}

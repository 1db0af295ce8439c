//! What the ranker is told about a candidate. Each feature has a name, which begins with the kind of
//! evidence that it draws on: `words`, `vectors`, `time`, `groups`, `state`, `comments` or `length`.

mod activity;
mod context;
mod form;
mod overlap;
mod rivalry;
mod setting;
mod similarity;
mod standing;

use std::array;

use super::retrieval::Retrieval;
use context::Context;
use form::Form;

/// A feature's name, and how it is computed.
type Feature<F> = (&'static str, F);

const SIMILARITIES: usize = similarity::FEATURES.len();
/// The similarities that sum the others up.
const CHIEF: [&str; 4] =
    ["words.bm25f_best", "words.title_with_title", "vectors.titles_best", "vectors.wholes_best"];
/// Keeps a similarity on which all candidates agree from making one of them stand out.
const LEAST_SPREAD: f32 = 0.02;

/// A candidate's values, in the order of [`Self::names`], each roughly within -1 and 1.
#[derive(Clone, Debug)]
pub struct Features(pub [f32; Self::COUNT]);

impl Features {
    /// How many there are.
    pub const COUNT: usize = 2 * SIMILARITIES
        + form::FEATURES.len()
        + rivalry::FEATURES.len()
        + standing::FEATURES.len()
        + activity::FEATURES.len()
        + setting::FEATURES.len();

    /// Of its similarities, their z-scores within the shortlist, its title's form, its rivals, its
    /// standing, its activity, and the setting.
    pub fn names() -> impl Iterator<Item = String> {
        fn names<F>(features: &[Feature<F>]) -> impl Iterator<Item = String> {
            features.iter().map(|feature| feature.0.to_owned())
        }
        names(&similarity::FEATURES)
            .chain(names(&similarity::FEATURES).map(|name| name + "_z"))
            .chain(names(&form::FEATURES))
            .chain(names(&rivalry::FEATURES))
            .chain(names(&standing::FEATURES))
            .chain(names(&activity::FEATURES))
            .chain(names(&setting::FEATURES))
    }
}

/// The features of each group, given the position of its closest report, most similar first.
pub(super) fn describe(retrieval: &Retrieval, closest: &[usize]) -> Vec<Features> {
    if closest.is_empty() {
        return Vec::new();
    }
    let context = Context::new(retrieval, closest);
    let setting = setting::FEATURES.map(|(_, of)| of(&context));
    let similarities: Vec<_> = closest.iter().map(|&at| similarity::measure(&context, at)).collect();
    let z_scores = z_scores(&similarities);
    let is_chief = similarity::FEATURES.map(|(name, _)| CHIEF.contains(&name));
    let prominence = |z: &[f32; SIMILARITIES]| z.iter().zip(is_chief).filter(|it| it.1).map(|it| it.0).sum();
    let rivalry =
        rivalry::measure(retrieval.index, closest, &Vec::from_iter(z_scores.iter().map(prominence)));
    let draft_form = Form::new(&retrieval.query.text.title);

    let features = |(rank, &at): (usize, &usize)| {
        let mut values = (similarities[rank].into_iter().chain(z_scores[rank]))
            .chain(form::measure(&draft_form, &Form::new(&retrieval.index.entry(at).title)))
            .chain(rivalry[rank])
            .chain(standing::measure(&context, at))
            .chain(activity::measure(&context, at))
            .chain(setting);
        Features(array::from_fn(|_| values.next().unwrap_or_default()))
    };
    closest.iter().enumerate().map(features).collect()
}

/// How far each value stands out from its column's, in four standard deviations.
fn z_scores<const N: usize>(rows: &[[f32; N]]) -> Vec<[f32; N]> {
    let mean = |of: &dyn Fn(&[f32; N]) -> f32| rows.iter().map(of).sum::<f32>() / rows.len() as f32;
    let usual: [(f32, f32); N] = array::from_fn(|column| {
        let centre = mean(&|row| row[column]);
        (centre, mean(&|row| (row[column] - centre).powi(2)).sqrt() + LEAST_SPREAD)
    });
    rows.iter().map(|row| array::from_fn(|at| (row[at] - usual[at].0) / usual[at].1 / 4.0)).collect()
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn each_feature_has_a_name_of_its_own() {
        let names: HashSet<String> = Features::names().collect();
        assert_eq!(names.len(), Features::COUNT);
        assert!(CHIEF.iter().all(|&name| names.contains(name)));
    }
}

use crate::encoder::Encoder;
use crate::filing::Filing;
use crate::rank::Ranker;
use crate::topics::Topic;

/// All that training learnt about a tracker, apart from its reports.
#[derive(Clone)]
pub struct Model {
    /// From text to vectors and attention.
    pub encoder: Encoder,
    /// From features to probabilities.
    pub ranker: Ranker,
    /// The tracker's topics. A topic's number is its place here.
    pub topics: Vec<Topic>,
    /// Where its reports have their component.
    pub filing: Filing,
}

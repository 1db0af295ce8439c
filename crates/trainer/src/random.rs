/// A generator whose output is the same on every platform and in every version of `rand`.
pub type Random = rand::rngs::Xoshiro256PlusPlus;

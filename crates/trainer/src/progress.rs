/// Hears how far training has come. `()` ignores it.
pub trait Progress: Sync {
    /// A stage of `steps` steps begins, and the one before it has ended.
    fn begin(&self, stage: &str, steps: usize);

    /// So many more steps of the stage are done.
    fn advance(&self, steps: usize);
}

impl Progress for () {
    fn begin(&self, _: &str, _: usize) {}

    fn advance(&self, _: usize) {}
}

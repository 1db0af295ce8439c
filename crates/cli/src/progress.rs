use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// Shows training as a bar on standard error, if that is a terminal.
pub struct Stages(ProgressBar);

impl Stages {
    pub fn new() -> Self {
        let style = ProgressStyle::with_template("{msg:28} {bar:30} {percent:>3}%  {eta} left")
            .expect("the template is valid");
        Self(ProgressBar::no_length().with_style(style).with_finish(ProgressFinish::AndClear))
    }
}

impl dejabug_trainer::Progress for Stages {
    fn begin(&self, stage: &str, steps: usize) {
        self.0.reset();
        self.0.set_length(steps as u64);
        self.0.set_message(stage.to_owned());
    }

    fn advance(&self, steps: usize) {
        self.0.inc(steps as u64);
    }
}

//! Shows long work on standard error, if that is a terminal.

use std::io::Read;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle};
use ruleproof::verify::Progress;

/// A bar that leaves nothing behind when it is dropped.
pub struct Bar(ProgressBar);

impl Bar {
    pub fn new() -> Self {
        Self::showing("{msg:12} {bar:40} {percent:>3}% {elapsed}")
    }

    /// `input`, with a bar that follows its reading. A pipe has no `size`.
    pub fn reading(input: impl Read, size: Option<u64>) -> impl Read {
        let Self(bar) = match size {
            Some(_) => Self::new(),
            None => Self::showing("{msg:12} {bytes} {elapsed}"),
        };
        bar.set_length(size.unwrap_or(u64::MAX));
        bar.with_message("reading").wrap_read(input)
    }

    fn showing(template: &str) -> Self {
        let style = ProgressStyle::with_template(template);
        let bar = ProgressBar::with_draw_target(None, ProgressDrawTarget::stderr())
            .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
            .with_finish(ProgressFinish::AndClear);
        if !bar.is_hidden() {
            // One question can take long, and the clock shows that the work goes on.
            bar.enable_steady_tick(Duration::from_millis(200));
        }
        Self(bar)
    }
}

impl Progress for Bar {
    fn stage(&self, name: &str, total: u64) {
        self.0.set_position(0);
        self.0.set_length(total);
        self.0.set_message(name.to_owned());
    }

    fn advance(&self, steps: u64) {
        self.0.inc(steps);
    }
}

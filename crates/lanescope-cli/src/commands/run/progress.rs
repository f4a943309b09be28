//! A progress bar for a long dispatch.

use std::io::{self, IsTerminal};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use lanescope::run::Progress;

/// A dispatch that ends sooner shows nothing.
const FIRST_DRAW: Duration = Duration::from_millis(400);
const REDRAW: Duration = Duration::from_millis(100);
const TEMPLATE: &str = "{wide_bar} {human_pos}/{human_len} workgroups, {elapsed} so far, about {eta} left";

/// Does the work, and meanwhile keeps a bar on standard error if that is a terminal.
pub(super) fn show_while<T>(progress: &Progress, work: impl FnOnce() -> T) -> T {
    if !io::stderr().is_terminal() {
        return work();
    }
    thread::scope(|scope| {
        let (_working, ended) = mpsc::channel();
        // If no thread can be had, the work goes on without a bar.
        let _ = thread::Builder::new().spawn_scoped(scope, move || draw(progress, &ended));
        work()
    })
}

fn draw(progress: &Progress, ended: &Receiver<()>) {
    let goes_on_after = |wait| ended.recv_timeout(wait) == Err(RecvTimeoutError::Timeout);
    let style = ProgressStyle::with_template(TEMPLATE).expect("the template is well formed");
    let bar = ProgressBar::new(progress.total()).with_style(style);
    if goes_on_after(FIRST_DRAW) {
        while goes_on_after(REDRAW) {
            bar.set_position(progress.finished());
        }
        bar.finish_and_clear();
    }
}

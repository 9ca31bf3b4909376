//! `print`, throttled for each pack.

use crate::diagnostic::printable;
use crate::limits::show_bytes;
use foldhash::HashMap;
use parking_lot::Mutex;
use std::collections::VecDeque;
use std::sync::Arc;
use std::time::{Duration, Instant};

/// Lines kept for a host that never takes them. The oldest go first.
const MAX_KEPT: usize = 4096;
/// Charged for each line on top of its text, so that empty lines are throttled too.
const LINE_COST: usize = 32;

/// One call of `print` in a script.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Printed {
    /// The id of the pack that printed it.
    pub pack: Arc<str>,
    /// The text, with any terminal escapes made harmless.
    pub text: String,
}

/// Where all the VMs of a runtime print to.
#[derive(Clone, Default)]
pub struct Printer(Arc<Mutex<PrintLog>>);

#[derive(Default)]
struct PrintLog {
    lines: VecDeque<Printed>,
    /// How many have gone to make room.
    dropped: usize,
    /// By pack: when its current second began, and the bytes printed since.
    spent: HashMap<Arc<str>, (Instant, usize)>,
}

impl Printer {
    pub fn print(&self, pack: &Arc<str>, text: &str, bytes_a_second: usize) {
        let now = Instant::now();
        let mut output = self.0.lock();
        let (since, spent) = output.spent.entry(pack.clone()).or_insert((now, 0));
        if now - *since > Duration::from_secs(1) {
            (*since, *spent) = (now, 0);
        }
        if *spent > bytes_a_second {
            return;
        }
        *spent += text.len() + LINE_COST;
        let text = if *spent > bytes_a_second {
            format!("(output dropped: past the limit of {} a second)", show_bytes(bytes_a_second as u64))
        } else {
            printable(text)
        };
        if output.lines.len() == MAX_KEPT {
            output.lines.pop_front();
            output.dropped += 1;
        }
        output.lines.push_back(Printed { pack: pack.clone(), text });
    }

    pub fn take(&self) -> Vec<Printed> {
        let mut output = self.0.lock();
        let dropped = std::mem::take(&mut output.dropped);
        let text = || format!("({dropped} earlier lines dropped: past the limit of {MAX_KEPT} that wait to be read)");
        let note = output.lines.front().filter(|_| dropped > 0).map(|first| Printed { text: text(), ..first.clone() });
        note.into_iter().chain(output.lines.drain(..)).collect()
    }
}

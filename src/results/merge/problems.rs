//! Counts gaps and duplicates, and names the first few.

const MAX_NAMED: usize = 5;

/// Problems of one kind, such as missing seeds.
#[derive(Default)]
pub(super) struct Problems {
    count: u64,
    named: Vec<String>,
    more: bool,
}

impl Problems {
    /// Adds `count` problems, which `name` describes together.
    pub fn add(&mut self, count: u64, name: impl FnOnce() -> String) {
        self.count = self.count.saturating_add(count);
        if self.named.len() < MAX_NAMED {
            self.named.push(name());
        } else {
            self.more = true;
        }
    }

    /// Records that the seeds from `first` to `last` are missing.
    pub fn add_gap(&mut self, first: u64, last: u64) {
        let name =
            || if first == last { format!("seed {first}") } else { format!("seeds {first} to {last}") };
        self.add((last - first).saturating_add(1), name);
    }

    /// Such as `2 seeds are missing: seed 1, seed 4`, if there are any.
    pub fn sentence(&self, noun: &str, state: &str) -> Option<String> {
        let (verb, more) =
            (if self.count == 1 { " is" } else { "s are" }, if self.more { ", ..." } else { "" });
        (self.count > 0)
            .then(|| format!("{} {noun}{verb} {state}: {}{more}", self.count, self.named.join(", ")))
    }
}

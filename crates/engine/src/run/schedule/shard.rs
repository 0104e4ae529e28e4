//! Splits the work among machines, the same way on each.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::str::FromStr;

use judge_core::files::{Digest, source_text};
use judge_packages::{CaseExtras, Solution};
use judge_toolchain::cache::Cache;

use crate::run::prepare::prepared::Prepared;

/// Share `index` of `count`, from 0.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shard {
    pub index: usize,
    pub count: usize,
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let number = |text: &str| text.trim().parse::<usize>().ok();
        match text.split_once('/').map(|(k, n)| (number(k), number(n))) {
            Some((Some(k @ 1..), Some(count @ ..=100_000))) if k <= count => {
                Ok(Self { index: k - 1, count })
            }
            _ => Err("write K/N with K from 1 to N, such as 2/3".into()),
        }
    }
}

/// One solution's cases.
struct Load {
    cases: usize,
    is_divisible: bool,
}

impl Shard {
    pub const WHOLE: Self = Self { index: 0, count: 1 };

    pub fn holds(self, item: usize) -> bool {
        item % self.count == self.index
    }

    /// For each solution of each problem, in order, the cases that this shard runs; `None` if the
    /// solution is left to others.
    ///
    /// A solution that must simply pass is dealt out case by case. Any other expectation, and any
    /// score, can only be judged whole; those go first, largest first, each to the lightest shard.
    pub(crate) fn assign(self, problems: &[Prepared<'_>]) -> Vec<Option<Vec<usize>>> {
        let mut loads = Vec::new();
        for prepared in problems {
            let load = |solution| Load {
                cases: prepared.cases.len(),
                is_divisible: is_divisible(prepared, solution),
            };
            loads.extend(prepared.selection.solutions.iter().map(load));
        }
        let mut order: Vec<_> = (0..loads.len()).collect();
        order.sort_by_key(|entry| (loads[*entry].is_divisible, Reverse(loads[*entry].cases)));
        let mut lightest: BinaryHeap<_> =
            (0..self.count).map(|shard| Reverse((0, shard))).collect();
        let mut assigned = vec![None; loads.len()];
        for entry in order {
            let cases: Vec<_> = (0..loads[entry].cases).collect();
            let lots = if loads[entry].is_divisible {
                cases.chunks(1).collect()
            } else {
                vec![cases.as_slice()]
            };
            for lot in lots {
                let Some(Reverse((weight, shard))) = lightest.pop() else { continue };
                lightest.push(Reverse((weight + lot.len(), shard)));
                if shard == self.index {
                    assigned[entry].get_or_insert_with(Vec::new).extend(lot);
                }
            }
        }
        assigned
    }

    /// A digest of the work that is split, equal in shards that belong together.
    pub(crate) fn plan(problems: &[Prepared<'_>], cache: &Cache) -> String {
        let mut plan = Digest::default();
        plan.add(&env!("CARGO_PKG_VERSION"));
        for prepared in problems {
            let rules = &prepared.selection.rules;
            let limits = (rules.limits.time.given(), rules.limits.memory, rules.limits.output);
            let comparison = rules.comparison(CaseExtras::none());
            plan.add(&(prepared.name(), limits, comparison, rules.parts()));
            for case in &prepared.cases {
                plan.add(&(case.name(), case.key(cache)));
            }
            for solution in &prepared.selection.solutions {
                plan.add(&(&solution.name, source_text(&solution.path)));
            }
            for tool in rules.checkers().iter().chain(rules.interactor()) {
                plan.add(&tool.call.source.main_file().map(source_text));
            }
        }
        plan.finish()
    }
}

fn is_divisible(prepared: &Prepared<'_>, solution: &Solution) -> bool {
    solution.is_expected_to_pass()
        && prepared.scoring.is_none()
        && prepared.selection.rules.needs_answers()
        && !prepared.cases.is_empty()
}

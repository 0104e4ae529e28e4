//! Splits the work among machines, the same way on each.

use std::str::FromStr;

use crate::files::Digest;
use crate::files::source_text;
use crate::model::Shard;
use crate::problem::{Problem, Solution};

/// Share `index` of `count`, from 0.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Share {
    index: usize,
    count: usize,
}

impl FromStr for Share {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text
            .split_once('/')
            .and_then(|(k, n)| Some((k.trim().parse::<usize>().ok()?, n.trim().parse().ok()?)))
        {
            Some((k @ 1.., count @ ..=100_000)) if k <= count => Ok(Self { index: k - 1, count }),
            _ => Err("write K/N with K from 1 to N, such as 2/3".into()),
        }
    }
}

impl Share {
    pub const ALL: Self = Self { index: 0, count: 1 };

    pub fn holds(self, item: usize) -> bool {
        item % self.count == self.index
    }

    /// For each solution of each problem, in order, the cases that this share runs; `None` if the
    /// solution is left to others.
    ///
    /// A solution that must simply pass is dealt out case by case. Any other expectation, and any
    /// score, can only be judged whole; those go first, largest first, each to the lightest share.
    pub fn assign(self, problems: &[Problem]) -> Vec<Option<Vec<usize>>> {
        let entries: Vec<_> = problems
            .iter()
            .flat_map(|problem| problem.solutions.iter().map(move |solution| (problem, solution)))
            .collect();
        let mut order: Vec<_> = (0..entries.len()).collect();
        order.sort_by_key(|at| {
            (is_divisible(entries[*at]), std::cmp::Reverse(entries[*at].0.cases.len()))
        });
        let (mut loads, mut assigned) = (vec![0; self.count], vec![None; entries.len()]);
        for at in order {
            let cases: Vec<_> = (0..entries[at].0.cases.len()).collect();
            let lots = if is_divisible(entries[at]) {
                cases.chunks(1).collect()
            } else {
                vec![cases.as_slice()]
            };
            for lot in lots {
                let lightest = (0..self.count).min_by_key(|share| loads[*share]).unwrap_or(0);
                loads[lightest] += lot.len();
                if lightest == self.index {
                    assigned[at].get_or_insert_with(Vec::new).extend(lot);
                }
            }
        }
        assigned
    }

    pub fn describe(self, problems: &[Problem]) -> Shard {
        let mut plan = Digest::default();
        plan.add(&env!("CARGO_PKG_VERSION"));
        for problem in problems {
            let time = problem.derivation.is_none().then_some(problem.time_limit);
            plan.add(&(
                &problem.name,
                time,
                problem.memory_limit,
                problem.output_limit,
                problem.comparison,
                problem.parts,
            ));
            for case in &problem.cases {
                plan.add(&(&case.name, case.digests(), &case.extras().args));
            }
            let tools =
                problem.checkers.iter().chain(&problem.interactor).map(|tool| &tool.call.source);
            for source in problem
                .solutions
                .iter()
                .filter_map(|solution| solution.source.as_ref().ok())
                .chain(tools)
            {
                plan.add(&source.main_file().map(source_text));
            }
            plan.add(&problem.solutions.iter().map(|solution| &solution.name).collect::<Vec<_>>());
        }
        Shard { index: self.index + 1, count: self.count, plan: plan.finish() }
    }
}

fn is_divisible((problem, solution): (&Problem, &Solution)) -> bool {
    solution.is_expected_to_pass()
        && problem.groups.is_none()
        && !problem.needs_no_answers()
        && !problem.cases.is_empty()
}

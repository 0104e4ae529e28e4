//! Chooses a few inputs that close many gaps.

use std::cmp::Reverse;
use std::collections::BTreeSet;

/// An input by its place, and the gaps that it is there for.
pub type Choice = (usize, BTreeSet<usize>);

/// `closes` has each input's gaps. The one that closes the most weight goes first, and of equals the earliest.
pub fn choose(closes: &[BTreeSet<usize>], weight: impl Fn(usize) -> u32) -> Vec<Choice> {
    let mut open: BTreeSet<usize> = closes.iter().flatten().copied().collect();
    let mut chosen = Vec::new();
    while !open.is_empty() {
        let gain = |input: &usize| {
            let gain: u32 = closes[*input].intersection(&open).map(|gap| weight(*gap)).sum();
            (gain, Reverse(*input))
        };
        let Some(best) = (0..closes.len()).max_by_key(gain) else { break };
        chosen.push((best, &closes[best] & &open));
        open = &open - &closes[best];
    }
    chosen
}

#[cfg(test)]
mod tests {
    use proptest::collection::{btree_set, vec};
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn a_weighty_gap_comes_before_several_light_ones() {
        let closes = [BTreeSet::from([1, 2]), BTreeSet::from([0]), BTreeSet::from([1, 2])];
        let order = |weight: fn(usize) -> u32| {
            Vec::from_iter(choose(&closes, weight).into_iter().map(|(input, _)| input))
        };
        assert_eq!(order(|_| 1), [0, 1]);
        assert_eq!(order(|gap| if gap == 0 { 9 } else { 1 }), [1, 0]);
    }

    proptest! {
        #![proptest_config(judge_core::testing::seeded(200))]
        #[test]
        fn each_gap_goes_to_one_input_that_closes_it(closes in vec(btree_set(0..12usize, 0..5), 0..10)) {
            let mut given = Vec::new();
            for (input, gaps) in choose(&closes, |_| 1) {
                prop_assert!(!gaps.is_empty() && gaps.is_subset(&closes[input]));
                given.extend(gaps);
            }
            given.sort_unstable();
            prop_assert_eq!(given, Vec::from_iter(closes.into_iter().flatten().collect::<BTreeSet<_>>()));
        }
    }
}

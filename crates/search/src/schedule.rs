//! Which seed, size and latitude each input of a search gets.

use judge_input::Latitude;

use super::request::Request;

pub const USUAL_ITERATIONS: u64 = 1000;
/// Sizes start at 1, and grow by one after this many inputs.
const INPUTS_PER_SIZE: u64 = 4;
/// In each round of this many inputs, a few climb quickly to the largest size.
const ROUND: u64 = 256;
const FIRST_CLIMBER: u64 = 39;
const CLIMBER_SPACING: u64 = 8;
/// The others go up to this size, and then start again.
const ORDINARY: u64 = 100;
/// A format's inputs stay smaller, since that is where it puts its edge cases.
const FORMAT_SIZES: [u64; 13] = [2, 3, 4, 5, 3, 6, 4, 8, 10, 5, 16, 30, 100];

/// Where an input is many tests, one input in this many is a pack of tiny ones.
const PACK_SPACING: u64 = 4;
const FIRST_PACK: u64 = 14;
/// The packs take turns at these counts of tests, and at these sizes.
const PACK_TESTS: [u64; 4] = [100, 500, 1000, 500];
const PACK_SIZES: [u64; 5] = [3, 5, 4, 8, 6];

#[derive(Clone, Copy)]
pub struct Schedule {
    /// Input number i, from 0, gets `seed + i`.
    pub seed: u64,
    pub iterations: u64,

    /// With none, a generator's is 100, and a format's is what its bounds allow.
    pub max_size: Option<u64>,
    pub has_packs: bool,
}

impl Schedule {
    pub fn of(request: &Request, iterations: u64) -> Self {
        let own = request.selection.problem.stress.max_size.map(Into::into);
        Self {
            seed: request.seed,
            iterations,
            max_size: request.max_size.or(own),
            has_packs: false,
        }
    }

    pub fn seed_of(&self, index: u64) -> u64 {
        self.seed.wrapping_add(index)
    }

    pub fn generator_size(&self, index: u64) -> u64 {
        let largest = self.max_size.unwrap_or(ORDINARY);
        self.climbing(index, largest).unwrap_or(1 + index / INPUTS_PER_SIZE % largest.min(ORDINARY))
    }

    /// The size also decides how large values get, so it grows even where no count can.
    pub fn format_size(&self, index: u64, largest: u64) -> u64 {
        let largest = largest.max(ORDINARY + 1);
        let largest = self.max_size.map_or(largest, |most| most.min(largest));
        let ordinary = if index < FIRST_CLIMBER {
            1 + index / INPUTS_PER_SIZE
        } else {
            FORMAT_SIZES[(index % FORMAT_SIZES.len() as u64) as usize]
        };
        self.climbing(index, largest).unwrap_or(ordinary.min(largest))
    }

    /// How many tests input `index` is to have, and their size, if it is a pack.
    pub fn pack(&self, index: u64) -> Option<(u64, u64)> {
        let since = index
            .checked_sub(FIRST_PACK)
            .filter(|since| self.has_packs && since % PACK_SPACING == 0)?;
        let (turn, most) = ((since / PACK_SPACING) as usize, self.max_size.unwrap_or(u64::MAX));
        let (tests, size) =
            (PACK_TESTS[turn % PACK_TESTS.len()], PACK_SIZES[turn % PACK_SIZES.len()]);
        self.climbing(index, ORDINARY).is_none().then_some((tests.min(most), size.min(most)))
    }

    /// The size of input `index`, if it is one of those that climb. A short search ends with a climb.
    fn climbing(&self, index: u64, largest: u64) -> Option<u64> {
        let last_few = (self.iterations / 4).clamp(1, 8);
        let left = self.iterations.saturating_sub(index + 1);
        if self.iterations < ROUND && left < last_few {
            let bits = (u64::from(largest.ilog2()) * left / last_few) as u32;
            return Some(largest >> bits);
        }
        let since = (index % ROUND)
            .checked_sub(FIRST_CLIMBER)
            .filter(|since| since % CLIMBER_SPACING == 0)?;
        let size = 16 << (since / CLIMBER_SPACING);
        // The largest size comes up a few times, since a generator may take it only as an upper bound.
        (size / 16 < largest).then_some(size.min(largest))
    }

    /// Each step gets its turn, narrowest first, and the turns get longer. The last step, on which right
    /// programs may fail too, is only for a search that is longer than usual.
    pub fn latitude(&self, index: u64) -> Latitude {
        let usual = Latitude::STEPS.len() as u64 - 1;
        let turn = (self.iterations / usual).clamp(1, 50);
        let step = match index {
            _ if index < turn * usual => index / turn,
            ..USUAL_ITERATIONS => (index - turn * usual) / 200 % usual,
            _ if index < 2 * USUAL_ITERATIONS => (index - USUAL_ITERATIONS) / 250,
            _ => usual - (index - 2 * USUAL_ITERATIONS) / 200 % (usual + 1),
        };
        Latitude::STEPS[step as usize]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_search_starts_small_and_reaches_the_largest_size_and_the_widest_step() {
        for iterations in [4, 8, 50, 255, 256, 1000] {
            for largest in [1, 7, 100, 200_000, u64::from(u32::MAX) / 4] {
                let schedule =
                    Schedule { seed: 0, iterations, max_size: Some(largest), has_packs: true };
                let sizes: Vec<_> =
                    (0..iterations).map(|index| schedule.generator_size(index)).collect();
                assert_eq!((sizes[0], sizes.iter().max()), (1, Some(&largest)), "{iterations}");
                assert!((0..iterations).any(|index| schedule.latitude(index) == Latitude::Widest));
            }
        }
    }
}

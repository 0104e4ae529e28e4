//! Rows of keys that make a hash table slow.

use std::collections::HashSet;

use super::arrangement::Arrangement;

/// The counts of buckets that libstdc++'s tables go through as they grow.
const BUCKETS: [i128; 14] =
    [59, 127, 257, 541, 1109, 2357, 5087, 10273, 20753, 42043, 85229, 172_933, 351_061, 712_697];
/// The same for Python's `set`, which grows when it is three fifths full.
const SET_SIZES: [i128; 9] = [128, 512, 2048, 8192, 32768, 1 << 17, 1 << 18, 1 << 19, 1 << 20];

/// `count` keys from 1 to `highest`. `None` if `arrangement` is of another kind, or there is no room.
pub fn keys(arrangement: Arrangement, count: i128, highest: i128) -> Option<Vec<i128>> {
    let fits = |size: i128, least_keys: i128| size < highest && least_keys < count / 2;
    let mut keys = match arrangement {
        Arrangement::CollidingInUnorderedMap => return in_one_bucket(count, highest),
        Arrangement::CollidingInDict => {
            let size = (7..=20).map(|power| 1 << power).rfind(|size| fits(*size, size / 3 + 1))?;
            on_the_path_of_one(size, (size * 2 / 3 - 1).min(count / 2), 1)
        }
        Arrangement::CollidingInSet => {
            let size = SET_SIZES.windows(2).rfind(|sizes| fits(sizes[1], sizes[0] * 3 / 5 + 1))?[1];
            on_the_path_of_one(size, (size * 3 / 5 - 2).min(count / 2), 10)
        }
        _ => return None,
    };
    keys.resize(count as usize, 1);
    Some(keys)
}

/// Small keys grow the table to one size, and multiples of that size then come again and again.
fn in_one_bucket(count: i128, highest: i128) -> Option<Vec<i128>> {
    let chain =
        |sizes: &[i128]| (highest / sizes[1]).min(sizes[1] - sizes[0] - 2).min(count - sizes[0]);
    let sizes = BUCKETS
        .windows(2)
        .filter(|sizes| chain(sizes) > 1)
        .max_by_key(|sizes| chain(sizes) * (count - sizes[0]))?;
    let multiples = (1..=chain(sizes)).cycle().map(|factor| factor * sizes[1]);
    Some((1..=sizes[0] + 1).chain(multiples).take(count as usize).collect())
}

/// Python looks for the key 1 in slot 1, and after slot i in slot 5i + 1. A set also looks in the
/// slots that follow each, `run` in all. These keys take the first `count` of those slots.
fn on_the_path_of_one(size: i128, count: i128, run: i128) -> Vec<i128> {
    let path =
        std::iter::successors(Some(1), |slot| Some((5 * slot + 1) % size)).take(size as usize);
    let slots = path.flat_map(|slot| slot..slot + if slot + run <= size { run } else { 1 });
    let mut taken = HashSet::new();
    let free = slots.filter(|slot| taken.insert(*slot));
    free.map(|slot| if slot <= 1 { slot + size } else { slot }).take(count as usize).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_keep_their_bounds_and_most_share_a_bucket() {
        for arrangement in [
            Arrangement::CollidingInUnorderedMap,
            Arrangement::CollidingInDict,
            Arrangement::CollidingInSet,
        ] {
            let row = keys(arrangement, 200_000, 1_000_000_000).unwrap();
            assert!(
                row.len() == 200_000 && row.iter().all(|key| (1..=1_000_000_000).contains(key))
            );
            assert_eq!(keys(arrangement, 200_000, 5), None);
        }
        let row = keys(Arrangement::CollidingInUnorderedMap, 200_000, 10i128.pow(18)).unwrap();
        assert!(row.iter().filter(|key| *key % 172_933 == 0).count() > 100_000);
    }
}

//! Times and sizes as people write them: `2`, `"1500ms"`, `256`, `"1GiB"`.

use std::str::FromStr;
use std::time::Duration;

use serde::{Deserialize, Deserializer, de};

pub const MIB: u64 = 1 << 20;

/// A time from a millisecond to a week. A bare number is seconds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Seconds(pub Duration);

/// A size from a byte to a tebibyte. A bare number is MiB, and "MB" means MiB, as on contest sites.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bytes(pub u64);

/// A whole number from 1, which may be written as `200,000`, `2e5` or `10^12`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Count(pub u64);

impl FromStr for Count {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let plain = text.trim().replace([',', '_'], "").replace("*10^", "e").replace("10^", "1e");
        let is_whole = |number: &f64| number.fract() == 0.0 && *number < u64::MAX as f64;
        let scientific = || plain.parse().ok().filter(is_whole).map(|number| number as u64);
        let count = plain.parse().ok().or_else(scientific).filter(|count| *count > 0);
        count
            .map(Self)
            .ok_or_else(|| format!("`{text}` is not a whole number such as 200000 or 2e5"))
    }
}

fn number_and_unit(text: &str) -> Option<(f64, String)> {
    let text = text.trim();
    let number = text.trim_end_matches(char::is_alphabetic);
    Some((number.trim().parse().ok()?, text[number.len()..].to_lowercase()))
}

impl FromStr for Seconds {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let seconds = number_and_unit(text).and_then(|(n, unit)| match unit.as_str() {
            "ms" | "millisecond" | "milliseconds" => Some(n / 1000.0),
            "" | "s" | "sec" | "secs" | "second" | "seconds" => Some(n),
            "m" | "min" | "minute" | "minutes" => Some(n * 60.0),
            "h" | "hour" | "hours" => Some(n * 3600.0),
            _ => None,
        });
        match seconds {
            Some(s @ 0.001..=604_800.0) => {
                Ok(Self(Duration::from_micros((s * 1e6).round() as u64)))
            }
            Some(_) => Err(format!("the time `{text}` is out of range; use 1 ms to 7 days")),
            None => Err(format!("`{text}` is not a time; write seconds (2, 0.5) or \"1500ms\"")),
        }
    }
}

impl FromStr for Bytes {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        const MOST: f64 = (1u64 << 40) as f64;
        let bytes = number_and_unit(text).and_then(|(n, unit)| match unit.as_str() {
            "b" | "bytes" => Some(n),
            "k" | "kb" | "kib" | "kilobytes" => Some(n * 1024.0),
            "" | "m" | "mb" | "mib" | "megabytes" => Some(n * MIB as f64),
            "g" | "gb" | "gib" | "gigabytes" => Some(n * 1024.0 * MIB as f64),
            _ => None,
        });
        match bytes {
            Some(b @ 1.0..=MOST) => Ok(Self(b as u64)),
            Some(_) => Err(format!(
                "the size `{text}` is out of range; use 1 byte to 1024 GiB (a bare number is MiB)"
            )),
            None => Err(format!("`{text}` is not a size; write MiB (256) or \"1GiB\"")),
        }
    }
}

fn number_or_text<'de, D: Deserializer<'de>, T: FromStr<Err = String>>(
    from: D,
) -> Result<T, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged, expecting = "expected a number, or a number and a unit in quotes")]
    enum Written {
        Number(f64),
        Text(String),
    }
    let text = match Written::deserialize(from)? {
        Written::Number(number) => number.to_string(),
        Written::Text(text) => text,
    };
    text.parse().map_err(de::Error::custom)
}

impl<'de> Deserialize<'de> for Seconds {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        number_or_text(from)
    }
}

impl<'de> Deserialize<'de> for Bytes {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        number_or_text(from)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn counts_are_read_as_statements_write_them() {
        for text in ["200000", "200,000", " 200_000 ", "2e5", "2*10^5", "0.2e6"] {
            assert_eq!(text.parse(), Ok(Count(200_000)), "{text}");
        }
        assert_eq!("10^18".parse(), Ok(Count(10u64.pow(18))));
        for text in ["", "0", "-3", "1.5", "1e30", "nan", "many"] {
            assert!(text.parse::<Count>().is_err(), "{text}");
        }
    }

    #[test]
    fn units_as_people_type_them() {
        for text in ["1.5", "1500ms", " 1.5 s ", "1500 MS", "1.5 seconds"] {
            assert_eq!(text.parse(), Ok(Seconds(Duration::from_millis(1500))), "{text}");
        }
        for text in ["1024", "1GiB", "1024 MB", "1048576k"] {
            assert_eq!(text.parse(), Ok(Bytes(1 << 30)), "{text}");
        }
        for text in ["", "0", "-1", "nan", "inf", "1e99", "2 fortnights", "1,5"] {
            assert!(text.parse::<Seconds>().is_err() && text.parse::<Bytes>().is_err(), "{text}");
        }
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(512))]

        #[test]
        fn any_text_is_refused_or_in_range(text in "[-+0-9.eE ]{0,12}(ms|s|GiB|b|é|\\PC{0,3})") {
            if let Ok(Seconds(time)) = text.parse() {
                prop_assert!(time >= Duration::from_millis(1) && time.as_secs() <= 604_800);
            }
            if let Ok(Bytes(size)) = text.parse() {
                prop_assert!((1..=1 << 40).contains(&size));
            }
        }
    }
}

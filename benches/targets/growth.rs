//! `scale`, on programs whose growth is known.

use std::time::Instant;

use serde_json::Value;

use crate::harness::{Bench, JUDGE, median, row};

/// A program's work. `n` and the row `a` are read already, and `h` is printed afterwards. `MIX(x)` stirs `x` into `h`.
struct Kernel {
    growth: &'static str,
    format: &'static str,
    /// For C++ and Java.
    braces: &'static str,
    python: &'static str,
    /// The slowest input of a size, if ten times a size can be run.
    input: Option<fn(u64) -> String>,
}

const ROW: &str = "n: 1..1e6\na[n]: 1..1e9\n";

fn with_row(n: u64, value: impl Fn(u64) -> u64) -> String {
    format!("{n}\n{}\n", (1..=n).map(|at| value(at).to_string()).collect::<Vec<_>>().join(" "))
}

const fn of_number(growth: &'static str, braces: &'static str, python: &'static str) -> Kernel {
    Kernel { growth, format: "n: 1..1e18\n", braces, python, input: Some(|n| format!("{n}\n")) }
}

const KERNELS: [Kernel; 12] = [
    Kernel { input: None, ..of_number("1", "MIX(n % 1000);", "MIX(n % 1000)") },
    of_number(
        "sqrt n",
        "for (long i = 1; i * i <= n; i++) MIX(i);",
        "for i in range(int(n ** 0.5)): MIX(i)",
    ),
    // Slow on primes alone.
    Kernel {
        input: None,
        ..of_number(
            "sqrt n",
            "for (long i = 2; i * i <= n && n % i != 0; i++) MIX(i);",
            "for i in range(2, int(n ** 0.5)):\n  if n % i == 0: break\n  MIX(i)",
        )
    },
    of_number("n", "for (long i = 0; i < n; i++) MIX(i);", "for i in range(n): MIX(i)"),
    of_number(
        "n",
        "for (long i = 1; i <= n; i++) for (long j = i; j <= n; j += i) MIX(j);",
        "for i in range(1, n):\n  for j in range(i, n, i): MIX(j)",
    ),
    of_number(
        "n sqrt n",
        "for (long i = 0; i < n; i++) for (long j = 1; j * j <= i; j++) MIX(j);",
        "for i in range(n):\n  for j in range(int(i ** 0.5)): MIX(j)",
    ),
    of_number(
        "n^3",
        "for (long i = 0; i < n; i++) for (long j = 0; j < n; j++) for (long k = 0; k < n; k++) MIX(k);",
        "for i in range(n):\n  for j in range(n):\n    for k in range(n): MIX(k)",
    ),
    Kernel {
        format: "n: 1..60\n",
        input: None,
        ..of_number(
            "exponential",
            "for (long i = 0; i < 1L << n; i++) MIX(i);",
            "for i in range(1 << n): MIX(i)",
        )
    },
    Kernel {
        growth: "n^2",
        format: ROW,
        braces: "for (int i = 0; i < n; i++) for (int j = 0; j < i; j++) MIX(a[j]);",
        python: "for i in range(n):\n  for j in range(i): MIX(a[j])",
        input: Some(|n| with_row(n, |at| at * 48271 % 999_999_937 + 1)),
    },
    // The last three are slow on rising, falling and equal rows alone.
    Kernel {
        growth: "n^2",
        format: ROW,
        braces: "for (int i = 0; i < n; i++) for (int j = i - 1; j >= 0 && a[j] < a[j + 1]; j--) MIX(j);",
        python: "for i in range(n):\n  j = i - 1\n  while j >= 0 and a[j] < a[j + 1]: MIX(j); j -= 1",
        input: Some(|n| with_row(n, |at| at)),
    },
    Kernel {
        growth: "n^2",
        format: ROW,
        braces: "for (int i = 0; i < n; i++) for (int j = i - 1; j >= 0 && a[j] > a[i]; j--) MIX(j);",
        python: "for i in range(n):\n  j = i - 1\n  while j >= 0 and a[j] > a[i]: MIX(j); j -= 1",
        input: Some(|n| with_row(n, |at| n + 1 - at)),
    },
    Kernel {
        growth: "n^2",
        format: ROW,
        braces: "for (int i = 0; i < n; i++) for (int j = i - 1; j >= 0 && a[j] == a[i]; j--) MIX(j);",
        python: "for i in range(n):\n  j = i - 1\n  while j >= 0 and a[j] == a[i]: MIX(j); j -= 1",
        input: Some(|n| with_row(n, |_| 1)),
    },
];

impl Kernel {
    /// Its file's name and its source, in each language.
    fn programs(&self) -> [(&'static str, String); 3] {
        let length = if self.format == ROW { "n" } else { "0" };
        let mix = regex_lite::Regex::new(r"MIX\(([^)]*)\)").unwrap();
        let [braces, python] = [self.braces, self.python]
            .map(|body| mix.replace_all(body, "h = (h * 31 + $1) % 1000000007"));
        let cpp = format!(
            "#include <cstdio>\nlong n, h, a[1000000];\nint main() {{ scanf(\"%ld\", &n); for (int i = 0; i < {length}; i++) scanf(\"%ld\", a + i); {braces} printf(\"%ld\", h); }}"
        );
        let java = format!(
            "public class Main {{ static java.io.InputStream in = new java.io.BufferedInputStream(System.in);
            static long next() throws Exception {{ long x = 0; for (int c; (c = in.read()) >= '0';) x = x * 10 + c - '0'; return x; }}
            public static void main(String[] args) throws Exception {{ long n = next(), h = 0; long[] a = new long[(int) {length}];
            for (int i = 0; i < a.length; i++) a[i] = next(); {braces} System.out.println(h); }} }}"
        );
        [
            ("p.cpp", cpp),
            ("p.java", java),
            (
                "p.py",
                format!("n, *a = map(int, open(0).read().split())\nh = 0\n{python}\nprint(h)\n"),
            ),
        ]
    }
}

fn json(bench: &Bench, args: &str) -> Value {
    let output = bench.command(&*JUDGE).args(args.split(' ')).arg("--json").output().unwrap();
    serde_json::from_slice(&output.stdout).unwrap()
}

fn figure(value: &Value) -> f64 {
    value.as_f64().unwrap_or(f64::NAN)
}

/// A tenth of the size that reaches the time limit, unless that would take under 15 ms, or half the start-up.
fn small_size(survey: &Value) -> u64 {
    let least = (figure(&survey["startup_ms"]) / 2.0).max(15.0) / figure(&survey["time_limit_ms"]);
    let share = least.powf(1.0 / figure(&survey["exponent"])).max(0.1);
    (figure(&survey["passes_limit_near"]["n"]) * share).min(1e17) as u64
}

/// Whether what the survey predicts for ten times its last measured size is within a factor of 2 of a run there.
fn predicts(bench: &Bench, file: &str, survey: &Value, input: fn(u64) -> String) -> bool {
    let last = survey["points"].as_array().and_then(|points| points.last());
    let Some(size) = last.and_then(|point| point["size"].as_u64()) else { return false };
    bench.write("tenfold/1.in", input(10 * size));
    let run = json(bench, &format!("run -d tenfold -s {file} -t 300"));
    let measured = figure(&run["results"][0]["cases"][0]["cpu_ms"]);
    (0.5..=2.0).contains(&(figure(&survey["tenfold_ms"]) / measured))
}

pub fn scale(_: &Bench) {
    let (mut classes, mut times) = (Vec::new(), Vec::new());
    let (mut from_usual, mut from_small) = (Vec::new(), Vec::new());
    for kernel in &KERNELS {
        for (file, source) in kernel.programs() {
            let bench = Bench::new();
            bench.write("problems/p/input.format", kernel.format);
            bench.write(file, source);
            let start = Instant::now();
            let whole = json(&bench, &format!("scale p -s {file}"));
            times.push(start.elapsed().as_secs_f64());
            let is_right =
                whole["growth"].as_str().unwrap().replace("n log n", "n") == kernel.growth;
            // Ten times a cubic program's last size would run for ten minutes.
            let usual = kernel
                .input
                .filter(|_| kernel.growth != "n^3")
                .map(|input| predicts(&bench, file, &whole, input));
            let small = kernel.input.map(|input| {
                let short = format!("scale p -s {file} --max-size {}", small_size(&whole).max(1));
                predicts(&bench, file, &json(&bench, &short), input)
            });
            if !is_right || [usual, small].contains(&Some(false)) {
                eprintln!(
                    "{file}, {}: {}; close: {usual:?}, {small:?}",
                    kernel.growth, whole["message"]
                );
            }
            classes.push(is_right);
            from_usual.extend(usual);
            from_small.extend(small);
        }
    }
    for (work, results) in [
        ("`scale`: the class of growth is right", classes),
        ("Its prediction at 10 times the size is within a factor of 2", from_usual),
        ("The same, from very short runs", from_small),
    ] {
        let good = results.iter().filter(|is_good| **is_good).count();
        row(work, &format!("{good} of {} programs", results.len()), "", "", "at least 90%");
    }
    crate::harness::bound("Its median time, with the build", median(times), "s", 10.0);
}

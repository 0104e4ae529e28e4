//! The problems that come with judge.

use crate::support::Workspace;

fn shipped() -> Workspace {
    let w = Workspace::empty();
    w.copy(&["judge.toml", "problems", "solutions"], "");
    w
}

#[test]
fn every_main_solution_is_accepted_agrees_with_its_reference_and_refuses_junk() {
    let w = shipped();
    let report = w.judge("run --json -t 30").exits(0).json();
    assert_eq!(report["results"].as_array().unwrap().len(), 11);
    for result in report["results"].as_array().unwrap() {
        let problem = result["problem"].as_str().unwrap();
        assert_eq!(result["verdict"], "AC");
        w.judge(&format!("stress {problem} --seed 1 -n 40 -t 30")).exits(0);
        if !problem.starts_with("example") {
            assert!(result["cases"].as_array().unwrap().len() >= 8);
            w.case(&format!("{problem}/junk/1"), "", "").case(
                &format!("{problem}/junk/2"),
                "2 2\n1 x,é\n",
                "",
            );
            let said = w.judge(&format!("run {problem} --case junk --json"));
            assert_eq!(
                (said.column("verdict").as_str(), said.stdout.matches("malformed input").count()),
                ("RE RE", 2),
                "{problem}"
            );
        }
    }
}

#[test]
fn the_published_samples_have_their_published_answers() {
    let w = shipped();
    assert_eq!(w.read("problems/aoc2021-06/sample.out"), "5934\n26984457539\n");
    w.case(
        "barnjump/official",
        w.read("problems/barnjump/sample.in").replacen("4 4", "4 4 4", 1),
        "5\n",
    )
    .judge("run barnjump --case official")
    .exits(0);
}

#[test]
fn barnjumps_wrong_variants_shrink_to_small_valid_grids() {
    let w = shipped();
    w.judge("stress barnjump -s solutions/barnjump/same_row.rs --seed 1 -t 30")
        .exits(1)
        .says(&["no single further step"]);
    let grid = w.read("problems/barnjump/stress-1.in");
    assert!(
        grid.lines().next().unwrap().split(' ').all(|side| side.parse::<u32>().unwrap() <= 3),
        "{grid}"
    );
    w.judge("check barnjump -s solutions/barnjump.rs --case stress-1").exits(0);
}

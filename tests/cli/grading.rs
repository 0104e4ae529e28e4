//! `grade`.

use crate::support::{SUM, Workspace};

fn class() -> Workspace {
    let w = Workspace::with_sum();
    w.write("class/ada/sum.sh", SUM)
        .write("class/bo/sum.sh", "# judge: expect WA\necho 3")
        .write("class/cy/notes.txt", "")
        .write("class/di/sum.sh", SUM)
        .write("class/di/sum.py", "")
        .write("class/ed/sum.rs", "fn main(")
        .write("class/=SUM(1)<b>/Sum.sh", SUM);
    w
}

#[test]
fn every_person_gets_a_row_that_says_what_they_handed_in() {
    let w = class();
    let said = w.judge("grade class --report s.csv --report s.html").exits(0);
    w.judge("grade class -q").exits(0).says(&["ed, sum:"]).omits("ada");
    let csv = w.read("s.csv");
    for (person, cell) in
        [("ada", "AC"), ("bo", "WA"), ("cy", "missing"), ("di", "ambiguous"), ("ed", "CE")]
    {
        for table in [&said.stdout, &csv] {
            let is_theirs = |line: &&str| line.split([' ', ',']).any(|word| word == person);
            assert!(
                table.lines().find(is_theirs).is_some_and(|row| row.contains(cell)),
                "{person} in:\n{table}"
            );
        }
    }
    assert!(csv.contains("'=SUM(1)<b>"), "{csv}");
    assert!(w.read("s.html").contains("=SUM(1)&lt;b&gt;"));
}

#[test]
fn nobody_can_read_another_solution() {
    let w = class();
    if w.lacks_sandbox() {
        return;
    }
    let root = w.root.display();
    w.write("class/bo/sum.sh", format!(". {root}/class/ada/sum.sh"))
        .write("class/cy/sum.sh", format!(". {root}/solutions/sum.sh"))
        .write("class/ed/sum.rs", "include!(\"../fay/sum.rs\");")
        .write("class/fay/sum.rs", "fn main() {}")
        .write("class/gus/readme", "")
        .link("class/gus/sum.sh", "../ada/sum.sh");
    let results = w.judge("grade class --json").json()["results"].clone();
    let verdict = |person: &str| {
        let mut all = results.as_array().unwrap().iter();
        all.find(|result| result["solution"].as_str().unwrap().contains(person))
            .map(|result| result["verdict"].as_str().unwrap())
    };
    assert_eq!(
        ["/ada/", "/bo/", "/cy/", "/ed/", "/gus/"].map(verdict),
        [Some("AC"), Some("RE"), Some("RE"), Some("CE"), None]
    );
}

#[test]
fn hand_ins_are_taken_as_learning_systems_deliver_them() {
    needs!("python3");
    let w = Workspace::with_sum();
    let right = crate::support::SUM;
    w.write("moodle/Ada Ash_1_assignsubmission_file/work/SUM.sh", right)
        .write("moodle/Ada Ash_1_assignsubmission_file/work/old/sum.sh", "echo 0");
    w.write("moodle/Ada Ash_2_assignsubmission_file_sum.sh", "echo 3")
        .write("moodle/Cyd_3_assignsubmission_file/work.zip", "no zip");
    w.write("canvas/dee_4_91_sum-1.sh", right)
        .write("canvas/dee_4_92_notes.pdf", "")
        .write("packed/sum.sh", right);
    w.write("classroom/sum-fay/src/main.sh", right).write("classroom/sum-fay/.git/sum.sh", "");
    w.shell("python3 -m zipfile -c canvas/eli_LATE_5_93_work.zip packed; cd moodle; python3 -m zipfile -c ../moodle.zip *").exits(0);
    let rows = |place: &str| {
        w.judge(&format!("grade {place} --report marks.csv")).exits(0);
        w.read("marks.csv").lines().skip(1).collect::<Vec<_>>().join("; ")
    };
    for place in ["moodle", "moodle.zip"] {
        assert_eq!(rows(place), "Ada Ash (1),AC,1,2 of 2; Ada Ash (2),WA,0,1 of 2; Cyd,missing,0,");
    }
    assert_eq!(rows("canvas"), "dee,AC,1,2 of 2; eli,AC,1,2 of 2");
    assert_eq!(rows("classroom"), "sum-fay,AC,1,2 of 2");
    w.judge("grade moodle").says(&[
        "WA 1/2",
        "not graded: work/old/sum.sh",
        "not graded: work.zip (",
    ]);
    w.judge("grade canvas").says(&["dee: not graded: notes.pdf"]);
}

/// Each person with their verdict.
fn verdicts(w: &Workspace, place: &str) -> Vec<String> {
    w.judge(&format!("grade {place} --report s.csv")).exits(0);
    let row = |line: &str| {
        let verdict = ["AC", "WA", "RE", "missing"].into_iter().find(|word| line.contains(word));
        format!("{} {}", line.split(',').next().unwrap(), verdict.unwrap_or(line))
    };
    let mut rows: Vec<_> = w.read("s.csv").lines().skip(1).map(row).collect();
    rows.sort();
    rows
}

#[test]
fn a_repository_is_graded_by_its_own_code() {
    let w = Workspace::with_sum();
    w.write("gh/bob/main.sh", SUM).write("gh/bob/tests/sum/1.in", "1 2\n");
    w.write("gh/di/main.sh", SUM).write("gh/di/tools/main.sh", "echo 0");
    w.write("gh/ed/main.sh", SUM).write("gh/ed/venv/lib/sum.sh", "echo 0");
    w.write("gh/lab_01_2_intro-fay/sum.sh", SUM).write("gh/lab_01_2_intro-gus/main.sh", "echo 0");
    assert_eq!(
        verdicts(&w, "gh"),
        ["bob AC", "di AC", "ed AC", "lab_01_2_intro-fay AC", "lab_01_2_intro-gus WA"]
    );
}

#[test]
fn a_helper_counts_under_its_old_name_and_only_while_it_is_handed_in() {
    let w = Workspace::with_sum();
    w.write("c/de_la_cruz_18_508_sum-1.sh", ". $(dirname $0)/helper.sh");
    w.write("c/de_la_cruz_18_509_helper-1.sh", SUM).write("c/kim_15_text.html", "Sorry");
    assert_eq!(verdicts(&w, "c"), ["de_la_cruz AC", "kim missing"]);
    std::fs::remove_file(w.path("c/de_la_cruz_18_509_helper-1.sh")).unwrap();
    assert_eq!(verdicts(&w, "c"), ["de_la_cruz RE", "kim missing"]);
}

#[test]
fn a_zip_with_one_hand_in_is_a_class_of_one() {
    needs!("python3");
    let w = Workspace::with_sum();
    w.write("m/Zoe_101_assignsubmission_file/sum.sh", SUM);
    w.shell("cd m; python3 -m zipfile -c ../m.zip *").exits(0);
    assert_eq!(verdicts(&w, "m.zip"), ["Zoe AC"]);
}

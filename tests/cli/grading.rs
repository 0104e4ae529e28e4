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

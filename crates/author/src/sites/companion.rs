//! A problem as the Competitive Companion extension sends it.

use std::path::PathBuf;

use judge_core::error::{Result, shown};
use judge_core::files::{
    Blob, FileSet, Overwrite, entries, extension_of, is_clutter, stem_of, visible,
};
use judge_toolchain::config::{Language, NamedFiles, Settings, read_toml};
use serde::Deserialize;

use super::address::Address;
use super::loopback::{Answer, Refusal, Request, Server};
use super::placing::{PathPattern, home_of};
use crate::scaffold::Scaffold;

pub type Listener = Server<CompanionProblem>;

#[derive(Debug, Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct CompanionProblem {
    name: String,
    /// The site and the contest, as in `Codeforces - Round 900`.
    group: Option<String>,
    url: Option<String>,
    interactive: Option<bool>,
    /// In milliseconds.
    time_limit: Option<f64>,
    /// In megabytes.
    memory_limit: Option<f64>,
    tests: Vec<Sample>,
    input: Option<Stream>,
    output: Option<Stream>,
    pub batch: Option<Batch>,
}

#[derive(Debug, Deserialize)]
struct Sample {
    input: String,
    output: String,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Stream {
    file_name: Option<String>,
}

/// The problems of one contest come with the same `id`.
#[derive(Debug, Deserialize)]
pub struct Batch {
    pub id: String,
    pub size: usize,
}

pub struct Received {
    /// Its name, or the path of its source if a pattern placed it.
    pub problem: String,
    pub samples: usize,
    pub is_interactive: bool,
    pub written: Vec<PathBuf>,
}

/// A title as a folder's name: its letters and digits in lower case, joined by hyphens.
fn slug(title: &str) -> String {
    let title = title.to_lowercase();
    let words: Vec<_> =
        title.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let short: String = words.join("-").chars().take(48).collect();
    match short.trim_end_matches('-') {
        "" => "problem".into(),
        ignored if is_clutter(ignored) => format!("problem-{ignored}"),
        name => name.into(),
    }
}

impl CompanionProblem {
    pub fn listen(port: u16) -> Result<Listener> {
        let server = Server::bind(port, |request| {
            Ok(Answer { json: String::new(), event: Self::sent_in(request)? })
        });
        server.map_err(|error| error.remedy("stop what uses it, or pass another --port and add that to the extension's custom ports"))
    }

    fn sent_in(request: &Request) -> Result<Self, Refusal> {
        if request.method != "POST" {
            return Err(("405 Method Not Allowed", "it is not a POST".into()));
        }
        // A page cannot send this type without asking first, and asking is refused.
        if request
            .header("content-type")
            .is_none_or(|kind| kind.split(';').next().map(str::trim) != Some("application/json"))
        {
            return Err(("415 Unsupported Media Type", "its type is not application/json".into()));
        }
        serde_json::from_slice(&request.body)
            .map_err(|error| ("400 Bad Request", format!("it is not a problem: {error}")))
    }

    /// The values of a pattern's fields. None of them can lead out of a folder.
    fn fields(&self, letter: Option<&str>, language: &Language) -> [String; 6] {
        let address = self.url.as_deref().and_then(|url| Address::parse(url).ok());
        let group = self.group.as_deref().unwrap_or("contest");
        let (site, contest) = group.split_once(" - ").unwrap_or((group, group));
        let contest = address.as_ref().and_then(Address::contest).unwrap_or(contest);
        let letter = slug(letter.unwrap_or(&self.name));
        [
            slug(site),
            slug(contest),
            letter.clone(),
            letter.to_uppercase(),
            slug(&self.name),
            language.extensions[0].clone(),
        ]
    }

    /// The letter that its title starts with, as in `B1. Two Arrays` or `Ex - Paths`.
    pub fn letter(&self) -> Option<&str> {
        let title = self.name.strip_prefix("Problem ").unwrap_or(&self.name);
        let (letter, _) = title.split_once(['.', '-', ':', ')'])?;
        Some(letter.trim()).filter(|letter| {
            (1..=3).contains(&letter.len())
                && letter.starts_with(|c: char| c.is_ascii_uppercase())
                && !letter.contains(' ')
        })
    }

    /// Writes what is not there yet. A problem that is sent again keeps everything that it has.
    pub fn save(
        &self,
        scaffold: &Scaffold<'_>,
        language: &Language,
        pattern: Option<&PathPattern>,
        letter: Option<&str>,
    ) -> Result<Received> {
        let workspace = scaffold.workspace;
        let title = visible::line(&self.name);
        let url = self.url.as_ref().map(visible::line);
        let wanted = pattern
            .map(|pattern| workspace.root.join(pattern.filled(&self.fields(letter, language))));
        // The name, the folder of the cases and the source, with `mark` to set them apart from another problem's.
        let place = |mark: String| match &wanted {
            Some(path) => {
                let source =
                    path.with_file_name(format!("{}{mark}.{}", stem_of(path), extension_of(path)));
                (stem_of(&source), home_of(&source), source)
            }
            None => {
                let name = slug(&self.name) + &mark;
                let source = scaffold.solution_path(&name, language);
                (name.clone(), workspace.problems().join(&name), source)
            }
        };
        let is_free_or_same = |(_, dir, _): &(String, PathBuf, PathBuf)| {
            let is_same =
                |known: Settings| known.url == url && known.title.as_ref() == Some(&title);
            dir.symlink_metadata().is_err()
                || read_toml(&dir.join("problem.toml")).is_ok_and(is_same)
        };
        let marks = [String::new()].into_iter().chain((2..).map(|number| format!("-{number}")));
        let (problem, dir, source) = marks.map(place).find(is_free_or_same).unwrap_or_default();

        let mut file_set = FileSet::default();
        let mut settings = self.settings(&title, url.as_deref());
        let is_interactive = self.interactive == Some(true);
        if is_interactive {
            let (name, text) = scaffold.jury_program("interactor", &problem, language)?;
            settings += &format!("interactor = \"{name}\"\n");
            file_set.add(dir.join(name), text.as_str());
        }
        file_set.add(dir.join("problem.toml"), settings.as_str());
        for (number, sample) in (1..).zip(&self.tests) {
            let name = format!("sample-{number}");
            if is_interactive {
                // What the jury said is the nearest thing to its secret, and the other side is no answer.
                file_set.add(dir.join(format!("{name}.in")), sample.input.as_str());
                file_set.add(
                    dir.join(format!("{name}.interaction")),
                    format!("{}\n{}", sample.input, sample.output).as_str(),
                );
            } else {
                let [input, output] =
                    [&sample.input, &sample.output].map(|text| Blob::from(text.as_str()));
                file_set.add_case(&dir, &name, &input, Some(&output));
            }
        }
        let is_solution = |file: &PathBuf| stem_of(file) == problem && file.is_file();
        if pattern.is_some() || !entries(&workspace.solutions()).iter().any(is_solution) {
            let about = toml::from_str(&settings).unwrap_or_default();
            file_set
                .add(source.clone(), scaffold.solution(&problem, language, None, &about)?.as_str());
        }
        Ok(Received {
            problem: if pattern.is_some() { shown(&source) } else { problem },
            samples: self.tests.len(),
            is_interactive,
            written: file_set.only_new().write(Overwrite::Never)?,
        })
    }

    fn settings(&self, title: &str, url: Option<&str>) -> String {
        let quoted = |text: &str| toml::Value::from(text).to_string();
        let mut lines = vec![format!("title = {}", quoted(title))];
        lines.extend(url.map(|url| format!("url = {}", quoted(url))));
        let time = self.time_limit.filter(|ms| (1.0..=3.6e6).contains(ms));
        lines.extend(time.map(|ms| format!("time_limit = {}", ms / 1000.0)));
        let memory = self.memory_limit.filter(|mib| (1.0..=1e6).contains(mib));
        lines.extend(memory.map(|mib| format!("memory_limit = {mib}")));
        let file = |(key, stream): (&str, &Option<Stream>)| {
            let name = stream
                .as_ref()?
                .file_name
                .as_ref()
                .filter(|name| NamedFiles::is_plain_name(name))?;
            Some(format!("{key} = {}", quoted(&visible::clip(&visible::line(name), 60))))
        };
        let files: Vec<_> = [("input", &self.input), ("output", &self.output)]
            .into_iter()
            .filter_map(file)
            .collect();
        if !files.is_empty() {
            lines.push(format!("io = {{ {} }}", files.join(", ")));
        }
        lines.join("\n") + "\n"
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(judge_core::testing::seeded(256))]

        #[test]
        fn any_task_gives_a_safe_name_and_readable_settings(title in "(\\.\\./|readme|\"|\\\\|\n|\\PC){0,70}", limit: f64) {
            prop_assert!(judge_packages::check_name(judge_packages::Named::Problem, &slug(&title)).is_ok());
            let task = CompanionProblem { time_limit: Some(limit), memory_limit: Some(limit), input: Some(Stream { file_name: Some(title.clone()) }), ..CompanionProblem::default() };
            let settings: Settings = toml::from_str(&task.settings(&title, Some(&title))).unwrap();
            prop_assert_eq!(settings.title, Some(title));
        }
    }
}

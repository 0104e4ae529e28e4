//! A folder with `build` and `run` scripts, in which `wrapper.py` runs programs that speak another protocol.
//!
//! DOMjudge and BAPCtools keep no subfolders there, so `build` makes any that a program needs.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use judge_core::files::name_of;
use judge_core::model::Attempt;
use judge_core::model::words::shell_word;
use judge_packages::Tool;
use serde_json::{Value, json};

use super::draft::Draft;
use super::programs::{Commands, Sources};

const OWN_FILES: [&str; 5] = ["build", "run", "wrapper.py", "compare.py", "programs.json"];
const RUN_SCRIPT: &str = "#!/bin/sh\nexec python3 \"$(dirname \"$0\")/wrapper.py\" \"$@\"\n";

pub struct Wrapper<'a> {
    folder: &'a Path,
    builds: Vec<String>,
    /// The file that each name in the folder stands for.
    stored: HashMap<String, PathBuf>,
}

impl<'a> Wrapper<'a> {
    pub fn new(folder: &'a Path) -> Self {
        Self { folder, builds: Vec::new(), stored: HashMap::new() }
    }

    /// Puts `file` in the folder under a name like `wanted`, and returns that name.
    fn store(&mut self, draft: &mut Draft<'_>, file: &Path, wanted: &str) -> String {
        let plain = wanted.replace(
            |letter: char| !letter.is_ascii_alphanumeric() && !"._-".contains(letter),
            "_",
        );
        let names = [plain.clone()].into_iter().chain((2..).map(|copy| format!("{copy}-{plain}")));
        let is_free = |name: &String| {
            !OWN_FILES.contains(&name.as_str())
                && !name.starts_with(['.', '-'])
                && self.stored.get(name).is_none_or(|other| other == file)
        };
        let name = names.into_iter().find(is_free).unwrap_or_default();
        if self.stored.insert(name.clone(), file.into()).is_none() {
            draft.copy(file, &self.folder.join(&name));
        }
        name
    }

    /// Copies `tool` into the folder, with the files that it was `seen` to read, and describes it for `wrapper.py`.
    pub fn add(
        &mut self,
        draft: &mut Draft<'_>,
        tool: &Tool,
        role: &str,
        seen: &BTreeSet<PathBuf>,
    ) -> Attempt<Value> {
        let source = &tool.call.source;
        if let Some(code) = source
            .code()
            .filter(|code| code.overlay.as_ref().is_none_or(|overlay| overlay.graders.is_empty()))
        {
            let sources = Sources::of(draft, source, code, seen)?;
            let stored: Vec<_> = sources
                .files
                .iter()
                .map(|file| {
                    (self.store(draft, file, &name_of(&sources.place(file))), sources.place(file))
                })
                .collect();
            let is_in_place = stored.iter().all(|(name, place)| Path::new(name) == place);
            let subfolder = if is_in_place { String::new() } else { format!("{role}.tree") };
            for (name, place) in stored.iter().filter(|_| !is_in_place) {
                let to = Path::new(&subfolder).join(place);
                let [folder, to] = [to.parent().unwrap_or(&to), &to]
                    .map(|path| shell_word(&path.to_string_lossy()));
                self.builds.push(format!("mkdir -p {folder} && cp {name} {to}"));
            }
            if let Some(Commands { build, run }) =
                Commands::of(code, &sources, &subfolder, role, &draft.session.workspace.root)
            {
                self.builds.extend(build);
                return Ok(
                    json!({ "command": run, "arguments": tool.call.with("group", "").args, "protocol": tool.protocol }),
                );
            }
        }
        draft.refuse(format!("the {role} {}, which only judge knows how to build", source.label()));
        Ok(Value::Null)
    }

    pub fn finish(self, draft: &mut Draft<'_>, programs: Value) {
        let build =
            format!("#!/bin/sh\nset -e\ncd \"$(dirname \"$0\")\"\n{}\n", self.builds.join("\n"));
        draft.files.add_script(self.folder.join("build"), &build);
        draft.files.add_script(self.folder.join("run"), RUN_SCRIPT);
        draft.files.add(self.folder.join("wrapper.py"), include_str!("wrapper.py"));
        draft.files.add(self.folder.join("programs.json"), format!("{programs:#}\n").as_str());
    }
}

//! The keys of a task's JSON files that judge reads.

use std::collections::BTreeMap;
use std::path::Path;

use judge_core::error::{Error, Result};
use judge_core::files::read_text;
use judge_core::model::{Bytes, Seconds};
use serde::Deserialize;
use serde::de::DeserializeOwned;

#[derive(Deserialize)]
pub struct ProblemJson {
    pub name: String,
    pub title: Option<String>,
    pub time_limit: Seconds,
    pub memory_limit: Bytes,
    #[serde(rename = "type")]
    pub kind: String,
    pub has_grader: Option<bool>,
    pub grader_name: Option<String>,
    pub has_checker: Option<bool>,
    pub num_processes: Option<usize>,
}

#[derive(Deserialize)]
pub struct SubtasksJson {
    pub subtasks: BTreeMap<String, SubtaskJson>,
    #[serde(default)]
    pub global_validators: Vec<String>,
    #[serde(default)]
    pub subtask_sensitive_validators: Vec<String>,
}

#[derive(Deserialize)]
pub struct SubtaskJson {
    pub index: usize,
    pub score: judge_toolchain::config::NonNegative,
    #[serde(default)]
    pub validators: Vec<String>,
}

#[derive(Deserialize)]
pub struct SolutionJson {
    pub verdict: Option<String>,
    #[serde(default)]
    pub except: BTreeMap<String, String>,
}

pub fn read<T: DeserializeOwned>(path: &Path) -> Result<T> {
    serde_json::from_str(&read_text(path)?)
        .map_err(|why| Error::in_file(path, why).remedy("correct the JSON"))
}

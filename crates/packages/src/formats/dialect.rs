//! Has a package's program built and run as its own jury does. A language whose commands the user
//! has written stays as it is.

use std::path::Path;
use std::sync::Arc;

use judge_core::files::extension_of;
use judge_core::model::MIB;
use judge_toolchain::build::{Code, Kind, Source, which};
use judge_toolchain::config::{Language, Languages};

/// What a JVM may use beside a heap that is as large as the memory limit.
const JVM_ALLOWANCE: u64 = 128 * MIB;

fn with_language(source: Source, change: impl FnOnce(&mut Language)) -> Source {
    source.with_code(|code| change(Arc::make_mut(&mut code.language)))
}

pub fn with_standard(source: Source, standard: &str) -> Source {
    with_language(source, |language| language.set_standard(standard))
}

/// `fallback` is tried if the source does not build in `standard`.
pub fn with_standards(source: Source, standard: &str, fallback: &str) -> Source {
    with_language(with_standard(source, standard), |language| {
        language.fallback_standard = Some(fallback.into())
    })
}

pub fn with_cpp_standard(source: Source, standard: &str) -> Source {
    if source.language_name() == "cpp" { with_standard(source, standard) } else { source }
}

/// Pascal is built in the compiler's own mode, and not in Delphi's.
pub fn with_plain_pascal(source: Source) -> Source {
    with_language(source, |language| {
        if language.gives_way {
            for command in [&mut language.build, &mut language.debug_build] {
                command.retain(|word| word != "-Sd" && word != "-Sh");
            }
        }
    })
}

/// The memory limit is the size of the heap, in a language that has one.
pub fn with_full_heap(source: Source) -> Source {
    with_language(source, |language| {
        if language.run.iter().any(|word| word.contains("{heap_mib}")) {
            language.memory_allowance = JVM_ALLOWANCE;
        }
    })
}

/// A `.sh` file, unless the user has declared a language for those.
pub fn shell_script(path: &Path, shell: &str, languages: &Languages) -> Option<Source> {
    let is_script = extension_of(path) == "sh" && languages.of(path).is_none() && path.is_file();
    is_script.then(|| {
        Source::new(
            path,
            Kind::Code(Code::new(Language::script("shell", shell).into(), path.into())),
        )
    })
}

/// Python runs under PyPy, where that is installed.
pub fn with_pypy(source: Source) -> Source {
    let folder = source.path.clone();
    with_language(source, |language| {
        if language.run == ["python3", "{source}"] && which("pypy3", &folder).is_some() {
            language.run[0] = "pypy3".into();
        }
    })
}

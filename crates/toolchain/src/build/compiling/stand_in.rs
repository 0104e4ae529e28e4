//! A `bits/stdc++.h` for Clang, whose own library has none.

use std::ffi::OsString;
use std::fs;
use std::path::Path;

use judge_core::error::{OnFile, Result};

use super::plan::BuildPlan;

const NAME: &str = "bits/stdc++.h";

/// Each is included if the library has it.
const HEADERS: &str = "algorithm any array atomic bit bitset cassert cctype cerrno cfenv cfloat charconv chrono \
    cinttypes climits clocale cmath compare complex concepts condition_variable csetjmp csignal cstdarg cstddef cstdint \
    cstdio cstdlib cstring ctime cwchar cwctype deque exception format forward_list fstream functional future \
    initializer_list iomanip ios iosfwd iostream istream iterator limits list locale map memory mutex new numbers numeric \
    optional ostream queue random ranges ratio regex set span sstream stack stdexcept streambuf string string_view \
    system_error thread tuple type_traits typeindex typeinfo unordered_map unordered_set utility valarray variant vector";

/// Writes the header below `folder` if the plan's compiler is Clang, and returns the flags that have
/// it found where there is no other.
pub fn header_flags(plan: &BuildPlan<'_>, folder: &Path) -> Result<Vec<OsString>> {
    let is_clang = plan
        .build
        .toolchain
        .as_ref()
        .is_some_and(|toolchain| toolchain.version.contains("clang version"));
    if !is_clang || plan.code.language.precompile.as_deref() != Some(NAME) {
        return Ok(Vec::new());
    }
    let include = |name| format!("#if __has_include(<{name}>)\n#include <{name}>\n#endif\n");
    let text: String = HEADERS.split_ascii_whitespace().map(include).collect();
    let root = folder.join("stand-in");
    let file = root.join(NAME);
    fs::create_dir_all(file.parent().unwrap_or(&root)).writing(&root)?;
    fs::write(&file, text).writing(&file)?;
    Ok(vec!["-idirafter".into(), root.into()])
}

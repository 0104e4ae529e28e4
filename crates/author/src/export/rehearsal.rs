//! Runs a solution as a package would: on the standard streams, and with one time limit for all languages.

use judge_core::model::{Attempt, Fault, Verdict, Verdicts};
use judge_engine::evaluate::{Contestant, decide};
use judge_packages::Solution;
use judge_toolchain::build::Source;

use super::draft::Draft;

/// Refuses the export if that changes the solution's verdict.
pub fn hold(draft: &mut Draft<'_>, solution: &Solution, source: &Source) -> Attempt<()> {
    let Draft { session, prepared, rules, .. } = *draft;
    let has_files = rules
        .named_files()
        .is_some_and(|io| !io.required && (io.input.is_some() || io.output.is_some()));
    let has_factor = rules.limits.time_factor(source) != 1.0;
    if !has_files && !has_factor {
        return Ok(());
    }
    let (name, language) = (&solution.name, source.language_name());
    let worker = &mut *session.pool.first();
    let program = match session.builder.build_shared(source, worker, session.cancel) {
        Ok(program) => program,
        Err(failure) => {
            return Err(
                Fault::SolutionDoesNotBuild(name.clone(), failure.into_compile_error()?).into()
            );
        }
    };
    let jury = prepared.jury.as_ref().map_err(Clone::clone)?;
    let limits = rules.limits.for_solution(prepared.time_limit, Some(source));
    let mut verdict = |rules, index| {
        let contestant = Contestant::new(rules, jury, program.clone(), limits);
        Attempt::Ok(
            decide(&contestant.execute(&prepared.open_ready(index)?, worker, session.cancel)?)
                .verdict,
        )
    };

    let on_streams = rules.clone().without_named_files();
    if has_files && verdict(&on_streams, 0)? != verdict(rules, 0)? {
        draft.refuse(format!("named files, which {name} uses in place of the standard streams"));
    } else if has_factor {
        let mut first_slow = None;
        for (index, case) in prepared.cases.iter().enumerate() {
            if verdict(rules, index)? == Verdict::Tle {
                first_slow = Some(case.name());
                break;
            }
        }
        let must_be_slow = solution.expectation.verdicts() == Verdicts::of(&[Verdict::Tle]);
        if first_slow.map_or(must_be_slow, |case| !solution.expectation.permits(case, Verdict::Tle))
        {
            draft.refuse(format!(
                "a time limit of its own for {language} (`time_factor`), which {name} needs"
            ));
        } else {
            draft.notes.push(format!("the package has no `time_factor` for {language}; {name} gets its verdict without it"));
        }
    }
    Ok(())
}

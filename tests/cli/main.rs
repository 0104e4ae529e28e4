//! Tests of the real binary, with real compilers.

#[macro_use]
mod support;

mod authoring;
mod bare_files;
mod building;
mod bundling;
mod cases;
mod check;
mod communication;
mod contestant;
mod crashes;
mod executing;
mod explaining;
mod exporting;
mod faults;
mod formats;
mod generators_yaml;
mod grading;
mod guesses;
mod hardening;
mod interface;
mod isolation;
mod jury;
mod languages;
mod layers;
mod layout;
mod limits;
mod listening;
mod long_interactions;
mod manual;
mod olympiads;
mod ownership;
mod package_rules;
mod packages;
mod preparing;
mod privacy;
mod programs;
mod reports;
mod reuse;
mod scaling;
mod shipped;
mod stressing;
mod trust;
mod warm_equals_cold;
mod warm_starts;

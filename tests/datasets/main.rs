//! Tables, `gen`, `stats`, `show` and the output formats, as a user meets them.

mod audit;
mod audit_checks;
mod audit_files;
mod audit_random;
mod audit_rules;
#[path = "../common/mod.rs"]
mod common;
mod games;
mod gen_options;
mod gen_play;
mod gen_spread;
mod gen_streams;
mod output_formats;
mod reading;
mod show;
mod stats;

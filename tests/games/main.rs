//! Reading and judging the two puzzles, through the library and through the real binary.

#[path = "../common/mod.rs"]
mod common;
mod compression;
mod corruption;
mod detection;
mod encodings;
mod fast_paths;
#[cfg(target_os = "linux")]
mod inherited;
#[cfg(unix)]
mod io_faults;
mod keep_going;
mod kernels;
mod library;
mod limits;
#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod memory;
mod messages;
mod output_file;
mod progress;
mod replay;
mod rules;
mod samples;
mod several_files;
#[cfg(unix)]
mod signals;
mod spellings;
mod support;
#[cfg(unix)]
mod terminal;

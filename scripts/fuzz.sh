#!/usr/bin/env bash
# Runs one fuzz target: scripts/fuzz.sh parsers|fast_paths|moves [SECONDS]. Needs nightly Rust and cargo-fuzz.
set -euo pipefail
cd "$(dirname "$0")/.."

target=${1:?name a target: parsers, fast_paths or moves}
package=tests/fuzz/.package
mkdir -p "$package/corpus/$target"
dictionary=()
[[ ! -e tests/fuzz/$target.dict ]] || dictionary=("-dict=tests/fuzz/$target.dict")
# Tracing comparisons takes a third of the time, so the samples show the fuzzer what games look like instead.
# The entropic schedule would cost more than the runs themselves, and counters would reward slow inputs.
exec cargo +nightly fuzz run --fuzz-dir "$package" --sanitizer none --no-trace-compares --codegen-units 4 \
  "$target" "$package/corpus/$target" samples -- \
  -max_total_time="${2:-600}" -max_len=80 -entropic=0 -use_counters=0 "${dictionary[@]}"

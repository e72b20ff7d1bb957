#!/usr/bin/env bash
# Checks the platforms that CI does not run on, from an x86-64 Debian machine:
#
#   dispatch  the kernel that older x86-64 CPUs get, and each command's results there, under qemu
#   neon      the same on 64-bit Arm, and the tests that hold its kernel to the plain rules
#   windows   the same for the Windows build, and its end-to-end tests, under Wine
#   lint      clippy for Windows, and for macOS, which is compiled but not run
#
# Usage: scripts/platforms.sh [dispatch] [neon] [windows] [lint]    (default: all, in half an hour)
# Needs Debian's qemu-user, gcc-aarch64-linux-gnu, libc6-dev-arm64-cross, wine, wine64 and
# gcc-mingw-w64-x86-64, and micromamba for the other targets' Rust.
set -euo pipefail
cd "$(dirname "$0")/.."

work=$PWD/target/platforms
mkdir -p "$work"

# This is also the crate's rust-version, so the oldest supported compiler is tried too.
rust=1.94.0

# cross ARGS...: cargo, from a toolchain that has the other targets.
cross() {
  if [[ ! -x $work/rust/bin/cargo ]]; then
    micromamba create --yes --quiet --prefix "$work/rust" --channel conda-forge --no-deps "rust=$rust" "rust-src=$rust" \
      "rust-std-"{x86_64-unknown-linux-gnu,aarch64-unknown-linux-gnu,aarch64-apple-darwin,x86_64-pc-windows-msvc}"=$rust"
  fi
  PATH=$work/rust/bin:$PATH CARGO_TARGET_DIR=$work/target CARGO_INCREMENTAL=0 CARGO_PROFILE_DEV_DEBUG=false cargo "$@"
}

native=$PWD/target/release/xojudge

# every_command XOJUDGE...: what each command prints, and its status, on input that takes its fast paths.
every_command() (
  xojudge=("$@")
  # Each run's output is kept under a name, for later runs to read.
  run() {
    local status=0
    "${xojudge[@]}" "${@:2}" >"$1" 2>/dev/null || status=$?
    ((status < 2)) || { echo "xojudge ${*:2} ended with status $status" >&2 && exit 1; }
    echo "${*:2}: $status $(cksum <"$1")"
  }
  mkdir -p "$work/files" && cd "$work/files"
  for puzzle in complete scaleable "scaleable --size 3" "scaleable --size 13-30"; do
    read -ra options <<<"$puzzle"
    run games gen "${options[@]}" --games 20k
    run answers judge games
    run out check --json games answers
  done
  for rules in "--size 3" "--size 15 --win-length 5" "--size 19 --win-length 5 --no-overlines"; do
    read -ra options <<<"$rules"
    run games gen play "${options[@]}" --games 2k
    run out gen play "${options[@]}" --edge-cases
    run out stats --json --moves moves "${options[@]}" games
    run out audit --json --moves moves --label result "${options[@]}" games
    run out show 1000 --raw --moves moves "${options[@]}" games
    for format in csv jsonl; do
      run positions positions --moves moves --output-format "$format" "${options[@]}" games
      run out judge --output-format append --analyse --tactics "${options[@]}" positions
      run out audit --move move --tactics --passed - "${options[@]}" positions
    done
  done
)

same_results() {
  every_command "$native" >"$work/expected"
  every_command "$@" >"$work/found"
  diff "$work/expected" "$work/found"
}

dispatch() {
  local pair cpu
  for pair in qemu64:scalar Nehalem:scalar Haswell:avx2; do
    cpu=(qemu-x86_64 -cpu "${pair%:*}" "$native")
    same_results "${cpu[@]}"
    "${cpu[@]}" --version 2>/dev/null | grep "kernel: ${pair#*:}"
    if "${cpu[@]}" --kernel avx512 samples/scaleable/sample.in >/dev/null 2>"$work/error"; then
      echo "${pair%:*} ran a kernel that it lacks" >&2
      exit 1
    fi
    grep "cannot run --kernel avx512" "$work/error"
  done
}

neon() {
  local qemu="qemu-aarch64 -L /usr/aarch64-linux-gnu" launcher=$work/xojudge-on-arm
  export CC_aarch64_unknown_linux_gnu=aarch64-linux-gnu-gcc
  export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc
  export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUNNER=$qemu
  # With GLib's own allocator, qemu can hang in a test that starts a program.
  export G_SLICE=always-malloc
  # Linux cannot start an Arm program by itself.
  printf '#!/bin/bash\nexec %s %q "$@"\n' "$qemu" "$work/target/aarch64-unknown-linux-gnu/debug/xojudge" >"$launcher"
  chmod +x "$launcher"
  arm_test() { XOJUDGE_TEST_LAUNCHER=$launcher cross test --locked --target aarch64-unknown-linux-gnu "$@"; }
  arm_test --lib --test games --test datasets --no-run
  arm_test --lib
  arm_test --test games -- kernels:: rules:: spellings:: corruption:: replay:: fast_paths:: library::
  arm_test --test datasets -- habits::kernels habits::regular irregular:: audit_random:: games:: gen_streams::
  "$launcher" --version | grep "kernel: neon"
  same_results "$launcher"
}

# The target is Windows 7's, since that of Windows 10 needs a library that Debian's Wine lacks.
windows() {
  export CC_x86_64_win7_windows_gnu=x86_64-w64-mingw32-gcc AR_x86_64_win7_windows_gnu=x86_64-w64-mingw32-ar
  export CARGO_TARGET_X86_64_WIN7_WINDOWS_GNU_LINKER=x86_64-w64-mingw32-gcc
  export CARGO_TARGET_X86_64_WIN7_WINDOWS_GNU_RUNNER=wine RUSTC_BOOTSTRAP=1
  export WINEPREFIX=$work/wine WINEDLLOVERRIDES='mscoree=;mshtml=' WINEDEBUG=-all
  local target=(-Zbuild-std --target x86_64-win7-windows-gnu)
  # The tests' solver is one file with no package, so it gets one here.
  mkdir -p "$work/solver"
  printf '[package]\nname = "solver"\nedition = "2024"\n[[bin]]\nname = "solver"\npath = "%s"\n' \
    "$PWD/tests/checking/solver.rs" >"$work/solver/Cargo.toml"
  cross build "${target[@]}" --manifest-path "$work/solver/Cargo.toml"
  export XOJUDGE_TEST_SOLVER=$work/target/x86_64-win7-windows-gnu/debug/solver.exe
  # Wine's services would otherwise inherit a test's pipes, and keep them open.
  mkdir -p "$WINEPREFIX" && { wineserver -p600 && wineboot --init; } >/dev/null 2>&1
  cross test --locked "${target[@]}" --test games -- samples:: output_file:: several_files:: compression:: encodings:: library::
  cross test --locked "${target[@]}" --test checking -- windows:: validating:: no_rows play::right play::a_failure
  cross test --locked "${target[@]}" --test datasets -- shapes:: audit::labels audit_files:: games:: gen_play::
  same_results wine "$work/target/x86_64-win7-windows-gnu/debug/xojudge.exe"
  wineserver -k
}

# zstd is C, which would need each system's own compiler.
lint() {
  local target
  for target in aarch64-apple-darwin x86_64-pc-windows-msvc; do
    cross clippy --locked --target "$target" --no-default-features --lib --bins -- -D warnings
  done
}

(($#)) || set -- dispatch neon windows lint
for part in "$@"; do
  case $part in
    dispatch | neon | windows)
      cargo build --locked --release
      # In a subshell, so that one part's settings do not reach the next build.
      ("$part")
      ;;
    lint) lint ;;
    *) echo "unknown part: $part" >&2 && exit 2 ;;
  esac
  echo "$part: passed"
done

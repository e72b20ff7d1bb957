#!/usr/bin/env bash
# Checks the platforms that CI does not run on, from an x86-64 Debian machine:
#
#   dispatch  the kernel that older x86-64 CPUs get, and their results, under qemu
#   neon      the kernel tests on 64-bit Arm, under qemu
#   windows   the end-to-end tests of the Windows build, under Wine
#   lint      clippy for Windows, and for macOS, which is compiled but not run
#
# Usage: scripts/platforms.sh [dispatch] [neon] [windows] [lint]    (default: all)
# Needs Debian's qemu-user, gcc-aarch64-linux-gnu, wine, wine64 and gcc-mingw-w64-x86-64, and
# micromamba for the other targets' Rust.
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
  PATH=$work/rust/bin:$PATH CARGO_TARGET_DIR=$work/target cargo "$@"
}

dispatch() {
  cargo build --locked --release
  local xojudge=target/release/xojudge pair cpu puzzle
  for pair in qemu64:scalar Nehalem:scalar Haswell:avx2; do
    cpu=(qemu-x86_64 -cpu "${pair%:*}" "$xojudge")
    "${cpu[@]}" --version 2>/dev/null | grep "kernel: ${pair#*:}"
    for puzzle in complete scaleable "scaleable --size 3" "scaleable --size 13-30"; do
      # shellcheck disable=SC2086 # The puzzle and its options are separate words.
      "$xojudge" gen $puzzle --games 20k -o "$work/games"
      cmp <("${cpu[@]}" "$work/games" 2>/dev/null) <("$xojudge" "$work/games")
    done
    if "${cpu[@]}" --kernel avx512 "$work/games" >/dev/null 2>"$work/error"; then
      echo "${pair%:*} ran a kernel that it lacks" >&2
      exit 1
    fi
    grep "cannot run --kernel avx512" "$work/error"
  done
}

# Only tests that call the library run here: the kernel cannot start an Arm binary by itself.
neon() {
  export CC_aarch64_unknown_linux_gnu=aarch64-linux-gnu-gcc
  export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc
  export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUNNER="qemu-aarch64 -L /usr/aarch64-linux-gnu"
  local target=(--locked --target aarch64-unknown-linux-gnu)
  cross run "${target[@]}" -- --version | grep "kernel: neon"
  cross test "${target[@]}" --lib
  cross test "${target[@]}" --test games -- kernels:: rules:: spellings:: corruption::
  cross test "${target[@]}" --test datasets -- habits::kernels habits::regular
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
  cross test --locked "${target[@]}" --test games -- samples:: output_file:: several_files:: compression:: encodings::
  cross test --locked "${target[@]}" --test checking -- windows:: validating:: no_rows
  cross test --locked "${target[@]}" --test datasets -- shapes:: audit::labels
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
    dispatch | neon | windows | lint) "$part" ;;
    *) echo "unknown part: $part" >&2 && exit 2 ;;
  esac
  echo "$part: passed"
done

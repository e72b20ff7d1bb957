#!/bin/sh
# Tries the roles of `xojudge as` under two real hosts: problemtools and online-judge-tools.
#
# Usage: scripts/contest_hosts.sh [XOJUDGE]
#
# With no XOJUDGE, it builds one. It needs Python 3.11 or later, and installs the hosts with pip
# into target/contest-hosts.
set -eu

root=$(cd "$(dirname "$0")/.." && pwd)
work=$root/target/contest-hosts
venv=$work/venv
solvers=$root/samples/solvers
package=$work/run/scaleable

install_hosts() {
    [ -d "$venv" ] || python3 -m venv "$venv"
    # Pinned, since `oj` below depends on this release's insides. It imports distutils, which
    # only setuptools still has.
    "$venv/bin/pip" install --quiet --disable-pip-version-check \
        problemtools==1.20260907 online-judge-tools==11.5.1 setuptools
}

# write_validator FOLDER ARGUMENTS: problemtools runs a folder's `build`, and then its `run`.
write_validator() {
    mkdir -p "$1"
    printf '#!/bin/sh\n' >"$1/build"
    printf '#!/bin/sh\nexec xojudge as %s "$@"\n' "$2" >"$1/run"
    chmod +x "$1/build" "$1/run"
}

# write_package FORMAT: `legacy`, or the current one, which renames two folders and has no `validation`.
write_package() {
    rm -rf "$package"
    statement=statement validator=output_validator key="problem_format_version: $1"
    [ "$1" != legacy ] || statement=problem_statement validator=output_validators/xojudge key='validation: custom'
    mkdir -p "$package/submissions/accepted" "$package/submissions/wrong_answer" "$package/$statement"
    printf '%s\n' '\problemname{Scaleable TicTacToe}' 'Mark the winning path, and name the winner.' \
        >"$package/$statement/problem.en.tex"
    cat >"$package/problem.yaml" <<END
name: Scaleable TicTacToe
uuid: 6f0d3a52-8c1e-4b7a-9d55-2e7c41b0a9f3
license: cc0
rights_owner: The xojudge project
$key
END
    write_validator "$package/input_validators/xojudge" "--input-format scaleable kattis-input-validator"
    write_validator "$package/$validator" kattis-output-validator
    cp "$solvers/right.py" "$package/submissions/accepted"
    cp "$solvers/buggy.py" "$package/submissions/wrong_answer"

    xojudge gen scaleable --games 1 --size 3 --dir "$package/data/sample"
    xojudge gen scaleable --games 10 --seed 1 --dir "$package/data/secret"
    # The game that buggy.py gets wrong, which random games could miss.
    printf '4 3\n  X \n X  \nX   \n    \n' >"$package/data/secret/edge.in"
    xojudge judge "$package/data/secret/edge.in" -o "$package/data/secret/edge.ans"
}

try_problemtools() {
    # Its Python is PyPy by default, which few machines have.
    mkdir -p "$work/run/config/problemtools"
    cat >"$work/run/config/problemtools/languages.yaml" <<END
python3:
    compile: '"$venv/bin/python3" -m py_compile {files}'
    run: '"$venv/bin/python3" "{mainfile}"'
END
    # Every part but the statement, which needs LaTeX and has nothing to do with xojudge.
    XDG_CONFIG_HOME=$work/run/config "$venv/bin/verifyproblem" "$package" --werror \
        --parts config data graders submissions validators >"$work/run/verify.log" 2>&1 && return
    # Its notice that the newer format is a draft counts as an error. No other is allowed.
    if ! grep -q 'ERROR Support for version' "$work/run/verify.log" ||
        ! grep -q 'tested: 1 error, 0 warnings' "$work/run/verify.log"; then
        cat "$work/run/verify.log"
        exit 1
    fi
}

# `oj` asks the network for a newer release each time it starts, and has no option against that.
oj() {
    "$venv/bin/python3" -c '
from onlinejudge_command import main, update_checking
update_checking.run = lambda: True
main.main()' "$@"
}

# oj_says SOLVER SUMMARY
oj_says() {
    # It would refuse the .ans files, and the checker needs none.
    oj test --directory "$package/data/secret" --command "'$venv/bin/python3' '$solvers/$1'" \
        --judge-command 'xojudge as testlib-checker' "$package"/data/secret/*.in \
        >"$work/run/oj.log" 2>&1 || true
    printf 'oj on %s: ' "$1"
    grep -F "$2" "$work/run/oj.log" || { cat "$work/run/oj.log"; exit 1; }
}

if [ $# -eq 0 ]; then
    cargo build --manifest-path "$root/Cargo.toml" --target-dir "$root/target"
    set -- "$root/target/debug/xojudge"
fi
rm -rf "${work:?}/run"
mkdir -p "$work/run/bin"
cp "$1" "$work/run/bin/xojudge"
PATH=$work/run/bin:$PATH

install_hosts
for format in legacy 2023-07-draft; do
    write_package "$format"
    try_problemtools
done
oj_says right.py 'test success: 11 cases'
oj_says buggy.py 'test failed: 10 AC / 11 cases'
echo 'Both hosts work with xojudge.'

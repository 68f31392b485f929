#!/bin/sh
# Checks that a build opens and replays the frozen studies of every format version. Their keys
# exist only for this.
#   verify.sh COMMAND...   such as a path to pap, or an emulator and its arguments
# With NO_SCRIPTS=1, it leaves out the one study that runs a script.
set -eu
here=$(dirname "$(realpath "$0")")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
unset PAP_REGISTRY PAP_KEY
command=$(printf "'%s' " "$@")
pap() { eval "$command" '"$@"' >out.txt </dev/null || { cat out.txt >&2; exit 1; }; }

# Hosts print the same double in different ways.
numbers() { grep -o '"estimate":[^,]*,"se":[^,]*' "$1" | awk -F'[:,]' '{ printf "%.17g %.17g\n", $2, $4 }'; }
same_bits() { numbers bits.txt >wanted.txt && numbers out.txt | diff wanted.txt - >&2; }

for version in "$here"/format*; do
    cp -R "$version" "$scratch"
    cd "$scratch/${version##*/}"
    export PAP_HOME="$PWD/home"
    pap verify estimators.json --data trial.csv --claims estimators.csv --trust registry.key
    # This study was withdrawn, so it replays and is unproven.
    (pap verify waves.json --data trial.csv --trust registry.key --json) 2>/dev/null || :
    grep -q '^{"verdict":"unproven",.*"id":"replay","status":"pass"' out.txt
    pap verify analysts.json --data trial.csv --trust registry.key --json
    grep -q '"evidence":"custodian","evidence_notes"' out.txt
    if [ -z "${NO_SCRIPTS:-}" ]; then
        pap verify learners.json --data drawn.csv --trust registry.key --allow-exec --json
        grep -q '^{"verdict":"verified",.*"id":"assignment","status":"pass","detail":"Treatment in the logged data equals' out.txt
        same_bits
    fi

    export PAP_REGISTRY=registry.db
    pap open release.sealed --key analyst.key -o opened.csv
    pap commit "$here/plans/learners.json" --key key
    pap audit --since checkpoint.txt
    pap list learner
    unset PAP_REGISTRY
done
for example in "$here"/examples/*; do
    cp -R "$example" "$scratch"
    cd "$scratch/${example##*/}"
    set --
    for file in *.csv; do set -- "$@" --data "$file"; done
    pap verify bundle.json "$@" --trust registry.key --json
    grep -q '^{"verdict":"verified"' out.txt
    same_bits
done
echo "the frozen studies verify"

#!/bin/sh
# Freezes a study from a folder's plan.yaml, and its CSV files, or those that its simulate.py writes.
# One that exists is never made again.
#   freeze_example.sh PAP FOLDER RUN...   where each RUN holds the arguments of one `pap run`
set -eu
program=$(realpath "$1")
here=$(dirname "$(realpath "$0")")
example=$(realpath "$2")
mkdir "$here/examples/${example##*/}"
cd "$here/examples/${example##*/}"
shift 2
cp "$example"/*.csv . 2>/dev/null || python3 "$example/simulate.py"
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export PAP_REGISTRY="$scratch/registry.db" PAP_HOME="$scratch/home"

pap() { "$program" "$@" --json </dev/null; }
member() { sed -n "s/.*\"$1\":\"\([^\"]*\)\".*/\1/p"; }

pap keygen --no-password >/dev/null
pap init --origin frozen.example/pap | member verifier_key >registry.key
study=$(pap commit "$example/plan.yaml" | member study)
for run in "$@"; do
    # shellcheck disable=SC2086 # a run is several arguments
    pap run "$study" $run >"$scratch/result.json"
done
grep -o '"estimate":[^,]*,"se":[^,]*' "$scratch/result.json" >bits.txt
pap export "$study" -o bundle.json >/dev/null

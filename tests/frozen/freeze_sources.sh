#!/bin/sh
# Makes a frozen study of two files, from the manual's example. One that exists is never made again.
#   freeze_sources.sh PAP FOLDER
set -eu
program=$(realpath "$1")
example=$(dirname "$(realpath "$0")")/../../docs/examples/two-files
mkdir "$2"
cd "$2"
cp "$example"/*.csv .
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export PAP_REGISTRY="$scratch/registry.db" PAP_HOME="$scratch/home"

pap() { "$program" "$@" --json </dev/null; }
member() { sed -n "s/.*\"$1\":\"\([^\"]*\)\".*/\1/p"; }

pap keygen --no-password >/dev/null
pap init --origin frozen.example/pap | member verifier_key >registry.key
study=$(pap commit "$example/plan.yaml" | member study)
pap run "$study" households=households.csv members=members.csv |
    grep -o '"estimate":[^,]*,"se":[^,]*' >bits.txt
pap export "$study" -o bundle.json >/dev/null

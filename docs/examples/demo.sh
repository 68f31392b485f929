#!/bin/sh
# Plays a researcher and an editor on a synthetic trial, in a scratch folder.
set -eu
program=$(command -v "${PAP:-pap}")
examples=$(cd "$(dirname "$0")" && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
cp "$examples"/training/* .
unset PAP_REGISTRY PAP_KEY

scene() { printf '\n\n==== %s\n' "$1"; }
pap() {
    printf '\n$ pap %s\n' "$*"
    "$program" "$@"
}
member() { sed -n "s/.*\"$1\": *\"\([^\"]*\)\".*/\1/p"; }

scene "The researcher commits a plan, before there is data"
export PAP_HOME="$scratch/researcher"
pap keygen --no-password
pap commit plan.json
study=$("$program" commit plan.json --json | member study | cut -c 1-12)
"$program" init --json | member verifier_key >registry.key

scene "The data arrives, and the researcher runs the plan"
pap run "$study" trial.csv </dev/null
pap report "$study" --macros numbers.tex
pap export "$study" -o bundle.json

scene "An editor, with no key and no network, checks an honest paper"
export PAP_HOME="$scratch/editor"
pap verify bundle.json --data trial.csv --paper paper.tex --trust registry.key

scene "And a doctored one, which improves the effect on hours"
sed 's/\\pap{hours}{estimate}/2.41**/' paper.tex >doctored.tex
status=0
pap verify bundle.json --data trial.csv --paper doctored.tex --trust registry.key || status=$?
[ "$status" = 1 ]

scene "The honest paper was verified, and the doctored one refuted. Next: docs/tutorial.md"

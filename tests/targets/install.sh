#!/bin/sh
# Installs each file of a release outside the checkout, and does the main job with it. The R and
# Python packages are also installed from the checkout's last commit, by its git address.
#   install.sh RELEASE
set -eu
release=$(realpath "$1")
top=$(realpath "$(dirname "$0")/../..")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
unset PAP_BIN PAP_HOME PAP_KEY PAP_REGISTRY
cd "$release"
sha256sum --check --quiet SHA256SUMS
cd "$scratch"

mkdir bin
cp "$release"/pap-linux-* bin/pap
PAP=$PWD/bin/pap sh "$top/docs/examples/demo.sh" >/dev/null
dpkg-deb --extract "$release"/*.deb deb
PAP=$PWD/deb/usr/bin/pap sh deb/usr/share/doc/pap/docs/examples/demo.sh >/dev/null

python_works() {
    rm -rf venv
    /usr/bin/python3 -m venv --system-site-packages venv
    venv/bin/pip install --quiet --no-index --no-build-isolation "$1"
    venv/bin/python -B -m unittest discover -s "$top/bindings/python/tests"
}
python_works "$release"/*linux*.whl
PATH=$PWD/bin:$PATH
python_works "git+file://$top#subdirectory=bindings/python"

r_works() {
    rm -rf library
    mkdir library
    R_LIBS=$PWD/library Rscript -e "$1" -e "source(knitr::purl('$top/bindings/r/vignettes/pap.Rmd'), print.eval = TRUE)" >r.log 2>&1 ||
        { cat r.log; exit 1; }
    grep -q '^Verified' r.log
}
r_works "install.packages(Sys.glob('$release/pap_*.tar.gz'), repos = NULL)"
r_works "remotes::install_git('file://$top', subdir = 'bindings/r', git = 'external', dependencies = FALSE)"
echo "the release installs and works"

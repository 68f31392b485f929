#!/bin/sh
# Serves a registry and its mirror through the manual's nginx configuration, with TLS, and reads
# both with Go's sumdb/tlog and with pap. Usage: check.sh BUILD_FOLDER
set -eu
root=$PWD build=$(cd "$1" && pwd) entries=1300
scratch=$(mktemp -d)
started=
trap 'kill $started 2>/dev/null; wait; rm -rf "$scratch"' EXIT
cd "$scratch"
chmod 755 .
unset PAP_REGISTRY PAP_KEY
export PATH="$build:$PATH:/usr/sbin" PAP_HOME="$scratch/home" no_proxy=127.0.0.1
export SSL_CERT_FILE="$scratch/fullchain.pem" CURL_CA_BUNDLE="$scratch/fullchain.pem"
member() { python3 -c "import json, sys; print(json.loads(sys.stdin.readline())['$1'])"; }

GO111MODULE=off GOPATH=/usr/share/gocode GOCACHE="$build/go" \
    go build -o read_tiles "$root/tests/registry/outside/read_tiles.go"
openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=pap \
    -addext subjectAltName=IP:127.0.0.1 -keyout privkey.pem -out fullchain.pem 2>/dev/null
"$build/tests/bench/registry_load" fill registry.db $entries >/dev/null
key=$(pap init --registry registry.db --json | member verifier_key)
pap log tiles mirror --registry registry.db >/dev/null

mkfifo announced
pap serve --registry registry.db --listen 127.0.0.1:0 --json >announced &
started=$!
behind=$(member url <announced)
port=$(python3 -c "import socket; s = socket.socket(); s.bind(('127.0.0.1', 0)); print(s.getsockname()[1])")
# The manual's block for one institution goes in too, with this machine as that institution.
sed -n '/^location = .v1.entries/,/^}/{s|192.0.2.0/24|127.0.0.1|;p}' "$root/docs/registrar.md" >writers
sed '/client_max_body_size/r writers' "$root/docs/examples/registry/nginx.conf" >nginx.conf.in
{
    echo "daemon off; error_log stderr; pid $scratch/nginx.pid; events {} http { access_log off;"
    for use in client_body proxy fastcgi uwsgi scgi; do echo "${use}_temp_path $scratch/$use;"; done
    sed "s|listen 443|listen 127.0.0.1:$port|; s|/etc/ssl/pap|$scratch|; s|/var/www/pap|$scratch/mirror|;
         s|http://127.0.0.1:8417|$behind|" nginx.conf.in
    echo "}"
} >nginx.conf
nginx -c "$scratch/nginx.conf" &
started="$started $!"

for url in "https://127.0.0.1:$port" "https://127.0.0.1:$port/mirror"; do
    test "$(pap audit --registry "$url" --json | member entries)" = $entries
    test "$(./read_tiles "$url" "$key")" = $entries
    echo "pap and Go read $entries entries at $url"
done

header() {
    python3 -c "import sys, urllib.request as r; print(r.urlopen(sys.argv[1]).headers[sys.argv[2]])" "$@"
}
test "$(header "$url/checkpoint" Content-Type)" = "text/plain; charset=utf-8"
test "$(header "$url/checkpoint" Cache-Control)" = no-cache
test "$(header "$url/tile/0/000" Cache-Control)" = "public, max-age=31536000, immutable"

pap keygen --no-password >/dev/null
test "$(pap key rotate --registry "https://127.0.0.1:$port" --json | member index)" = $entries
printf X | dd of=mirror/tile/0/002 conv=notrunc 2>/dev/null
if ./read_tiles "$url" "$key" 2>/dev/null || pap audit --registry "$url" 2>/dev/null ||
    CURL_CA_BUNDLE= SSL_CERT_FILE= pap log checkpoint --registry "$url" 2>/dev/null; then
    echo "a changed tile or an unknown certificate was accepted" >&2
    exit 1
fi
echo "An entry went in through nginx; a changed tile and an unknown certificate were refused"

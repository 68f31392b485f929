# make web: the Verify, Plan and Study pages as build/web/pap.html, and a pap that serves them.

.PHONY: web lint-web format-web test-web

web/node_modules/.package-lock.json: web/package-lock.json
	@sh .ci/packages install node
	@cd web && npm ci --omit=optional --ignore-scripts --no-audit --no-fund --loglevel=error && touch ../$@

# esbuild 0.17 breaks the static blocks of pdf.js unless it lowers them.
BUNDLE := esbuild --bundle --minify --target=es2020 --log-level=error --legal-comments=eof \
	--alias:emscripten=./build/wasm/pap.js

web: wasm web/node_modules/.package-lock.json
	@$(BUNDLE) --platform=node web/module/index.ts --outfile=build/wasm/pap.cjs
	@$(BUNDLE) web/worker/worker.ts web/pages/main.ts --entry-names='[name]' --outdir=build/web
	@node web/build.mjs build $(VERSION) && echo "Wrote build/web/pap.html"
	@$(MAKE) all

SCRIPTS := web tests/targets tests/web
lint-web: web/node_modules/.package-lock.json
	@web/node_modules/.bin/tsc -p web
	@web/node_modules/.bin/eslint -c web/eslint.config.mjs $(SCRIPTS)
	@web/node_modules/.bin/prettier --config web/package.json --log-level warn --check $(SCRIPTS)

format-web: web/node_modules/.package-lock.json
	@web/node_modules/.bin/prettier --config web/package.json --log-level warn --write $(SCRIPTS)

test-web: web
	@sh .ci/packages install browser
	@NO_SCRIPTS=1 sh tests/frozen/verify.sh $(abspath tests/targets/wasm_pap.cjs)
	@PAP_BIN=$(abspath $(BUILD)/pap) node --test --test-concurrency=1 tests/web/*.test.mjs

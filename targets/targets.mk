# pap for other systems. Each has a file here that names its toolchain; cross.mk compiles pap with
# it, and recipe.mk the libraries. They need Debian, and the network the first time.

# Name a folder outside the checkout to keep the libraries through `make clean`.
LIBRARIES ?= $(CURDIR)/build/libraries
TARGETS := wasm windows static macos

.PHONY: $(TARGETS) release test-static test-windows test-release test-bindings

# `flock` lets checkouts share the libraries.
recipe = flock $(LIBRARIES) $(MAKE) -f targets/recipe.mk PAP_TARGET=$@ LIBRARIES=$(abspath $(LIBRARIES))
$(TARGETS):
	@sh .ci/packages install cross $@
	@mkdir -p $(LIBRARIES)
	+@$(recipe) headers
	+@$(recipe) archive
	@$(MAKE) -f targets/cross.mk PAP_TARGET=$@ LIBRARIES=$(abspath $(LIBRARIES)) product

test-static: static all
	@sh tests/frozen/verify.sh $(abspath build/static/pap)
	@python3 tests/targets/desktop.py $(abspath $(BUILD)/pap build/static/pap)

test-windows: export WINEPREFIX := $(abspath build/wine)
test-windows: export WINEDEBUG := -all
test-windows: export LC_ALL := C.UTF-8
test-windows: windows all
	@sh .ci/packages install wine
	@NO_SCRIPTS=1 sh tests/frozen/verify.sh wine $(abspath build/windows/pap.exe)
	@python3 tests/targets/desktop.py $(abspath $(BUILD)/pap) wine $(abspath build/windows/pap.exe)

# In this order, since the servers hold the pages.
release:
	@sh .ci/packages install build bindings
	@$(MAKE) web && $(MAKE) static && $(MAKE) windows && $(MAKE) deb dist
	@sh targets/release $(VERSION) $(abspath $(LIBRARIES))

test-release: release
	@sh tests/targets/install.sh build/release

test-bindings: export PAP_BIN := $(abspath $(BUILD)/pap)
test-bindings: all
	@sh .ci/packages install bindings
	@cd bindings/python && /usr/bin/python3 -B -m unittest discover -s tests
	@mkdir -p build/r && cd build/r && R CMD build ../../bindings/r >/dev/null && \
		R CMD check --no-manual pap_*.tar.gz >log 2>&1; \
		grep '^Status: OK' log || { cat log; exit 1; }

include targets/web.mk

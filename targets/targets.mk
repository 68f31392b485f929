# pap for other systems. Each has a file here that names its toolchain; cross.mk compiles pap with
# it, and recipe.mk the libraries. They need Debian, and the network the first time.

# Name a folder outside the checkout to keep the libraries through `make clean`.
LIBRARIES ?= $(CURDIR)/build/libraries
TARGETS := wasm

.PHONY: $(TARGETS) $(TARGETS:%=test-%)

# `flock` lets checkouts share the libraries.
recipe = flock $(LIBRARIES) $(MAKE) -f targets/recipe.mk PAP_TARGET=$@ LIBRARIES=$(abspath $(LIBRARIES))
$(TARGETS):
	@sh .ci/packages install cross $@
	@mkdir -p $(LIBRARIES)
	+@$(recipe) headers
	+@$(recipe) archive
	@$(MAKE) -f targets/cross.mk PAP_TARGET=$@ LIBRARIES=$(abspath $(LIBRARIES)) product

include targets/web.mk

# make            builds build/pap; installs nothing
# make demo       plays researcher and editor on a synthetic trial
# make test       runs the tests; ONLY=tests/schema narrows them
# make lint       runs each language's linter; ONLY=path narrows it to some of the C
# make install    installs under PREFIX (/usr/local), within DESTDIR; make uninstall removes it
# make web        builds the browser's pages, and a pap that serves them
# make release    writes every system's files to build/release
#
# docs/architecture.md has the other targets.

comma := ,
BUILD ?= build$(if $(SANITIZE),/$(subst $(comma),-,$(SANITIZE)))
CFLAGS ?= -O2 -g
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
MAKEFLAGS += --no-print-directory --no-builtin-rules $(if $(filter 0,$(MAKELEVEL)),-j$(JOBS))

THREADS ?= -pthread
# Replay is bit-identical only with contraction off, so CFLAGS cannot switch it back on.
LANGUAGE := -std=c11 -D_GNU_SOURCE -I. -I$(BUILD)/rows $(THREADS) -ffp-contract=off -fno-math-errno
WARNINGS := -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion -Wformat=2 \
	-Wstrict-prototypes -Wmissing-prototypes -Wwrite-strings -Wundef -Wvla \
	-Wno-overlength-strings -Wno-format-nonliteral
SANITIZERS := $(if $(SANITIZE),-fsanitize=$(SANITIZE) -fno-sanitize-recover=all)
COMPILE = $(CC) $(CPPFLAGS) $(CFLAGS) $(LANGUAGE) $(SANITIZERS) -MMD -MP
LINK = $(CC) $(CFLAGS) $(LDFLAGS) $(SANITIZERS) -pthread $(LINK_SPARINGLY)
LINK_SPARINGLY := -Wl,--as-needed
ARCHIVE := qcsT
LIBS := -lsodium -lnettle -lsqlite3 -ljansson -lyaml -lcsv -lreadstat -lrdata -lz -lexpat -lgsl -lgslcblas -lsleef -lgumbo -lcmark-gfm-extensions -lcmark-gfm \
	-ldl -lm

# macOS has other tools and names for libraries, and Homebrew keeps libarchive apart.
ifeq ($(shell uname -s),Darwin)
BREW := $(shell brew --prefix 2>/dev/null)
override CPPFLAGS += -DPAP_LINKED -D_DARWIN_C_SOURCE -I$(BREW)/opt/libarchive/include -I$(BREW)/include
LIBS += -L$(BREW)/opt/libarchive/lib -L$(BREW)/lib -larchive -lmicrohttpd -lcurl -liconv
LINK_SPARINGLY :=
ARCHIVE := qcs
endif

find = $(sort $(shell find $(wildcard $(1)) -name '$(2)'))
only = $(if $(ONLY),$(filter $(addsuffix %,$(ONLY)),$(1)),$(1))
FOLDERS := base data schema estimators mechanism registry study verifier report api cli

# Sources that only some targets take. Those in targets/ set OWN and WITHOUT for themselves.
VARIANTS := base/platform/posix/% base/platform/web/% base/platform/windows/% \
	api/no_serve.c data/paper/pdf/viewer.c
OWN ?= base/platform/posix/%
ALL_SOURCES := $(call find,$(FOLDERS),*.c)
SOURCES := $(filter-out $(WITHOUT),$(filter-out $(VARIANTS),$(ALL_SOURCES)) $(filter $(OWN),$(ALL_SOURCES)))
CODE := $(call find,$(FOLDERS) tests web/module,*.[ch])

# A file named *_kernel.c is compiled once for each instruction set: base/isa.h.
PROCESSOR ?= $(firstword $(subst -, ,$(shell $(CC) -dumpmachine 2>/dev/null)))
ISAS := base $(if $(filter x86_64,$(PROCESSOR)),avx2 avx512)
ISA_base := -DPAP_ISA=base -DPAP_VECTOR_BYTES=16
ISA_avx2 := -DPAP_ISA=avx2 -DPAP_VECTOR_BYTES=32 -mavx2 -mpopcnt
ISA_avx512 := -DPAP_ISA=avx512 -DPAP_VECTOR_BYTES=64 -mpopcnt \
	-mavx512f -mavx512bw -mavx512dq -mavx512vl
KERNELS := $(filter %_kernel.c,$(SOURCES))
OBJECTS := $(patsubst %.c,$(BUILD)/%.o,$(filter-out $(KERNELS) cli/main.c,$(SOURCES))) \
	$(foreach isa,$(ISAS),$(KERNELS:%.c=$(BUILD)/%.$(isa).o))
SUPPORT := $(patsubst %.c,$(BUILD)/%.o,$(call find,tests/support,*.c))
TESTS := $(patsubst %.c,$(BUILD)/%,$(call only,$(call find,tests,test_*.c)))
BROWSER_TESTS := $(filter $(BUILD)/tests/browser/%,$(TESTS))

.PHONY: all demo test run-tests lint run-lint lint-scripts coverage format fuzz run-fuzz browser interop replay size bench install \
	uninstall dist deb clean FORCE
.SECONDARY:
.DELETE_ON_ERROR:

all: $(BUILD)/pap

ifndef PAP_TARGET
$(BUILD)/pap: $(BUILD)/cli/main.o $(BUILD)/libpap.a
	@$(LINK) -o $@ $^ $(LIBS)
endif

$(BUILD)/libpap.a: $(OBJECTS) $(BUILD)/rows/objects
	@rm -f $@ && $(AR) $(ARCHIVE) $@ $(OBJECTS)

CHECK_PACKAGES ?= CC='$(CC)' CPPFLAGS='$(CPPFLAGS)' sh .ci/packages name build
$(BUILD)/packages: .ci/packages
	@$(CHECK_PACKAGES)
	@mkdir -p $(@D) && touch $@

# Each file in these folders defines one row; the tables list them by file name.
rows = $(foreach file,$(sort $(wildcard $(1)/*.c)),ROW($(basename $(notdir $(file)))))
ROWS_commands.inc = $(call rows,api/commands)
ROWS_methods.inc = $(call rows,estimators/methods)
ROWS_learners.inc = $(call rows,estimators/learners/rows)
ROWS_models.inc = $(call rows,estimators/models/rows)
ROWS_rules.inc = $(call rows,mechanism/rules/rows)
ROWS_objects = $(OBJECTS)
READY := $(BUILD)/packages $(patsubst %,$(BUILD)/rows/%.inc,commands methods models learners rules app)
$(BUILD)/rows/%: FORCE
	@mkdir -p $(@D) && echo '$(ROWS_$*)' | cmp -s - $@ || echo '$(ROWS_$*)' >$@

# The pages of `make web`, if they have been made, as a string for the server.
APP ?= $(wildcard build/web/pap.html)
$(BUILD)/rows/app.inc: $(APP)
	@mkdir -p $(@D) && { echo '""'; LC_ALL=C sed 's/[\\"?]/\\&/g; s/.*/"&\\n"/' $(APP) </dev/null; } >$@

$(BUILD)/tests/%.o: tests/%.c | $(READY)
	@mkdir -p $(@D) && $(COMPILE) -Wall -c -o $@ $<

$(BUILD)/%.o: %.c | $(READY)
	@mkdir -p $(@D) && echo "CC $<" && $(COMPILE) $(WARNINGS) -c -o $@ $<

define kernel_rule
$$(BUILD)/%.$(1).o: %.c | $$(READY)
	@mkdir -p $$(@D) && echo "CC $$< ($(1))" && \
		$$(COMPILE) $$(WARNINGS) $$(ISA_$(1)) -ftree-vectorize -c -o $$@ $$<
endef
$(foreach isa,$(ISAS),$(eval $(call kernel_rule,$(isa))))

$(TESTS): %: %.o $(SUPPORT) $(BUILD)/libpap.a
	@$(LINK) -o $@ $(filter %.o,$^) $(BUILD)/libpap.a $(LIBS) -lcmocka -lglpk

demo:
	@sh .ci/packages install build
	@$(MAKE) all
	@PAP=$(abspath $(BUILD)/pap) sh docs/examples/demo.sh

test:
	@sh .ci/packages install build test
	@sh .ci/packages install peer || echo "The tests that need those packages are skipped"
	@$(MAKE) --output-sync=target run-tests

# Apart from `make test`, since Ubuntu has Chromium only as a snap.
browser:
	@sh .ci/packages install build test browser
	@$(MAKE) $(BROWSER_TESTS:%=%.run)
	@$(MAKE) test-web

run-tests: $(patsubst %,%.run,$(filter-out $(BROWSER_TESTS),$(TESTS)))
%.run: % $(BUILD)/pap FORCE
	@PAP_BIN=$(abspath $(BUILD)/pap) $< 2>&1

lint:
	@sh .ci/packages install build test lint
	@$(MAKE) --keep-going run-lint $(if $(ONLY),,lint-web lint-scripts)

run-lint: $(patsubst %,$(BUILD)/lint/%.ok,$(filter %.c,$(call only,$(CODE)))) $(OBJECTS)
	@clang-format --dry-run --Werror $(call only,$(CODE))
	@sh .ci/layers
	@sh .ci/portable $(FOLDERS)
	@sh .ci/types $(FOLDERS)
	@python3 .ci/rings $(BUILD) $(OBJECTS)
	@echo "lint: $(words $(call only,$(CODE))) files are clean"

lint-scripts:
	@sh .ci/lint-scripts

# MinGW's headers stand in for Windows.
$(BUILD)/lint/base/platform/windows/%.c.ok: base/platform/windows/%.c .clang-tidy
	@mkdir -p $(@D)
	@clang-tidy --quiet $< -- --target=x86_64-w64-mingw32 $(LANGUAGE) $(WARNINGS) -Werror \
		-isystem /usr/x86_64-w64-mingw32/include -idirafter /usr/include >$@.log 2>&1 || \
		{ cat $@.log; exit 1; }
	@touch $@

$(BUILD)/lint/%.ok: % .clang-tidy | $(READY)
	@mkdir -p $(@D)
	@$(COMPILE) $(ISA_base) $(if $(filter tests/%,$<),,$(WARNINGS) -Werror) \
		-MF $(@:.ok=.d) -MT $@ -c -o /dev/null $<
	@clang-tidy --quiet $< -- $(CPPFLAGS) $(LANGUAGE) $(ISA_base) >$@.log 2>&1 || \
		{ cat $@.log; exit 1; }
	@touch $@

# It reports even if a test fails, and then fails too.
coverage:
	@sh .ci/packages install build test coverage
	@mkdir -p build/coverage && find build/coverage -name '*.gcda' -delete
	@$(MAKE) CC=gcc BUILD=build/coverage CFLAGS='-O1 --coverage' --keep-going --output-sync=target \
		run-tests >build/coverage/tests.log 2>&1; status=$$?; \
		gcovr --root . --exclude tests/ --gcov-ignore-parse-errors --print-summary \
			--txt build/coverage/lines.txt build/coverage && \
		echo "Unreached lines are in build/coverage/lines.txt; the tests' output, in tests.log" && \
		exit $$status

format: $(if $(ONLY),,format-web)
	@clang-format -i $(call only,$(CODE))

SECONDS ?= 60
FUZZERS := $(patsubst %.c,$(BUILD)/%,$(call only,$(call find,tests/fuzz,fuzz_*.c)))
fuzz:
	@sh .ci/packages install build fuzz
	@$(MAKE) CC=clang BUILD=build/fuzz SANITIZE=address,undefined,fuzzer-no-link run-fuzz

run-fuzz: $(FUZZERS:%=%.fuzz)
$(FUZZERS): %: %.o $(BUILD)/libpap.a
	@$(LINK) -fsanitize=fuzzer -o $@ $^ $(LIBS)
%.fuzz: % FORCE
	@mkdir -p $<.corpus && $< -max_total_time=$(SECONDS) -artifact_prefix=$<- $<.corpus \
		$(wildcard tests/fuzz/seeds/$(patsubst fuzz_%,%,$(<F))) >$<.log 2>&1 || \
		{ tail -n 60 $<.log; exit 1; }
	@echo "$(<F): $$(tail -n 1 $<.log)"

FILES ?= 100
SIZE_STUDY := $(patsubst %,$(BUILD)/tests/size/%.o,analyses designs draw study)
$(BUILD)/tests/size/test_size: $(SIZE_STUDY)
$(BUILD)/tests/size/main: %: %.o $(SIZE_STUDY) $(BUILD)/libpap.a
	@$(LINK) -o $@ $^ $(LIBS)
size: $(BUILD)/tests/size/main
	@$< $(FILES) '$(DESIGN)' '$(ANALYSIS)'

BENCH_TOOLS := $(BUILD)/tests/bench/registry_load
$(BENCH_TOOLS): %: %.o $(BUILD)/libpap.a
	@$(LINK) -o $@ $^ $(LIBS)

interop: all $(BENCH_TOOLS)
	@sh .ci/packages install interop
	@sh tests/registry/outside/check.sh $(BUILD)

replay:
	@sh .ci/packages install build replay
	@MAKEFLAGS=-j$(JOBS) sh .ci/replay

bench: all $(BENCH_TOOLS)
	@PAP_BIN=$(abspath $(BUILD)/pap) python3 tests/bench/run.py $(ONLY)

PREFIX ?= /usr/local
VERSION := $(shell sed -n 's/.*PAP_VERSION "\(.*\)"/\1/p' base/version.h)
ROOT = $(DESTDIR)$(PREFIX)
install: all
	@install -d "$(ROOT)/bin" "$(ROOT)/share/man/man1" "$(ROOT)/share/doc/pap" \
		"$(ROOT)/share/bash-completion/completions"
	@install -m 755 $(BUILD)/pap "$(ROOT)/bin/pap"
	@umask 022 && $(BUILD)/pap manual >"$(ROOT)/share/man/man1/pap.1" && \
		$(BUILD)/pap completion bash >"$(ROOT)/share/bash-completion/completions/pap" && \
		cp -R README.md CHANGELOG.md LICENSE docs "$(ROOT)/share/doc/pap" && \
		$(BUILD)/pap schema >"$(ROOT)/share/doc/pap/plan.schema.json"
	@echo "Installed $(ROOT)/bin/pap. Start with $(ROOT)/share/doc/pap/docs/tutorial.md"

uninstall:
	rm -rf "$(ROOT)/bin/pap" "$(ROOT)/share/man/man1/pap.1" "$(ROOT)/share/doc/pap" \
		"$(ROOT)/share/bash-completion/completions/pap"

dist:
	@mkdir -p $(BUILD) && tar --sort=name --owner=0 --group=0 --exclude=__pycache__ \
		--exclude=node_modules \
		--transform 's,^,pap-$(VERSION)/,' -czf $(BUILD)/pap-$(VERSION).tar.gz $(FOLDERS) tests \
		bindings targets web docs .ci .clang-format .clang-tidy Makefile README.md CHANGELOG.md LICENSE
	@echo "Wrote $(BUILD)/pap-$(VERSION).tar.gz"

deb:
	@sh .ci/packages install build deb
	@rm -rf $(BUILD)/deb && $(MAKE) install DESTDIR=$(BUILD)/deb/debian/pap PREFIX=/usr >/dev/null
	@sh .ci/deb $(BUILD)/deb $(VERSION)

ifndef PAP_TARGET
include targets/targets.mk
endif

clean:
	rm -rf build

-include $(OBJECTS:.o=.d) $(SUPPORT:.o=.d) $(TESTS:=.d) $(FUZZERS:=.d) $(BUILD)/cli/main.d $(SIZE_STUDY:.o=.d) \
	$(CODE:%=$(BUILD)/lint/%.d)

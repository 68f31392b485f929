# Builds the libraries of libraries.mk for one target, as $(LIBRARIES)/$(PAP_TARGET)/libraries.a
# and include/. cross.mk runs it twice, since the sources must be there before they can be listed.
#   make -f targets/recipe.mk PAP_TARGET=wasm LIBRARIES=/absolute/folder headers
#   make -f targets/recipe.mk PAP_TARGET=wasm LIBRARIES=/absolute/folder archive
#
# A library is unpacked again if its .prepare changes, and compiled again if its flags do.

include targets/common.mk targets/$(PAP_TARGET).mk targets/libraries.mk

SOURCE := $(LIBRARIES)/source
OUT := $(LIBRARIES)/$(PAP_TARGET)
CONFIG := $(SOURCE)/.config
FLAGS := -O2 -w -DNDEBUG -D_GNU_SOURCE -ffp-contract=off -ffunction-sections -fdata-sections \
	$(TARGET_CFLAGS) $(TARGET_INCLUDES) -I. -I$(CONFIG) -I$(OUT)/include

.PHONY: headers archive FORCE
.SECONDARY:
.DELETE_ON_ERROR:
.SHELLFLAGS := -ec

# Writes text to the rule's file, whose time moves only if the text has changed.
record = $(shell mkdir -p $(@D))$(file >$@.new,$(1))cmp -s $@.new $@ && rm $@.new || mv $@.new $@

headers: $(USED:%=$(OUT)/%.headers)
archive: $(OUT)/libraries.a $(BUILT_WHOLE:%=$(OUT)/%.installed)

$(SOURCE)/%.wanted: FORCE
	@$(call record,$(SUITE) $($*.prepare))

$(SOURCE)/%.ready: $(SOURCE)/%.wanted
	@echo "Unpacking $*" && flock $(SOURCE) sh targets/sources $(SOURCE) $(SUITE) $*
	@$(file >$(SOURCE)/$*.sh,$($*.prepare))cd $(SOURCE)/$* && \
		MAKEFLAGS= sh -e ../$*.sh >../$*.log 2>&1 || { cat $(SOURCE)/$*.log; exit 1; }
	@touch $@

$(OUT)/%.listed: FORCE
	@$(call record,$($*.folder) $($*.headers))

$(OUT)/%.headers: $(SOURCE)/%.ready $(OUT)/%.listed
	@mkdir -p $(OUT)/include/$($*.folder) && cd $(SOURCE)/$* && \
		cp -R $($*.headers) $(OUT)/include/$($*.folder) && touch $@

$(CONFIG)/%: FORCE
	@$(call record,$(file <targets/config/$*))

define library
$(1).objects := $$(patsubst $(SOURCE)/%,$(OUT)/%.o,$$(wildcard $$($(1).files:%=$(SOURCE)/$(1)/%)))
OBJECTS += $$($(1).objects)
$(OUT)/$(1).flags: FORCE
	@$$(call record,$$(TARGET_CC) $$(FLAGS) $$($(1).flags))
$$($(1).objects): $(OUT)/$(1)/%.o: $(SOURCE)/$(1).ready $(OUT)/$(1).flags \
		$$(patsubst targets/config/%,$(CONFIG)/%,$$(wildcard targets/config/$(1).h))
	@mkdir -p $$(@D) && cd $(SOURCE)/$(1) && $$(TARGET_CC) $$(FLAGS) $$($(1).flags) \
		$$($(1).flags.$$(basename $$(*F))) -c -o $$@ $$*
endef
$(foreach name,$(USED),$(eval $(call library,$(name))))

$(OUT)/%.steps: FORCE
	@$(call record,$(TARGET_CC) $(TARGET_CFLAGS) $($*.build))

$(OUT)/curl.installed: $(OUT)/mbedtls.installed
$(OUT)/%.installed: $(SOURCE)/%.ready $(OUT)/%.steps
	@echo "Building $*" && rm -rf $(OUT)/$* && cp -R $(SOURCE)/$* $(OUT)/$*
	@$(file >$(OUT)/$*.sh,$($*.build))cd $(OUT)/$* && \
		find . -exec touch -r $(SOURCE)/$*.ready {} + && \
		MAKEFLAGS= CC='$(TARGET_CC)' AR='$(TARGET_AR)' RANLIB='$(TARGET_AR) s' \
		CFLAGS='-O2 -w -ffunction-sections -fdata-sections $(TARGET_CFLAGS)' \
		sh -e ../$*.sh >../$*.log 2>&1 || { tail -n 40 $(OUT)/$*.log; exit 1; }
	@rm -rf $(OUT)/$* && touch $@

$(OUT)/objects: FORCE
	@$(call record,$(OBJECTS))

$(OUT)/libraries.a: $(OBJECTS) $(OUT)/objects
	@rm -f $@ && $(TARGET_AR) qcs $@ $(OBJECTS) && echo "Built the libraries for $(PAP_TARGET)"

# Compiles pap by the Makefile's rules with one target's toolchain, in build/$(PAP_TARGET). The
# target's file sets:
#
#   TARGET_CC, TARGET_AR, TARGET_CFLAGS, PROCESSOR   for pap and the libraries alike
#   TARGET_CPPFLAGS     for pap alone; and TARGET_INCLUDES, for both
#   TARGET_LIBRARIES    those of libraries.mk that it alone needs; and BUILT_WHOLE, for TRIPLE
#   OWN, WITHOUT        the Makefile's VARIANTS that it takes, and other sources that it leaves out
#   PRODUCT, ENTRY      what is linked, and from what besides pap's objects and the libraries
#   TARGET_LINK         the command, to which `-o` the objects and TARGET_LIBS are added

override BUILD := build/$(PAP_TARGET)
include targets/common.mk targets/$(PAP_TARGET).mk

override CC := $(TARGET_CC)
override CFLAGS := -O2 -ffunction-sections -fdata-sections $(TARGET_CFLAGS)
override CPPFLAGS := -DPAP_LINKED $(TARGET_CPPFLAGS) $(TARGET_INCLUDES) -isystem $(LIBRARIES)/$(PAP_TARGET)/include
override SANITIZE :=
CHECK_PACKAGES := :
APP ?=
include Makefile
WARNINGS += $(TARGET_WARNINGS)

.PHONY: product
product: $(PRODUCT)
$(PRODUCT): $(ENTRY) $(OBJECTS) $(LIBRARIES)/$(PAP_TARGET)/libraries.a targets/$(PAP_TARGET).mk \
		$(BUILD)/rows/objects
	@$(TARGET_LINK) -o $@ $(filter %.o %.a,$^) $(TARGET_LIBS) && echo "Wrote $@"

-include $(patsubst %.o,%.d,$(filter %.o,$(ENTRY)))

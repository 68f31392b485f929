# make macos: build/macos/pap, for Apple's processors. It shows that the source compiles and links
# there, and has never been run. It needs Zig 0.13, on the PATH or named by ZIG.

ZIG ?= zig
PROCESSOR := aarch64
TRIPLE := aarch64-apple-darwin
TARGET_CC := $(ZIG) cc -target aarch64-macos.11.0 -fno-sanitize=undefined
TARGET_AR := $(ZIG) ar
TARGET_CPPFLAGS := -D_DARWIN_C_SOURCE
TARGET_LIBRARIES := curl
BUILT_WHOLE := libmicrohttpd

PRODUCT := build/macos/pap
ENTRY := build/macos/cli/main.o
TARGET_LINK := $(TARGET_CC) -s -Wl,-dead_strip
TARGET_LIBS := -L$(LIBRARIES)/macos/lib -lmicrohttpd -Ltargets/config -lcurl -liconv

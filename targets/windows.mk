# make windows: build/windows/pap.exe, one file that needs only Windows 10 or later.

TRIPLE := x86_64-w64-mingw32
TARGET_CC := $(CCACHE) $(TRIPLE)-gcc-posix
TARGET_AR := $(TRIPLE)-ar
# GCC cannot align Windows's stack for AVX, so the assembler must not count on that.
TARGET_CFLAGS := -D_WIN32_WINNT=0x0A00 -Wa,-muse-unaligned-vector-move
TARGET_INCLUDES := -isystem $(CURDIR)/base/platform/windows/include
TARGET_CPPFLAGS := -include base/platform/windows/include/libc.h
# MinGW's printf is C99's, but the compiler checks formats against Microsoft's.
TARGET_WARNINGS := -Wno-format
PROCESSOR := x86_64

OWN := base/platform/windows/% api/no_serve.c
WITHOUT := $(SERVER)

PRODUCT := build/windows/pap.exe
ENTRY := build/windows/cli/main.o
TARGET_LINK := $(TARGET_CC) -static -s -pthread -Wl,--gc-sections,--stack,8388608,--no-insert-timestamp
TARGET_LIBS := -lwinhttp -lbcrypt

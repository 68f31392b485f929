# make static: build/static/pap, which runs on any Linux for this machine's processor.

PROCESSOR := $(shell uname -m)
TRIPLE := $(PROCESSOR)-linux-musl
TARGET_CC := $(CCACHE) musl-gcc
TARGET_AR := ar
TARGET_CPPFLAGS := -DPAP_STATIC
TARGET_LIBRARIES := mimalloc
BUILT_WHOLE := libmicrohttpd mbedtls curl

PRODUCT := build/static/pap
ENTRY := build/static/cli/main.o
TARGET_LINK := $(TARGET_CC) -static -s -pthread -Wl,--gc-sections,-z,stack-size=8388608
TARGET_LIBS := -L$(LIBRARIES)/static/lib -lmicrohttpd -lcurl -lmbedtls -lmbedx509 -lmbedcrypto

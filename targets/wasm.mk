# make wasm: api/pap.h as a WebAssembly module for a page's worker. web/module/ wraps it.

# Emscripten's own Clang, without the third of a second that emcc takes to start.
EMSCRIPTEN_CLANG := $(shell emcc -v -E -x c /dev/null 2>&1 | sed -n 's/^ "\([^"]*\)" -target.*/\1/p')
TARGET_CC := $(CCACHE) $(subst ++,,$(EMSCRIPTEN_CLANG)) $(shell emcc --cflags)
TARGET_AR := emar
TARGET_CFLAGS := -msimd128 -Wno-unused-command-line-argument
PROCESSOR := wasm32
THREADS :=

OWN := base/platform/web/% base/platform/posix/disk.c base/platform/posix/system.c \
	api/no_serve.c data/paper/pdf/viewer.c
WITHOUT := $(SERVER) data/paper/pdf/poppler.c cli/%

PRODUCT := build/wasm/pap.js
ENTRY := build/wasm/web/module/entry.o web/module/imports.js
# With a Node.js that is not Debian's, Emscripten must be told where Debian keeps its modules.
TARGET_LINK := NODE_PATH=/usr/share/nodejs emcc -O2 -msimd128 --no-entry \
	--js-library web/module/imports.js \
	-sMODULARIZE -sEXPORT_NAME=createInstance -sENVIRONMENT=web -sDYNAMIC_EXECUTION=0 \
	-sWASM_ASYNC_COMPILATION=0 -sWASM_BIGINT -sFORCE_FILESYSTEM \
	-sTOTAL_STACK=8MB -sINITIAL_MEMORY=16MB -sALLOW_MEMORY_GROWTH -sMAXIMUM_MEMORY=4GB \
	-sEXPORTED_FUNCTIONS=_malloc,_free,_pap_module_call,_pap_api_describe,_pap_page_be_sender \
	-sEXPORTED_RUNTIME_METHODS=FS,ENV,UTF8ToString

# For the targets' own files.
CCACHE := $(shell command -v ccache)
SERVER := api/commands/serve.c $(patsubst %,registry/http/%.c,gate quota reading server service writer) \
	report/site/%

# make deps demo    install what is missing, build, and open a sample
# make test         run the tests; `make test-sanitized` does so under ASan and UBSan
# make lint         check the format of the C, and lint it, its includes and the scripts
# make install      with PREFIX and DESTDIR; this and the other targets are described in mk/

BUILD ?= build
CFLAGS ?= -O2 -g
PKG_CONFIG ?= pkg-config

VERSION := $(shell sed -n 's/.*FLAMETOP_VERSION "\(.*\)"/\1/p' src/cli/usage.h)
PACKAGES := ncursesw jansson zlib libzstd liblzma libpcre2-8 expat libdw libdeflate
TERMINALS := xterm-256color xterm tmux-256color tmux screen-256color screen linux vt220 vt100 dumb
WARNINGS := -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wstrict-prototypes \
	-Wmissing-prototypes -Wwrite-strings -Wformat=2 -Wundef -Wvla
SANITIZE := -O1 -g -DCHECK_CONTRACTS \
	-fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all

# Set with `=`, so that pkg-config runs only after `make deps` has had its turn.
COMPILE_FLAGS = -std=gnu11 -pthread -D_GNU_SOURCE -Isrc -I$(BUILD)/generated $(WARNINGS) \
	$(shell $(PKG_CONFIG) --cflags $(PACKAGES) libxxhash) $(CPPFLAGS)
TEST_FLAGS = -Itests $(shell $(PKG_CONFIG) --cflags check) -DBUILD_DIRECTORY='"$(BUILD)"'
LIBRARIES = -Wl,--as-needed $(shell $(PKG_CONFIG) $(LINKAGE) --libs $(PACKAGES)) \
	-lbz2 -liberty -lunistring -lm -pthread $(LDLIBS)

SOURCES := $(sort $(shell find src -mindepth 2 -name '*.c'))
TEST_SOURCES := $(sort $(shell find tests -name '*.c'))
OBJECTS := $(SOURCES:%.c=$(BUILD)/%.o)
TEST_OBJECTS := $(TEST_SOURCES:%.c=$(BUILD)/%.o)

.PHONY: all deps demo screenshot test test-sanitized lint lint-c lint-includes lint-scripts format clean
.DELETE_ON_ERROR:

all: $(BUILD)/flametop

deps:
	@scripts/install-deps $(if $(filter deb,$(MAKECMDGOALS)),dpkg-dev)

# In `make -j deps test`, nothing may compile before the packages are there.
AFTER_DEPS := $(BUILD)/packages-found
MISSING := { echo "Packages that this needs are missing. Run: make deps" >&2; false; }

# The headers stand for the libraries that pkg-config does not know.
$(AFTER_DEPS): | $(filter deps,$(MAKECMDGOALS))
	@mkdir -p $(@D)
	@$(PKG_CONFIG) --print-errors --short-errors --exists $(PACKAGES) libxxhash && \
		$(CC) $(CPPFLAGS) -E -include libiberty/demangle.h -include uniwidth.h -include bzlib.h \
		-x c /dev/null >/dev/null || $(MISSING)
	@touch $@

$(BUILD)/check-found: | $(AFTER_DEPS)
	@$(PKG_CONFIG) --print-errors --short-errors --exists check || $(MISSING)
	@touch $@

$(BUILD)/generated/terminals.inc: tools/embed-terminfo Makefile | $(AFTER_DEPS)
	@mkdir -p $(@D)
	tools/embed-terminfo $(TERMINALS) >$@

$(BUILD)/src/tui/terminal/terminfo.o: $(BUILD)/generated/terminals.inc

$(BUILD)/flametop: $(BUILD)/src/main.o $(OBJECTS)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBRARIES)

$(BUILD)/%.o: %.c | $(AFTER_DEPS)
	@mkdir -p $(@D)
	$(CC) $(COMPILE_FLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<

$(BUILD)/tests/%.o: tests/%.c | $(BUILD)/check-found
	@mkdir -p $(@D)
	$(CC) $(COMPILE_FLAGS) $(TEST_FLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<

$(BUILD)/run-tests: $(TEST_OBJECTS) $(OBJECTS)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBRARIES) $(shell $(PKG_CONFIG) --libs check)

demo: $(BUILD)/flametop
	$(BUILD)/flametop --source-path data data/ghc-json/demo.prof.json

screenshot: $(BUILD)/flametop
	@scripts/install-deps tmux python3-pil fonts-dejavu-core
	scripts/screenshot --size 140x30 docs/screenshot.png \
		'$(BUILD)/flametop --select escapeHtml data/ghc-json/demo.prof.json'
	scripts/screenshot docs/heap.png '$(BUILD)/flametop data/heaptrack/gateway.heaptrack.zst'
	scripts/update-examples $(BUILD)/flametop docs/*.md

# CK_RUN_SUITE=NAME runs the tests of NAME_test.c alone.
test: $(BUILD)/run-tests $(BUILD)/flametop
	$(BUILD)/run-tests

test-sanitized:
	$(MAKE) BUILD=$(BUILD)/sanitized CFLAGS='$(SANITIZE)' test

# FILES=... narrows format and lint to some C files.
FILES ?= $(shell find $(wildcard src tests tools fuzz bench) -name '*.[ch]')

format:
	clang-format -i $(FILES)

lint: lint-c $(if $(filter file,$(origin FILES)),lint-includes lint-scripts)

lint-includes:
	tools/check-includes

lint-scripts:
	tools/lint-scripts

# A third of the usual number of paths for each function, since they take most of the time.
ANALYZER_BUDGET := -Xclang -analyzer-config -Xclang max-nodes=75000

lint-c: $(BUILD)/generated/terminals.inc
	clang-format --dry-run --Werror $(FILES)
	printf '%s\n' $(filter %.c,$(FILES)) | xargs -P "$$(nproc)" -I{} \
		clang-tidy --quiet {} -- -fno-caret-diagnostics $(ANALYZER_BUDGET) \
		$(COMPILE_FLAGS) $(TEST_FLAGS)

clean:
	rm -rf $(BUILD)

include $(wildcard mk/*.mk)
-include $(BUILD)/src/main.d $(OBJECTS:.o=.d) $(TEST_OBJECTS:.o=.d)

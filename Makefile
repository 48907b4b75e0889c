# make deps demo    install what is missing, build, and open a sample
# make test         run the tests; `make test-sanitized` does so under ASan and UBSan
# make lint         check format, clang-tidy and warnings

BUILD ?= build
CFLAGS ?= -O2 -g
PKG_CONFIG ?= pkg-config

PACKAGES := ncursesw jansson zlib libzstd libpcre2-8 expat
WARNINGS := -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wstrict-prototypes \
	-Wmissing-prototypes -Wwrite-strings -Wformat=2 -Wundef -Wvla
SANITIZE := -O1 -g -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all

# Set with `=`, so that pkg-config runs only after `make deps` has had its turn.
COMPILE_FLAGS = -std=gnu11 -D_GNU_SOURCE -Isrc $(WARNINGS) \
	$(shell $(PKG_CONFIG) --cflags $(PACKAGES) libxxhash) $(CPPFLAGS)
TEST_FLAGS = -Itests $(shell $(PKG_CONFIG) --cflags check) -DBUILD_DIRECTORY='"$(BUILD)"'
LIBRARIES = $(shell $(PKG_CONFIG) --libs $(PACKAGES)) -liberty -lunistring -lm $(LDLIBS)

SOURCES := $(sort $(wildcard src/*/*.c src/*/*/*.c))
TEST_SOURCES := $(sort $(wildcard tests/*/*.c))
OBJECTS := $(SOURCES:%.c=$(BUILD)/%.o)
TEST_OBJECTS := $(TEST_SOURCES:%.c=$(BUILD)/%.o)

.PHONY: all deps demo test test-sanitized lint format clean
.DELETE_ON_ERROR:

all: $(BUILD)/flametop

deps:
	@scripts/install-deps

# In `make -j deps test`, nothing may compile before the packages are there.
AFTER_DEPS := $(filter deps,$(MAKECMDGOALS))

$(BUILD)/flametop: $(BUILD)/src/main.o $(OBJECTS)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBRARIES)

$(BUILD)/src/%.o: src/%.c | $(AFTER_DEPS)
	@mkdir -p $(@D)
	$(CC) $(COMPILE_FLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<

$(BUILD)/tests/%.o: tests/%.c | $(AFTER_DEPS)
	@mkdir -p $(@D)
	$(CC) $(COMPILE_FLAGS) $(TEST_FLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<

$(BUILD)/run-tests: $(TEST_OBJECTS) $(OBJECTS)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBRARIES) $(shell $(PKG_CONFIG) --libs check)

demo: $(BUILD)/flametop
	$(BUILD)/flametop --source-path data data/ghc-json/demo.prof.json

# CK_RUN_SUITE=NAME runs the tests of tests/*/NAME_test.c alone.
test: $(BUILD)/run-tests $(BUILD)/flametop
	$(BUILD)/run-tests

test-sanitized:
	$(MAKE) BUILD=$(BUILD)/sanitized CFLAGS='$(SANITIZE)' test

# FILES=... narrows these two.
FILES ?= $(shell find $(wildcard src tests tools fuzz bench) -name '*.[ch]')

format:
	clang-format -i $(FILES)

lint:
	clang-format --dry-run --Werror $(FILES)
	printf '%s\n' $(filter %.c,$(FILES)) | xargs -P "$$(nproc)" -I{} \
		clang-tidy --quiet {} -- -fno-caret-diagnostics $(COMPILE_FLAGS) $(TEST_FLAGS)

clean:
	rm -rf $(BUILD)

include $(wildcard mk/*.mk)
-include $(BUILD)/src/main.d $(OBJECTS:.o=.d) $(TEST_OBJECTS:.o=.d)

# make fuzz                    fuzz detection and every importer under ASan and UBSan; needs clang
# make fuzz FUZZ_SECONDS=1800  for longer; what it has learnt stays in build/fuzz/corpus
# make fuzz FUZZ_BYTES=131072  slower, but with room for a whole JFR chunk
# build/fuzz/load FILE         repeat a finding, which is saved in build/fuzz

FUZZ_SECONDS ?= 60
FUZZ_BYTES ?= 16384
FUZZ_BUILD := $(BUILD)/fuzz

.PHONY: fuzz

fuzz:
	$(MAKE) BUILD=$(FUZZ_BUILD) CC=clang CFLAGS='$(SANITIZE) -fsanitize=fuzzer-no-link' \
		$(FUZZ_BUILD)/load
	fuzz/seed $(FUZZ_BUILD)/corpus $(FUZZ_BYTES)
	$(FUZZ_BUILD)/load -dict=fuzz/words.dict -max_len=$(FUZZ_BYTES) -timeout=20 \
		-max_total_time=$(FUZZ_SECONDS) -artifact_prefix=$(FUZZ_BUILD)/ $(FUZZ_ARGS) \
		$(FUZZ_BUILD)/corpus

FUZZED_OBJECTS := $(filter-out $(BUILD)/src/tui/% $(BUILD)/src/cli/%,$(OBJECTS))

$(BUILD)/load: $(BUILD)/fuzz/load.o $(FUZZED_OBJECTS)
	$(CC) $(CFLAGS) -fsanitize=fuzzer $(LDFLAGS) -o $@ $^ $(LIBRARIES)

-include $(BUILD)/fuzz/load.d

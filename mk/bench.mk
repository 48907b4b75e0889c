# make bench                       measure everything, on inputs generated under build/bench
# make bench BENCH_ARGS=--help     choose sections, formats and sizes, or add files and peers

PYTHON ?= python3

.PHONY: bench

bench: $(BUILD)/flametop
	@scripts/install-deps python3 time zstd >&2
	@$(PYTHON) -B -m bench --build $(BUILD) $(BENCH_ARGS)

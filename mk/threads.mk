# make test-threads    run the suites that start threads under ThreadSanitizer; needs clang

THREAD_SUITES := blame compare job load_job busy run terminal ahead pprof perf_data perf_source relay live recorder
THREADS_BUILD := $(BUILD)/threads

.PHONY: test-threads

# A race in the program on a pseudo-terminal fails its test through the exit status. One test
# sends SIGSEGV, which must reach the program, and quitting leaves a busy thread unjoined on purpose.
test-threads:
	$(MAKE) BUILD=$(THREADS_BUILD) CC=clang CFLAGS='-O1 -g -Werror -fsanitize=thread' \
		$(THREADS_BUILD)/flametop $(THREADS_BUILD)/run-tests
	for suite in $(THREAD_SUITES); do \
		TSAN_OPTIONS=halt_on_error=1:handle_segv=0:report_thread_leaks=0 \
		CK_RUN_SUITE=$$suite \
			$(THREADS_BUILD)/run-tests || exit; \
	done


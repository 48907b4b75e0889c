# The tests are linked so that tests/trust/memory_test.c can make any allocation fail.

WRAPPED := malloc calloc realloc reallocarray strdup vasprintf

$(BUILD)/run-tests: LIBRARIES += $(WRAPPED:%=-Wl,--wrap=%)

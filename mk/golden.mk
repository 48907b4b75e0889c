# make update-golden    rewrite the screens in tests/tui/golden; `git diff` shows what changed

.PHONY: update-golden

update-golden: $(BUILD)/run-tests
	UPDATE_GOLDEN=1 CK_RUN_SUITE=golden $(BUILD)/run-tests

# make install      the program, its man page and its completions, under DESTDIR and PREFIX
# make uninstall    remove them again
# make docs         remake docs/reference.md; `make check-docs` fails when it has drifted

PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
MANDIR ?= $(PREFIX)/share/man
BASHDIR ?= $(PREFIX)/share/bash-completion/completions
ZSHDIR ?= $(PREFIX)/share/zsh/site-functions
FISHDIR ?= $(PREFIX)/share/fish/vendor_completions.d
INSTALL ?= install

GENERATOR := $(BUILD)/tools/generate
GENERATOR_OBJECTS := $(addprefix $(BUILD)/tools/,generate.o manual.o completions.o)
SHARE := $(BUILD)/share

.PHONY: install uninstall docs check-docs

# So that `make && sudo make install` compiles nothing as root.
all: $(addprefix $(SHARE)/flametop.,1 bash zsh fish)

$(GENERATOR): $(GENERATOR_OBJECTS) $(OBJECTS)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBRARIES)

$(SHARE)/%.1: LANGUAGE_OF_TEMPLATE = roff
$(SHARE)/%.md: LANGUAGE_OF_TEMPLATE = markdown
LANGUAGE_OF_TEMPLATE = $(subst .,,$(suffix $@))

$(SHARE)/%: packaging/%.in $(GENERATOR)
	@mkdir -p $(@D)
	$(GENERATOR) $(LANGUAGE_OF_TEMPLATE) <$< >$@

install: all
	$(INSTALL) -D -m 755 $(BUILD)/flametop "$(DESTDIR)$(BINDIR)/flametop"
	$(INSTALL) -D -m 644 $(SHARE)/flametop.1 "$(DESTDIR)$(MANDIR)/man1/flametop.1"
	$(INSTALL) -D -m 644 $(SHARE)/flametop.bash "$(DESTDIR)$(BASHDIR)/flametop"
	$(INSTALL) -D -m 644 $(SHARE)/flametop.zsh "$(DESTDIR)$(ZSHDIR)/_flametop"
	$(INSTALL) -D -m 644 $(SHARE)/flametop.fish "$(DESTDIR)$(FISHDIR)/flametop.fish"

uninstall:
	rm -f "$(DESTDIR)$(BINDIR)/flametop" "$(DESTDIR)$(MANDIR)/man1/flametop.1" \
		"$(DESTDIR)$(BASHDIR)/flametop" "$(DESTDIR)$(ZSHDIR)/_flametop" \
		"$(DESTDIR)$(FISHDIR)/flametop.fish"

docs: $(SHARE)/reference.md
	cp $< docs/reference.md

check-docs: $(SHARE)/reference.md $(SHARE)/flametop.1
	diff -u docs/reference.md $< || { echo "The reference is stale. Run: make docs" >&2; false; }
	mandoc -Tlint $(SHARE)/flametop.1

-include $(GENERATOR_OBJECTS:.o=.d)

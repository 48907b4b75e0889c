# make static       build/flametop-static, which needs nothing of the machine it is copied to
# make deps deb     build/flametop_VERSION_ARCH.deb; with `deb`, `deps` adds dpkg-dev
# make dist         build/flametop-VERSION.tar.gz

ARCHIVE := $(BUILD)/flametop-$(VERSION).tar.gz

.PHONY: static deb dist

static: $(BUILD)/flametop-static

$(BUILD)/flametop-static: LINKAGE = --static
$(BUILD)/flametop-static: $(BUILD)/src/main.o $(OBJECTS)
	$(CC) $(CFLAGS) $(LDFLAGS) -static -s -Wl,--gc-sections -o $@ $^ $(LIBRARIES)

deb: all
	rm -rf $(BUILD)/deb
	$(MAKE) install DESTDIR=$(BUILD)/deb/debian/flametop PREFIX=/usr \
		ZSHDIR=/usr/share/zsh/vendor-completions
	packaging/build-deb $(BUILD)/deb $(VERSION) $(BUILD)

# An unpacked archive has no index, and there every file outside the build is a source.
LIST_SOURCES = $(if $(wildcard .git),git ls-files -z,\
	find . \( -path ./build -o -path './$(BUILD)' \) -prune -o ! -type d -printf '%P\0')

dist:
	@mkdir -p $(BUILD)
	$(LIST_SOURCES) >$(BUILD)/sources
	LC_ALL=C sort -z $(BUILD)/sources | tar --create --gzip --file $(ARCHIVE) --owner=0 --group=0 \
		--numeric-owner --transform 's,^,flametop-$(VERSION)/,S' --null --files-from -

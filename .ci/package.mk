PREFIX ?= /usr/local

.PHONY: install uninstall deb test-system

# After `make`, `sudo make install` only copies: root seldom has Swift in its PATH, and should own nothing in .build.
install: $(if $(and $(SUDO_USER),$(wildcard .build/release/flipd-worker)),,build)
	PREFIX="$(PREFIX)" DESTDIR="$(DESTDIR)" .ci/install

uninstall:
	PREFIX="$(PREFIX)" DESTDIR="$(DESTDIR)" .ci/install --remove

deb: build
	@.ci/setup dpkg-dev
	@.ci/deb

# Needs root. make test-system ONLY="not clone" picks tests by name.
test-system: deb
	@.ci/setup test debootstrap systemd-container git man-db bash-completion zsh fish
	$(VENV)/pytest -q -p no:cacheprovider Tests/System -k "$(ONLY)"

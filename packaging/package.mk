PREFIX ?= /usr/local

.PHONY: install uninstall deb image test-system test-image test-on

# After `make`, `sudo make install` only copies: root seldom has Swift in its PATH, and should own nothing in .build.
install: $(if $(and $(SUDO_USER),$(wildcard .build/release/flipd-worker)),,build)
	PREFIX="$(PREFIX)" DESTDIR="$(DESTDIR)" packaging/install

uninstall:
	PREFIX="$(PREFIX)" DESTDIR="$(DESTDIR)" packaging/install --remove

deb: build
	@packaging/setup dpkg-dev
	@packaging/deb

# make image PACKAGES="fonts-lato libreoffice-calc-nogui" adds Debian packages to the image.
image: build
	@packaging/setup dpkg-dev mmdebstrap umoci jq uidmap
	@deb=$$(packaging/deb) && packaging/image "$$deb" $(PACKAGES)

# Needs root. Where Docker has brought a runc, apt would remove Docker to make room for Debian's.
test-image: image
	@packaging/setup test podman
	@command -v runc >/dev/null || packaging/setup runc
	$(PYTEST) -ra Tests/Image

# Needs root. make test-system ONLY="not clone" picks tests by name.
test-system: deb
	@packaging/setup test debootstrap systemd-container git man-db bash-completion zsh fish
	$(PYTEST) -ra Tests/System -k "$(ONLY)"

# Needs root. It builds flipd and makes a target on another release of Debian.
SUITE = trixie
TARGET = test

test-on:
	@packaging/setup mmdebstrap git jq
	packaging/test-on $(SUITE) make $(TARGET)

#!/bin/bash
# What this machine's apt and dpkg know. The other scripts source it.

is_installed() {
  [[ $(dpkg-query -W -f '${db:Status-Status}' "$1" 2>/dev/null) == installed ]]
}

# One source that is out of reach need not stop the others from serving.
update_lists() {
  local sudo=()
  ((EUID == 0)) || sudo=(sudo)
  "${sudo[@]}" apt-get update -qq >&2 || true
}

# first_offered PACKAGE... prints the first that is installed or can be, or else the last. Releases differ in what they have.
first_offered() {
  local package
  for package; do
    is_installed "$package" && break
    command -v apt-get >/dev/null || break
    # shellcheck disable=SC2016
    [[ $(apt-get indextargets --format '$(FILENAME)') ]] || update_lists
    [[ $(LC_ALL=C apt-cache policy "$package") =~ Candidate:\ [0-9] ]] && break
  done
  echo "$package"
}

# heif_plugins CODEC... prints the packages that a libheif with plugins has them in. Ubuntu only suggests some.
heif_plugins() {
  local related codec
  related=$(dpkg-query -W -f '${Depends} ${Recommends} ${Suggests}' libheif1 2>/dev/null) || return 0
  for codec; do
    if [[ $related == *libheif-plugin-$codec* ]]; then echo "libheif-plugin-$codec"; fi
  done
}

# Prints the name of this machine's release, such as bookworm.
debian_release() {
  # shellcheck source=/dev/null
  (. /etc/os-release && echo "$VERSION_CODENAME")
}

# Prints this machine's sources of Debian's packages, as lines of a sources.list. Those of security updates are among them.
debian_sources() {
  local sources
  for _ in 1 2; do
    # shellcheck disable=SC2016
    sources=$(apt-get indextargets --format 'deb $(REPO_URI) $(CODENAME) main' 'Component: main' 'Origin: Debian' |
      grep -E " $(debian_release)(-updates|-security)? " | sort -u -k3,3) && echo "$sources" && return
    update_lists
  done
  echo "apt knows no Debian mirror for $(debian_release); this needs a machine that runs Debian" >&2
  return 1
}

# Prints the address of the Debian mirror that this machine uses.
debian_mirror() {
  debian_sources | awk 'NR == 1 { print $2 }'
}

# Prints this machine's settings for its mirror, so that apt in another root reaches it in the same way.
mirror_settings() {
  apt-config dump Acquire::http Acquire::https Acquire::Check-Valid-Until Acquire::Check-Date
}

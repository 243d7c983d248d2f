# shellcheck shell=bash
# Sourced by the scripts that start real servers. Installs the system packages that the
# test-servers module needs; the servers themselves it installs on first use. The browser and
# promtool are installed by the scripts that need them.

install_server_tools() {
  local packages=()
  command -v npm >/dev/null || packages+=(npm)
  command -v xz >/dev/null || packages+=(xz-utils)
  if [[ $(uname -m) == x86_64 ]]; then
    command -v gcc >/dev/null && [[ -f /usr/include/stdio.h ]] || packages+=(gcc libc6-dev)
  else
    command -v qemu-x86_64 >/dev/null || packages+=(qemu-user)
    command -v x86_64-linux-gnu-gcc >/dev/null || packages+=(gcc-x86-64-linux-gnu)
    [[ -f /usr/x86_64-linux-gnu/include/stdio.h ]] || packages+=(libc6-dev-amd64-cross)
  fi
  ((${#packages[@]} == 0)) || install_packages "${packages[@]}"
}

install_browser() {
  command -v chromium >/dev/null || install_packages chromium fonts-dejavu-core
}

# Unpacked, not installed: Debian 12 has it in the package of the server, which would start on 9090.
install_promtool() {
  local home=${XDG_CACHE_HOME:-$HOME/.cache}/weir/test-servers/promtool package=promtool
  PATH=$PATH:$home/usr/bin
  command -v promtool >/dev/null && return
  update_packages promtool || return
  [[ -n $(apt-cache search --names-only '^promtool$') ]] || package=prometheus
  mkdir -p "$home"
  (cd "$home" && apt-get -qq download "$package" && dpkg-deb -x ./*.deb . && rm ./*.deb) >&2
}

install_packages() {
  update_packages "$@" && apt_get install --no-install-recommends "$@"
}

# Fetches the lists of packages, on the way to those that are named.
update_packages() {
  if ! command -v apt-get >/dev/null; then
    echo "Install what Debian calls: $*" >&2
    return 1
  fi
  echo "Installing $*..." >&2
  apt_get update
}

apt_get() {
  local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq)
  ((EUID == 0)) || apt=(sudo "${apt[@]}")
  "${apt[@]}" "$@" >&2
}

# Installing Mosquitto's package would start a service, so it is unpacked into the cache, and only
# its libraries are installed.
unpack_mosquitto() (
  home=${XDG_CACHE_HOME:-$HOME/.cache}/weir/test-servers/mosquitto
  PATH=$home/usr/sbin:$PATH:/usr/sbin
  [[ $(mosquitto -h 2>/dev/null) == *MQTT* ]] && return 0
  mkdir -p "$home" && cd "$home" && rm -f mosquitto_*.deb && update_packages mosquitto &&
    apt-get -qq download mosquitto >&2 &&
    apt_get satisfy --no-install-recommends "$(dpkg-deb --field mosquitto_*.deb Depends)" &&
    dpkg-deb --extract mosquitto_*.deb .
)

install_server_tools && unpack_mosquitto || exit

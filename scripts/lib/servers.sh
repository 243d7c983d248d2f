# shellcheck shell=bash
# Sourced by the scripts that start real servers. Installs the system packages that the
# test-servers module needs; the servers themselves it installs on first use.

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
  ((${#packages[@]})) || return 0

  if ! command -v apt-get >/dev/null; then
    echo "Install what Debian calls: ${packages[*]}" >&2
    return 1
  fi
  echo "Installing ${packages[*]}..." >&2
  local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq)
  ((EUID == 0)) || apt=(sudo "${apt[@]}")
  { "${apt[@]}" update && "${apt[@]}" install --no-install-recommends "${packages[@]}"; } >&2
}

install_server_tools || exit

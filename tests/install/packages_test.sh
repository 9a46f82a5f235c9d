#!/usr/bin/env bash
# Installs a build, or makes a package of it and unpacks that, and checks the result.
# Usage: packages_test.sh BUILD install|TGZ|DEB
set -euo pipefail
build=$1
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

case $2 in
  install)
    # Moving it shows that nothing remembers where it was put.
    cmake --install "$build" --prefix "$work/first" >/dev/null
    mv "$work/first" "$work/usr"
    ;;
  TGZ)
    cpack --config "$build/CPackConfig.cmake" -G TGZ -B "$work"
    mkdir "$work/usr"
    tar -xf "$work"/texprobe-*.tar.gz -C "$work/usr" --strip-components 1
    ;;
  DEB)
    { command -v dpkg-shlibdeps && command -v file; } >/dev/null || exit 77
    cpack --config "$build/CPackConfig.cmake" -G DEB -B "$work"
    [[ $(dpkg-deb --field "$work"/texprobe_*.deb Depends) == *libc6* ]]
    dpkg-deb --extract "$work"/texprobe_*.deb "$work"
    ;;
esac
bash "$(dirname "$0")/check_prefix.sh" "$work/usr"

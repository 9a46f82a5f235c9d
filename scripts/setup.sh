#!/usr/bin/env bash
# Installs what the build lacks, and says so: with apt where this user may, otherwise from
# conda-forge into .deps. If it can do neither, it names what is missing.
#
# Usage: setup.sh [cuda] [sass] [lint] [browser] [package] [portable] [fuzz] [classroom]
#   cuda   nvcc, even if this machine has no NVIDIA driver
#   sass   the disassembler for the tests of the machine code, if there is an nvcc
#   lint   clang-format, clang-tidy, shellcheck and ruff
#   browser  Chromium, Firefox, their driver and a validator, for the tests of the report and the schemas
#   package  what CPack needs for a .deb
#   portable  a compiler whose programs run on glibc 2.28
#   fuzz   clang and libFuzzer
#   classroom  Emscripten, and the libraries of the labs' page
set -euo pipefail
[ -z "${TEXPROBE_NO_SETUP:-}" ] || exit 0
cd "$(dirname "$0")/.."
deps=$PWD/.deps
PATH=$deps/host/bin:$PATH:$deps/nvcc/bin:$deps/sass/bin:$deps/lint/bin:$deps/ruff/bin:$deps/node/bin:/usr/local/cuda/bin
wishes=" $* "

say() { echo "setup: $*" >&2; }
have() { command -v "$1" >/dev/null; }

# Prints those of the Debian packages named that are not installed.
absent() {
  local package
  for package in "$@"; do
    dpkg-query -W -f '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' || echo "$package"
  done
}

with_apt() {
  local root=(env DEBIAN_FRONTEND=noninteractive)
  have apt-get || return 1
  if [ "$(id -u)" -ne 0 ]; then
    have sudo || return 1
    sudo -n true 2>/dev/null || { [ -t 0 ] && say "apt needs root for $*" && sudo -v; } || return 1
    root=(sudo "${root[@]}")
  fi
  say "installing with apt: $*"
  "${root[@]}" apt-get update -qq || true
  "${root[@]}" apt-get install -y -qq --no-install-recommends "$@" >/dev/null
}

# with_conda FOLDER PACKAGE...
with_conda() {
  local folder=$deps/$1 tool
  shift
  for tool in micromamba mamba conda; do
    have "$tool" || continue
    say "installing from conda-forge into $folder: $*"
    "$tool" create --yes --quiet --prefix "$folder" --override-channels --channel conda-forge "$@" >/dev/null && return
    rm -rf "$folder"
  done
  return 1
}

host_packages=(g++ cmake ninja-build libboost-dev libcxxopts-dev libspdlog-dev libfmt-dev
  nlohmann-json3-dev rapidjson-dev libutf8proc-dev libgtest-dev libgmock-dev)
if [ ! -f "$deps/host/include/rapidjson/reader.h" ]; then
  mapfile -t missing < <(absent "${host_packages[@]}")
  if [ "${#missing[@]}" -gt 0 ] && ! with_apt "${missing[@]}" &&
    ! with_conda host gxx=14 cmake ninja libboost-devel cxxopts spdlog nlohmann_json rapidjson libutf8proc gtest gmock; then
    say "these Debian packages are missing: ${missing[*]}"
    say "install them as root, or put micromamba on the PATH; TEXPROBE_NO_SETUP=1 skips this check"
    exit 1
  fi
fi

# CMake has npm fetch the library that draws the report's charts.
have npm || with_apt npm || with_conda node nodejs ||
  say "npm is missing, so reports will have tables and no charts"

if [[ $wishes == *" browser "* ]]; then
  if ! have chromium && ! have chromium-browser && ! have google-chrome; then
    with_apt chromium || say "Chromium is missing, so the report cannot be tested in a browser"
  fi
  have firefox-esr || have firefox || with_apt firefox-esr ||
    say "Firefox is missing, so the report and the labs' page are not tested in it"
  if have npm && [ ! -d "$deps/browser/node_modules/ajv" ]; then
    say "installing with npm into $deps/browser: playwright-core ajv"
    # Later versions of playwright-core refuse Debian 12's Node.js 18.
    npm install --silent --no-save --ignore-scripts --prefix "$deps/browser" playwright-core@1.61.1 ajv@8.20.0 ||
      say "playwright-core and ajv are missing, so the report and the schemas cannot be tested"
  fi
fi

# wished WISH WHAT PACKAGE...: Debian packages without which WHAT.
wished() {
  [[ $wishes == *" $1 "* ]] || return 0
  mapfile -t missing < <(absent "${@:3}")
  [ "${#missing[@]}" -eq 0 ] || with_apt "${missing[@]}" || say "without ${missing[*]}, $2"
}
wished package "no .deb can be made" dpkg-dev file
wished fuzz "the parsers cannot be fuzzed" clang-22 libclang-rt-22-dev

if [[ $wishes == *" portable "* ]] && [ ! -d "$deps/portable" ]; then
  with_conda portable gxx=12 "sysroot_linux-$(uname -m | sed s/x86_64/64/)=2.28" ||
    say "micromamba is not on the PATH, so the program will need this machine's glibc, and not just 2.28"
fi

if [[ $wishes == *" classroom "* ]] &&
  ! [[ -f $deps/classroom/include/rapidjson/reader.h && -d $deps/classroom/node_modules/marked ]]; then
  # Debian's Emscripten is too old for C++20's ranges.
  [ -f "$deps/classroom/include/rapidjson/reader.h" ] ||
    with_conda classroom emscripten=4.0.9 libboost-headers cxxopts fast_float nlohmann_json rapidjson spdlog || {
    say "the labs' page needs Emscripten from conda-forge; put micromamba on the PATH"
    exit 1
  }
  say "installing with npm into $deps/classroom: marked"
  PATH=$deps/classroom/bin:$PATH npm install --silent --no-save --ignore-scripts --prefix "$deps/classroom" marked@18.4.4
fi

if ! have nvcc && { [[ $wishes == *" cuda "* ]] || have nvidia-smi; }; then
  # CUDA 13 needs driver 580, and knows no GPU older than compute capability 7.5.
  version=13.0
  if have nvidia-smi && nvidia-smi --query-gpu=driver_version,compute_cap --format=csv,noheader |
    awk -F, '$1 + 0 < 580 || $2 + 0 < 7.5 { old = 1 } END { exit !old }'; then
    version=12.9
  fi
  with_conda nvcc "cuda-nvcc-impl=$version" "cuda-cudart-static=$version" "cuda-nvrtc=$version" ||
    say "nvcc is missing, so no GPU can be probed; install the CUDA Toolkit, or put micromamba on the PATH"
fi

if [[ $wishes == *" sass "* ]] && have nvcc && ! { have cuobjdump && have nvdisasm; }; then
  version=$(nvcc --version | sed -nE 's/.*release ([0-9.]+),.*/\1/p')
  with_conda sass "cuda-cuobjdump=$version" "cuda-nvdisasm=$version" ||
    say "cuobjdump or nvdisasm is missing, so the tests of the machine code cannot run"
fi

# Older versions of clang-tidy cannot read CUDA 13's headers, and each clang-format has its own taste.
if [[ $wishes == *" lint "* ]] && [ ! -d "$deps/lint" ]; then
  mapfile -t missing < <(absent clang-format-22 clang-tidy-22 shellcheck)
  if [ "${#missing[@]}" -gt 0 ] && ! with_apt "${missing[@]}" &&
    ! with_conda lint clang-format=22 clang-tools=22 shellcheck; then
    say "these Debian packages are missing: ${missing[*]}"
    exit 1
  fi
fi

if [[ $wishes == *" lint "* ]] && ! have ruff && ! with_conda ruff ruff; then
  say "ruff is missing; install it, or put micromamba on the PATH"
  exit 1
fi

#!/usr/bin/env bash
# Builds, runs, tests and checks gitops-lua. On Debian it installs the packages it needs.
set -euo pipefail
shopt -s nullglob

usage() {
  cat <<'END'
Usage: ./build.sh [COMMAND]
  (none)              build build/gitops-lua
  run ARG...          build it, and run it with these arguments
  install [--prefix DIR]
                      build it, and install it below DIR (/usr/local by default)
  package             make a .deb and a tarball, both statically linked, in build/packages
  test [FILE...]      run the tests, or only those named
  sanitize [FILE...]  the same, under ASan and UBSan
  coverage [FILE...]  the same, and then print how many lines of each C file ran
  fuzz [NAME] [SECONDS]
                      run the fuzz targets, or one of them, for that long each;
                      without SECONDS, a short pass with a fixed seed
  lint [C_FILE...]    check formatting, and run the linters and the type checker;
                      clang-tidy is slow, so it can be kept to some files
  fmt                 format the code
  docs                write docs/api.md from the annotations
  bench [NAME [PATH]] run the benchmarks, or one of them, perhaps on an input of your own
  tools               install the programs without which some tests skip: shells and the like
                      from Debian, and the reference tools from conda-forge into build/tools
END
}

caller_folder=$PWD
cd "$(dirname "${BASH_SOURCE[0]}")"
root=$PWD
PATH=$root/build/tools/bin:$PATH

# Each is DEBIAN_PACKAGE:PROOF, where the proof is a command, a header, a pkg-config name or a file.
BUILD_NEEDS=(
  gcc:cc make:make pkg-config:pkg-config libc6-dev:stdio.h lua5.4:lua5.4 liblua5.4-dev:lua5.4.pc
  libyaml-dev:yaml.h libfyaml-dev:libfyaml.h libssl-dev:openssl/sha.h
  libcrypt-dev:crypt.h libpcre2-dev:libpcre2-8.pc libutf8proc-dev:utf8proc.h zlib1g-dev:zlib.h
  libedit-dev:histedit.h libunistring-dev:unistr.h
)
TEST_NEEDS=(tzdata:/usr/share/zoneinfo/UTC perl:prove python3:python3 git:git)
# Tests that need one of these, or of CONDA_TOOLS, skip without it.
OPTIONAL_NEEDS=(
  zsh:zsh fish:fish mandoc:mandoc pre-commit:pre-commit curl:curl
  cmark-gfm:cmark-gfm git-lfs:git-lfs git-crypt:git-crypt
)
LINT_NEEDS=(clang-format:clang-format clang-tidy:clang-tidy lua-check:luacheck shellcheck:shellcheck pyflakes3:pyflakes3)
FUZZ_NEEDS=(clang:clang libclang-rt-dev:libclang_rt.fuzzer python3:python3)
BENCH_NEEDS=(python3:python3 time:/usr/bin/time)
CONDA_TOOLS=(kubernetes-helm kustomize go-yq kubernetes-client kubernetes-server etcd stylua lua-language-server actionlint gh)

LUA_FOLDERS=(stdlib recipes t)

die() {
  echo "build.sh: $*" >&2
  exit 2
}

has() {
  case $1 in
    *.h) cc -E -include "$1" - </dev/null >/dev/null 2>&1 ;;
    *.pc) pkg-config --exists "${1%.pc}" 2>/dev/null ;;
    libclang_rt.*) compgen -G "$(clang -print-resource-dir 2>/dev/null)/lib/*/$1*" >/dev/null ;;
    /*) [[ -e $1 ]] ;;
    *) command -v "$1" >/dev/null ;;
  esac
}

need() {
  local pair missing=() as_root=()
  for pair in "$@"; do
    has "${pair#*:}" || missing+=("${pair%%:*}")
  done
  ((${#missing[@]})) || return 0
  has apt-get || die "install your system's equivalents of these Debian packages: ${missing[*]}"
  if ((EUID != 0)); then
    has sudo || die "as root, run: apt-get install ${missing[*]}"
    as_root=(sudo)
  fi
  echo "build.sh: installing the system packages ${missing[*]}" >&2
  "${as_root[@]}" apt-get update -qq >&2
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

install_tools() {
  has micromamba || die "install micromamba, or put these from conda-forge on PATH: ${CONDA_TOOLS[*]}"
  echo "build.sh: installing ${CONDA_TOOLS[*]} into build/tools" >&2
  micromamba create -y -q -p "$root/build/tools" -c conda-forge --override-channels "${CONDA_TOOLS[@]}" >&2
}

need_tools() {
  local tool
  for tool in "$@"; do
    has "$tool" || install_tools
  done
}

build() {
  need "${BUILD_NEEDS[@]}"
  make -s -j"$(nproc)" "$@" >&2
}

install_below() {
  local prefix
  case $#:${1-} in
    0:) prefix=/usr/local ;;
    1:--prefix=?*) prefix=${1#*=} ;;
    2:--prefix) prefix=$2 ;;
  esac
  [[ ${prefix-} ]] || die "install takes --prefix DIR, and nothing else"
  # The shell expands no ~ after an equals sign.
  [[ $prefix != \~/* ]] || prefix=$HOME/${prefix#*/}
  [[ $prefix == /* ]] || prefix=$caller_folder/$prefix
  build
  PREFIX=$prefix make -s install ||
    die "cannot install below $prefix; run this as root, or give --prefix ~/.local"
  echo "build.sh: installed ${DESTDIR-}$prefix/bin/gitops-lua" >&2
}

package() {
  has dpkg-deb || die "packages are made on Debian or Ubuntu, whose licence notices they copy"
  build all build/static/gitops-lua
  .ci/package
}

sources() {
  find core lua t -name "$1" | sort
}

scripts() {
  echo build.sh
  grep -rlE "^#!/usr/bin/env $1" .ci t | sort
}

# Runs the given tests, or all of them, against the build in the folder $1.
run_tests() {
  export GITOPS_LUA=$root/$1/gitops-lua GITOPS_LUA_BUILD=$root/$1
  shift
  need "${TEST_NEEDS[@]}"
  local tests=("$@")
  (($#)) || mapfile -t tests < <(find t -name '*.t' -o -name '*_test.lua' -o -name '*_test.c' | sort)
  prove -j"$(nproc)" --exec t/run "${tests[@]}"
}

coverage() {
  local status=0
  build COVERAGE=1 all c-tests
  find build/coverage -name '*.gcda' -delete
  run_tests build/coverage "$@" || status=$?
  find core lua -name '*.c' | sort | sed 's|^|build/coverage/|' | xargs gcov --no-output | paste - -
  return "$status"
}

fuzz() {
  local names=() name
  [[ ${1:-0} == *[!0-9]* ]] && names=("$1") && shift
  ((${#names[@]})) || mapfile -t names < <(basename -s _fuzz.c t/fuzz/*_fuzz.c)
  [[ -f t/fuzz/${names[0]}_fuzz.c ]] || die "there is no fuzz target '${names[0]}'; see t/fuzz"
  need "${FUZZ_NEEDS[@]}"
  build FUZZ=1 fuzzers
  for name in "${names[@]}"; do
    t/fuzz/run "$name" "$@"
  done
}

check_types() {
  local log=build/type-check.log
  mkdir -p build
  lua-language-server --check=stdlib --configpath="$root/.luarc.json" --checklevel=Warning \
    --logpath=build/language-server --metapath=build/language-server/meta >"$log" ||
    { tr '\r' '\n' <"$log" | grep -v '^[>= ]*[0-9/]*.*Found\|^[>= ]*[0-9/]*$' >&2 && false; }
}

lint() {
  need "${BUILD_NEEDS[@]}" "${LINT_NEEDS[@]}"
  need_tools stylua lua-language-server actionlint
  sources '*.[ch]' | xargs clang-format --dry-run --Werror
  stylua --check "${LUA_FOLDERS[@]}"
  luacheck --quiet "${LUA_FOLDERS[@]}"
  scripts bash | xargs shellcheck --external-sources
  scripts python3 | tail -n +2 | xargs pyflakes3
  actionlint recipes/ci/github-workflow.yaml
  check_types
  make -s -k -j"$(nproc)" tidy ${1:+"TIDY_FILES=$*"}
}

format() {
  need clang-format:clang-format
  need_tools stylua
  sources '*.[ch]' | xargs clang-format -i
  stylua "${LUA_FOLDERS[@]}"
}

bench() {
  build
  need "${BENCH_NEEDS[@]}"
  export GITOPS_LUA=$root/build/gitops-lua
  local benchmark benchmarks=(t/bench/*.bench)
  if (($#)); then
    benchmarks=("t/bench/$1.bench")
    [[ -f ${benchmarks[0]} ]] || die "there is no benchmark '$1'; see t/bench"
    shift
  fi
  for benchmark in "${benchmarks[@]}"; do
    (cd "$caller_folder" && "$root/$benchmark" "$@")
  done
}

command=${1:-build}
shift || true
case $command in
  build) build ;;
  run) build; cd "$caller_folder"; exec "$root/build/gitops-lua" "$@" ;;
  install) install_below "$@" ;;
  package) package ;;
  test) build all c-tests; run_tests build "$@" ;;
  sanitize) build SANITIZE=1 all c-tests; run_tests build/sanitize "$@" ;;
  coverage) coverage "$@" ;;
  fuzz) fuzz "$@" ;;
  lint) lint "$@" ;;
  fmt) format ;;
  docs) build; cp build/api.md docs/api.md ;;
  bench) bench "$@" ;;
  tools) need "${OPTIONAL_NEEDS[@]}"; install_tools ;;
  help | -h | --help) usage ;;
  *) usage >&2; exit 2 ;;
esac

# shellcheck shell=bash
# What the scripts share: installing Debian's packages, providing Kokkos, and building. Each step
# first looks whether it is needed. Messages go to standard error.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
cache=${QUINTET_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/quintet}
# A compilation takes up to 1.5 GB, so a job needs both a CPU and 2 GB.
cpus=$(env -u OMP_NUM_THREADS nproc)
memory_for=$(($(getconf _PHYS_PAGES) * $(getconf PAGESIZE) / 2000000000))
jobs=${QUINTET_JOBS:-$((memory_for < 1 ? 1 : memory_for < cpus ? memory_for : cpus))}
may_install=yes

# Debian's binary Kokkos has no threads, so it is built from the source package that holds it.
trilinos_tarball=trilinos_13.2.0.orig.tar.gz
trilinos_sha256=0ddb47784ba7b8a6b9a07a4822b33be508feb4ccd54301b2a5d10c9e54524b90
kokkos_prefix=$cache/kokkos-3.4.01-openmp

# shellcheck disable=SC2034  # used by the scripts that source this file
{
  build_packages=(ccache cmake g++ libcli11-dev libfmt-dev libhdf5-openmpi-dev liblapack-dev
    libmetis-dev libopenmpi-dev libpng-dev libpugixml-dev librandom123-dev libsleef-dev
    libyaml-cpp-dev ninja-build nlohmann-json3-dev openmpi-bin zlib1g-dev)
  test_packages=(libgtest-dev python3 python3-h5py python3-numpy python3-yaml)
}

say() { printf '== %s\n' "$*" >&2; }

die() {
  printf 'error: %s\n' "$*" >&2
  exit 1
}

# quietly COMMAND...: shows the command's output only if it fails.
quietly() {
  local output
  output=$("$@" 2>&1) || {
    printf '%s\n' "$output" >&2
    die "this failed: $*"
  }
}

is_installed() { [[ $(dpkg-query -W -f '${db:Status-Status}\n' "$1" 2>/dev/null) == installed* ]]; }

# install_packages PACKAGE...: installs those that are missing. Without apt, CMake says what is.
install_packages() {
  [[ $may_install == yes ]] && command -v apt-get >/dev/null || return 0
  local package missing=() as_root=()
  for package in "$@"; do is_installed "$package" || missing+=("$package"); done
  ((${#missing[@]} > 0)) || return 0

  say "Installing Debian packages: ${missing[*]}"
  if ((EUID != 0)); then
    command -v sudo >/dev/null ||
      die "that needs root, and there is no sudo. As root, run: apt-get install ${missing[*]}"
    as_root=(sudo)
  fi
  local apt=("${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -q -o DPkg::Lock::Timeout=300)
  # One broken source fails the update, yet the others may hold all that is needed.
  "${apt[@]}" -q update >&2 || true
  quietly "${apt[@]}" install -y --no-install-recommends "${missing[@]}"
}

# from_conda_forge PROGRAM PACKAGE...: installs a tool that Debian 12 lacks in $cache/PROGRAM.
from_conda_forge() {
  [[ ! -x $cache/$1/bin/$1 ]] || return 0
  command -v micromamba >/dev/null || die "$1 comes from conda-forge. Put micromamba on PATH."
  say "Installing $1 from conda-forge in $cache/$1"
  quietly micromamba create --yes --prefix "$cache/$1" --channel conda-forge "${@:2}"
}

# Prints the folder of the KokkosConfig.cmake that the user has pointed CMake at, if any.
supplied_kokkos() {
  local prefix prefixes folder
  IFS=':;' read -ra prefixes <<<"${Kokkos_ROOT:-}:${CMAKE_PREFIX_PATH:-}"
  for prefix in "${prefixes[@]}"; do
    for folder in "$prefix" "$prefix"/lib*/cmake/Kokkos "$prefix"/lib/*/cmake/Kokkos; do
      if [[ -n $prefix && -f $folder/KokkosConfig.cmake ]]; then
        printf '%s\n' "$folder"
        return 0
      fi
    done
  done
}

tarball_is_intact() {
  [[ -f $1 && $(sha256sum <"$1") == "$trilinos_sha256 "* ]]
}

# download_trilinos FOLDER: fetches the tarball from the machine's own apt sources. apt is given a
# private list and state, so this needs no root and leaves /etc/apt alone.
download_trilinos() {
  local work=$1
  mkdir -p "$work/lists/partial" "$work/sources"
  local file
  for file in /etc/apt/sources.list /etc/apt/sources.list.d/*.{list,sources}; do
    [[ -r $file ]] || continue
    sed -E 's/^(\s*)deb(\s)/\1deb-src\2/; s/^Types:.*/Types: deb-src/' "$file" \
      >"$work/sources/${file##*/}"
  done
  local apt=(apt-get -q -o Dir::Etc::SourceList=/dev/null -o "Dir::Etc::SourceParts=$work/sources"
    -o "Dir::State::Lists=$work/lists" -o "Dir::Cache=$work" -o "APT::Sandbox::User=$(id -un)")
  # A source with no source packages fails the update, which matters only if the download fails.
  "${apt[@]}" update >"$work/update.log" 2>&1 || true
  (cd "$work" && "${apt[@]}" source --download-only trilinos) >>"$work/update.log" 2>&1 || true
  [[ -f $work/$trilinos_tarball ]] || {
    cat "$work/update.log" >&2
    die "apt could not fetch $trilinos_tarball (Debian 12 and 13 have it). Put it in $cache," \
      "or give your own Kokkos and Kokkos Kernels in CMAKE_PREFIX_PATH."
  }
  tarball_is_intact "$work/$trilinos_tarball" ||
    die "the SHA-256 of the downloaded $trilinos_tarball is not $trilinos_sha256"
  mv "$work/$trilinos_tarball" "$cache/"
}

# install_from_source SOURCE [CMAKE_OPTION...]
install_from_source() {
  quietly cmake -G Ninja -S "$1" -B "$1/build" -DCMAKE_BUILD_TYPE=Release -DCMAKE_CXX_STANDARD=20 \
    -DCMAKE_CXX_EXTENSIONS=OFF -DCMAKE_POSITION_INDEPENDENT_CODE=ON -DCMAKE_INSTALL_LIBDIR=lib \
    -DCMAKE_INSTALL_PREFIX="$kokkos_prefix" "${@:2}"
  quietly cmake --build "$1/build" --parallel "$jobs" --target install
}

build_kokkos() (
  mkdir -p "$cache"
  exec 9>"$cache/lock"
  flock 9 # another checkout may be doing the same
  [[ ! -f $kokkos_prefix/complete ]] || return 0

  work=$(mktemp -d -t quintet-kokkos-XXXXXX)
  trap 'rm -rf "$work"' EXIT
  if ! tarball_is_intact "$cache/$trilinos_tarball"; then
    say "Downloading the source of Kokkos (Debian's trilinos package, 166 MB)"
    download_trilinos "$work"
  fi
  say "Building Kokkos and Kokkos Kernels 3.4.01 with OpenMP in $kokkos_prefix"
  tar -xzf "$cache/$trilinos_tarball" -C "$work" --strip-components=2 --no-same-owner \
    --wildcards --no-wildcards-match-slash '*/packages/kokkos' '*/packages/kokkos-kernels'
  install_from_source "$work/kokkos" -DKokkos_ENABLE_OPENMP=ON -DKokkos_ENABLE_SERIAL=ON
  install_from_source "$work/kokkos-kernels" -DKokkos_ROOT="$kokkos_prefix" \
    -DKokkosKernels_ADD_DEFAULT_ETI=OFF
  touch "$kokkos_prefix/complete"
)

# cached BUILD_FOLDER NAME: the value of a variable in that folder's CMake cache.
cached() { sed -n "s/^$2:[A-Z]*=//p" "$1/CMakeCache.txt" 2>/dev/null || true; }

# is_configured BUILD_FOLDER: whether it was made for this checkout and the Kokkos now wanted.
is_configured() {
  local kokkos
  kokkos=$(cached "$1" Kokkos_DIR)
  [[ -f $1/build.ninja && $(cached "$1" CMAKE_HOME_DIRECTORY) -ef $root && -d $kokkos ]] || return 1
  local wanted
  wanted=$(supplied_kokkos)
  [[ -z $wanted || $wanted -ef $kokkos ]]
}

# configure PRESET BUILD_FOLDER [OPTION...]: provides Kokkos and configures, unless that has been
# done. Each CMake OPTION is turned on; those already on in the folder stay so.
configure() {
  local preset=$1 folder=$root/$2 option settings=()
  if is_configured "$folder"; then
    for option in "${@:3}"; do
      [[ $(cached "$folder" "$option") == ON ]] || settings+=("-D$option=ON")
    done
    ((${#settings[@]} == 0)) || quietly cmake -S "$root" -B "$folder" "${settings[@]}"
    return 0
  fi

  if [[ -z $(supplied_kokkos) && ! -f $kokkos_prefix/complete ]]; then
    [[ $may_install == yes ]] ||
      die "there is no Kokkos in CMAKE_PREFIX_PATH. Add one, or leave out --no-install."
    build_kokkos
  fi
  say "Configuring $folder"
  # A new warning from a user's compiler or libraries should not keep them from running.
  settings=(-DBUILD_TESTING=OFF -DCMAKE_COMPILE_WARNING_AS_ERROR=OFF)
  for option in "${@:3}"; do settings+=("-D$option=ON"); done
  quietly cmake -S "$root" --preset "$preset" --fresh "${settings[@]}" \
    -DQUINTET_KOKKOS_FALLBACK="$kokkos_prefix"
}

# build BUILD_FOLDER TARGET: says nothing if there is nothing to do.
build() {
  [[ $(ninja -C "$root/$1" -n "$2" 2>&1) != *"no work to do"* ]] || return 0
  say "Building in $root/$1"
  cmake --build "$root/$1" --parallel "$jobs" --target "$2" >&2
}

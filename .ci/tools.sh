# shellcheck shell=bash
# Installs the tools that the checks drive, and puts them on PATH. Sourced by .ci/run.

conda_packages=(
  act=0.2.87 actionlint=1.7.12 golangci-lint=2.12.2 shellcheck=0.11.0
  nodejs=24.16.0 pytest=9.1.1 python=3.15.1
)
npm_packages=(jest@30.5.2 turbo@2.11.14 vitest@4.1.12)
# Each pair is a program and the Debian package that has it.
debian_packages=(buildah:buildah busybox:busybox-static crun:crun ip:iproute2 unzip:unzip zip:zip)

as_root() {
  if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

install_debian_packages() {
  local pair missing=()
  for pair in "${debian_packages[@]}"; do
    command -v "${pair%%:*}" >/dev/null || missing+=("${pair#*:}")
  done
  [ ${#missing[@]} -gt 0 ] || return 0
  as_root apt-get update -qq
  as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "${missing[@]}"
}

install_tools() {
  local conda
  if ! conda=$(command -v micromamba || command -v conda); then
    echo "neither micromamba nor conda is on PATH; install one, or run only 'go test ./...'" >&2
    return 1
  fi
  rm -rf "$tools"
  "$conda" create --quiet --yes --prefix "$tools/conda" --override-channels --channel conda-forge "${conda_packages[@]}"
  npm install --silent --no-audit --no-fund --prefix "$tools/npm" "${npm_packages[@]}"
  touch "$tools/complete"
}

# The folder is named after the lists, so a changed version is installed afresh.
tools=${XDG_CACHE_HOME:-$HOME/.cache}/greenproof-ci/$(echo "${conda_packages[*]} ${npm_packages[*]}" | cksum | cut -d ' ' -f 1)
export PATH="$tools/conda/bin:$tools/npm/node_modules/.bin:$PATH:/usr/local/go/bin:/usr/sbin"
install_debian_packages
[ -e "$tools/complete" ] || install_tools

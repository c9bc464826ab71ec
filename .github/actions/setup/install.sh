#!/usr/bin/env bash
# Installs greenproof into a new folder and adds that to the job's PATH.
# Usage: install.sh source|URL
set -euo pipefail

fail() {
  echo "::error title=greenproof setup::$*"
  exit 1
}

build() {
  command -v go >/dev/null || fail "building greenproof needs Go on PATH; add actions/setup-go before this step"
  # The job's own Go settings may be meant for another platform or an older toolchain.
  GOFLAGS='' GOOS='' GOARCH='' GOWORK=off GOTOOLCHAIN=auto CGO_ENABLED=0 \
    go build -C "$GITHUB_ACTION_PATH/../../.." -trimpath -buildvcs=false -o "$PWD/" ./cmd/greenproof
}

download() {
  local arch archive sum=(sha256sum)
  case $RUNNER_ARCH in
    X64) arch=amd64 ;;
    ARM64) arch=arm64 ;;
    *) fail "there is no archive for $RUNNER_ARCH; set 'from: source'" ;;
  esac
  case $RUNNER_OS in
    Windows) archive=greenproof_windows_$arch.zip ;;
    macOS) archive=greenproof_darwin_$arch.tar.gz sum=(shasum -a 256) ;;
    *) archive=greenproof_linux_$arch.tar.gz ;;
  esac
  curl --fail --silent --show-error --location --retry 3 --remote-name-all "$1/$archive" "$1/checksums.txt"
  grep -F "  $archive" checksums.txt | "${sum[@]}" -c - || fail "$archive does not match its checksum"
  case $archive in
    *.zip) unzip -q "$archive" ;;
    *) tar -xzf "$archive" ;;
  esac
}

folder=$RUNNER_TEMP/greenproof-$$-$RANDOM
mkdir "$folder"
cd "$folder"
if [ "$1" = source ]; then build; else download "${1%/}"; fi
./greenproof --version
echo "$folder" >>"$GITHUB_PATH"

#!/usr/bin/env bash
# Builds one archive per platform, and checksums.txt, into a new folder.
# Usage: release-archives.sh VERSION FOLDER [OS/ARCH...]
. "$(dirname "$0")/lib.sh"

version=${1:?version} dist=${2:?folder}
shift 2
require_version "$version"
[ $# -gt 0 ] || set -- {linux,darwin,windows}/{amd64,arm64}
mkdir "$dist"
dist=$(realpath "$dist")
make_scratch

# With fixed times and owners, one commit always gives the same bytes.
committed=$(git log -1 --format=%cI)
for platform; do
  os=${platform%/*} arch=${platform#*/}
  name=greenproof_${os}_$arch
  mkdir "$scratch/$name"
  CGO_ENABLED=0 GOOS=$os GOARCH=$arch go build -trimpath -buildvcs=false \
    -ldflags "-s -w -X $(go list -m)/internal/cli.release=$version" -o "$scratch/$name/" ./cmd/greenproof
  install -m 644 LICENSE "$scratch/$name/"
  (
    cd "$scratch/$name" || exit
    touch -d "$committed" ./*
    if [ "$os" = windows ]; then
      TZ=UTC zip -qX "$dist/$name.zip" LICENSE greenproof.exe
    else
      tar --owner=0 --group=0 --numeric-owner -cf - LICENSE greenproof | gzip -n >"$dist/$name.tar.gz"
    fi
  )
done
(cd "$dist" && sha256sum greenproof_* | tee checksums.txt)

#!/usr/bin/env bash
# Builds the Dockerfile with buildah and runs the demo in the image. It needs no
# Docker engine and no registry: the builder image is made from the local Go.
# With --release it also builds the multi-architecture image into a folder.
. "$(dirname "$0")/lib.sh"
[ "$(id -u)" = 0 ] || [ -n "${_CONTAINERS_USERNS_CONFIGURED:-}" ] || exec buildah unshare bash ".ci/$(basename "$0")" "$@"
make_scratch

export CONTAINERS_STORAGE_CONF=$scratch/storage.conf BUILDAH_ISOLATION=chroot
printf '[storage]\ndriver = "vfs"\ngraphroot = "%s/graph"\nrunroot = "%s/run"\n' "$scratch" "$scratch" >"$CONTAINERS_STORAGE_CONF"

builder=$(buildah from scratch)
root=$(buildah mount "$builder")
mkdir -p "$root"/{bin,etc/ssl/certs,usr/local/go}
mkdir -m 1777 "$root/tmp"
cp "$(command -v busybox)" "$root/bin/sh"
ln -s sh "$root/bin/mkdir"
cp /etc/ssl/certs/ca-certificates.crt "$root/etc/ssl/certs/"
buildah config --env PATH=/usr/local/go/bin:/bin --env HOME=/root --env GOPATH=/go \
  --env GOTOOLCHAIN=local --env GOPROXY=off "$builder"
buildah commit --quiet --rm "$builder" localhost/go-builder:local >/dev/null

go mod download
offline=(
  --pull=never --build-arg BUILDER=localhost/go-builder:local
  --volume "$(go env GOROOT):/usr/local/go:ro"
  --volume "$(go env GOMODCACHE):/go/pkg/mod:ro"
  --volume "$(go env GOCACHE):/root/.cache/go-build"
)
buildah build --quiet "${offline[@]}" --build-arg VERSION=v1.2.3 --tag localhost/greenproof:test .
container=$(buildah from --pull=never localhost/greenproof:test)
buildah run "$container" -- /greenproof --version >"$scratch/out"
want_text "$scratch/out" v1.2.3
buildah run "$container" -- /greenproof demo | tee "$scratch/out"
want_text "$scratch/out" tasks-incomplete

if [ "${1:-}" = --release ]; then
  digest=$(bash .ci/release-image.sh v1.2.3 "oci:$scratch/oci" --quiet "${offline[@]}")
  for arch in amd64 arm64; do
    want_text "$scratch/oci/blobs/${digest/://}" "\"architecture\":\"$arch\""
  done
  echo "built $digest for amd64 and arm64"
fi

#!/usr/bin/env bash
# Builds the image for amd64 and arm64, pushes it, and prints its digest.
# Usage: release-image.sh VERSION DESTINATION [BUILDAH-BUILD-FLAG...]
# DESTINATION is docker://REGISTRY/NAME:TAG, or oci:FOLDER to publish nothing.
. "$(dirname "$0")/lib.sh"

version=${1:?version} destination=${2:?destination}
shift 2
require_version "$version"
make_scratch

list=localhost/greenproof-release:$$
for arch in amd64 arm64; do
  buildah build --iidfile "$scratch/id" --build-arg "GOARCH=$arch" --build-arg "VERSION=$version" \
    --label "org.opencontainers.image.version=$version" "$@" . >&2
  container=$(buildah from --pull=never "$(cat "$scratch/id")")
  buildah config --arch "$arch" --os linux "$container"
  buildah commit --quiet --rm --manifest "$list" "$container" "localhost/greenproof-$arch:$version" >&2
done
buildah manifest push --quiet --all --rm --digestfile "$scratch/digest" "$list" "$destination" >&2
cat "$scratch/digest"

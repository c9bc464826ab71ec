#!/usr/bin/env bash
# Runs .github/actions/setup under act: from source, from an archive, and from an
# archive that does not match its checksum.
. "$(dirname "$0")/lib.sh"

# act opens a socket to a public address whenever it starts, so it only ever
# runs in a network namespace that has nothing but loopback.
if [ "${1:-}" != --isolated ]; then
  go mod download
  namespaces=(--net)
  [ "$(id -u)" = 0 ] || namespaces+=(--map-root-user)
  exec unshare "${namespaces[@]}" sh -c 'ip link set lo up && exec "$@"' sh bash ".ci/$(basename "$0")" --isolated
fi
[ "$(ip -oneline link show up | wc -l)" = 1 ] || fail "refusing to start act with more than loopback up"
make_scratch

bash .ci/release-archives.sh v1.2.3 "$scratch/good" "linux/$(go env GOARCH)"
cp -r "$scratch/good" "$scratch/damaged"
echo >>"$scratch/damaged/greenproof_linux_$(go env GOARCH).tar.gz"

ACT_DISABLE_VERSION_CHECK=1 act workflow_dispatch -W .ci/setup-action.yml -P ubuntu-latest=-self-hosted \
  --action-offline-mode --action-cache-path "$scratch/act" --no-cache-server \
  --cache-server-addr 127.0.0.1 --artifact-server-addr 127.0.0.1 --container-daemon-socket - \
  -s GITHUB_TOKEN=dummy --env GITHUB_API_URL=http://127.0.0.1:1 --env "ARCHIVES=file://$scratch" \
  --env "GOCACHE=$(go env GOCACHE)" --env "GOMODCACHE=$(go env GOMODCACHE)" --env GOPROXY=off \
  >"$scratch/out" 2>&1 || { cat "$scratch/out" && fail "the workflow failed"; }
want_text "$scratch/out" "does not match its checksum"
grep 'Job succeeded' "$scratch/out"

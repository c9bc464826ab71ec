# shellcheck shell=bash
# Source this in place of lib.sh to run workflows. act opens a socket to a public
# address whenever it starts, so the script starts itself again in a network
# namespace that has nothing but loopback.
# shellcheck source=lib.sh
. "$(dirname "${BASH_SOURCE[0]}")/lib.sh"

if [ "${1:-}" != --isolated ]; then
  go mod download
  namespaces=(--net)
  [ "$(id -u)" = 0 ] || namespaces+=(--map-root-user)
  exec unshare "${namespaces[@]}" sh -c 'ip link set lo up && exec "$@"' sh bash ".ci/$(basename "$0")" --isolated
fi
[ "$(ip -oneline link show up | wc -l)" = 1 ] || fail "refusing to start act with more than loopback up"
make_scratch

# run_act EVENT [FLAG...] runs on this machine, and leaves the log in $scratch/out.
run_act() {
  ACT_DISABLE_VERSION_CHECK=1 act "$@" -P ubuntu-latest=-self-hosted \
    --action-offline-mode --action-cache-path "$scratch/act" --no-cache-server \
    --cache-server-addr 127.0.0.1 --artifact-server-addr 127.0.0.1 --container-daemon-socket - \
    -s GITHUB_TOKEN=dummy --env GITHUB_API_URL=http://127.0.0.1:1 \
    >"$scratch/out" 2>&1 || { cat "$scratch/out" && fail "the workflow failed"; }
}

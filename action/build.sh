#!/usr/bin/env bash
# Builds multidim for action.yml, from the action's own checkout.
#   build.sh key     prints the cache key and the binary's path as step outputs
#   build.sh build   builds the binary, unless the cache restored it
# It uses the runner's Go, which fetches a newer toolchain if go.mod asks for one.
# actions/setup-go would change PATH for the rest of the user's job.
set -euo pipefail
cd "$(dirname "$0")/.."

binary="$RUNNER_TEMP/multidim-action/multidim"
if [ "${RUNNER_OS:-}" = Windows ]; then binary="$binary.exe"; fi

# The names go as arguments, since git reads those of --stdin-paths from the top of a repository around the action.
sources=$(find go.mod go.sum action cmd contexts internal -type f ! -name '*_test.go' ! -path '*/testdata/*' |
  LC_ALL=C sort | tr '\n' '\0' | xargs -0 git hash-object --no-filters -- | git hash-object --stdin)

if [ "$1" = key ]; then
  echo "key=multidim-${RUNNER_OS:-}-${RUNNER_ARCH:-}-$sources"
  echo "path=$binary"
  exit
fi

if [ -x "$binary" ] && [ "$(cat "$binary.sources" 2>/dev/null)" = "$sources" ]; then exit; fi

go=$(command -v go || find "${RUNNER_TOOL_CACHE:-/opt/hostedtoolcache}/go" -maxdepth 4 -path '*/bin/go*' ! -name 'gofmt*' 2>/dev/null | sort -V | tail -n 1) || true
if [ -z "$go" ]; then
  echo '::error::multidim: this runner has no Go to build with%0Ahint: add actions/setup-go before this step, or set the input "binary"'
  exit 2
fi
CGO_ENABLED=0 GOTOOLCHAIN=auto GOWORK=off GOFLAGS='' GOOS='' GOARCH='' "$go" build -trimpath -buildvcs=false -o "$binary" ./cmd/multidim
echo "$sources" >"$binary.sources"

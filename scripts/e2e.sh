#!/usr/bin/env bash
# Runs the real action.yml under act, on changes that pass and that fail.
# It needs act, unshare and ip. act opens a socket towards a public address to
# choose its defaults, so it runs only where there is no network but loopback.
set -euo pipefail
for tool in act unshare ip; do
  command -v "$tool" >/dev/null || { echo "e2e: $tool is not on PATH" >&2; exit 2; }
done
if [ "${1:-}" != --offline ]; then
  go mod download
  exec unshare --net --map-root-user bash "$0" --offline "$@"
fi
ip link set lo up

binary=$(realpath "$2")
source=$(realpath "$(dirname "$0")/..")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export GIT_CONFIG_GLOBAL="$work/gitconfig" ACT_DISABLE_VERSION_CHECK=1 DOCKER_HOST="unix://$work/no-docker.sock"
git config --global user.name E2E
git config --global user.email e2e@example.com

# GitHub's cache service cannot be reached here, so its two steps do nothing and the action always builds.
cache_commit=$(sed -n 's|.*actions/cache/save@\([0-9a-f]*\).*|\1|p' "$source/action.yml")
for step in restore save; do
  mkdir -p "$work/cache/$step"
  printf 'name: %s\ninputs: {key: {}, path: {}}\nruns: {using: composite, steps: [{run: "true", shell: bash}]}\n' "$step" >"$work/cache/$step/action.yml"
done

mkdir "$work/repo"
cd "$work/repo"
git init --quiet --initial-branch=main
(cd "$source" && cp -r action.yml go.mod go.sum action cmd contexts internal "$work/repo")
printf 'format = 1\ncontexts = "lessons"\n' >multidim.toml
mkdir -p .github/workflows docs/adr lessons/ops/traps
printf 'statement = "A new instance type replaced every node."\npaths = ["*.tf"]\ntouches = ["instance_types"]\n' >lessons/ops/traps/nodes.toml
echo 'instance_types = ["small"]' >cluster.tf
cat >.github/workflows/gate.yml <<'WORKFLOW'
on: pull_request
jobs:
  gate:
    runs-on: ubuntu-latest
    steps:
      - run: git clone --quiet --depth=1 --branch=merge "file://$ORIGIN" .
      - id: multidim
        uses: ./
        with:
          binary: ${{ env.BINARY }}
      - run: echo "verdict=${{ steps.multidim.outputs.verdict }} checked=${{ steps.multidim.outputs.checked }}"
WORKFLOW
git add --all
git commit --quiet --message Base

# record CONSEQUENCES starts a change that adds a design document.
record() {
  git switch --quiet --force-create feature main
  mkdir -p docs/adr
  printf '# Queues\n## Context\nJobs are lost.\n## Decision\nUse a table.\n## Consequences\n%s\n' "$1" >docs/adr/1.md
}

# pull_request STATUS BINARY EXPECTED commits the change, and runs the workflow on its merge.
pull_request() {
  git add --all
  git commit --quiet --message Change
  git switch --quiet --force-create merge main
  git merge --quiet --no-ff --no-edit feature
  printf '{"pull_request": {"base": {"sha": "%s"}, "head": {"sha": "%s"}}}' "$(git rev-parse main)" "$(git rev-parse feature)" >"$work/event.json"
  local status=0
  XDG_CACHE_HOME="$work/act" XDG_CONFIG_HOME="$work/act" act pull_request --eventpath "$work/event.json" -P ubuntu-latest=-self-hosted --action-offline-mode \
    --no-cache-server --cache-server-addr 127.0.0.1 --artifact-server-addr 127.0.0.1 --container-daemon-socket - -s GITHUB_TOKEN=dummy \
    --local-repository "actions/cache@$cache_commit=$work/cache" --env "ORIGIN=$PWD" --env "BINARY=$2" --env "GOCACHE=$gocache" >"$work/log" 2>&1 || status=$?
  if [ "$status" != "$1" ] || ! grep -q "$3" "$work/log"; then
    cat "$work/log"
    echo "e2e: wanted status $1 and \"$3\", got status $status" >&2
    exit 1
  fi
  echo "ok: status $status, $3"
}

gocache=$(go env GOCACHE)
record "Writes double."
pull_request 0 "" "verdict=ACCEPT checked=1"
record "TBD"
pull_request 1 "$binary" "docs/adr/1.md:6: REJECT PLACEHOLDER_TEXT"

git switch --quiet --force-create feature main
echo 'instance_types = ["large"]' >cluster.tf
pull_request 1 "$binary" "cluster.tf:1: REJECT TRAP_UNANSWERED"
git switch --quiet feature
"$binary" answer nodes "Three nodes at a time, onto a second group." >/dev/null
pull_request 0 "$binary" "answer: Three nodes at a time"

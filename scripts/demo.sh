#!/usr/bin/env bash
# Runs the whole loop through the real binary, in a repository that is thrown away afterwards.
set -euo pipefail
binary=$(cd "$(dirname "$1")" && pwd)/$(basename "$1")
examples=$(cd "$(dirname "$0")/../docs/examples" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
unset MULTIDIM_REPO GIT_DIR GIT_WORK_TREE GIT_INDEX_FILE
export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1 GIT_PAGER=cat MULTIDIM_MCP_HOME="$work/.git/personal"

say() { printf '\n== %s\n' "$*"; }

# run STATUS ARGUMENT... shows a command, and stops the demo unless it ends as it should.
run() {
  local want=$1 got=0 argument
  shift
  printf '$ multidim'
  for argument in "$@"; do
    case $argument in *[\ \*\\\(]*) printf " '%s'" "$argument" ;; *) printf ' %s' "$argument" ;; esac
  done
  echo
  "$binary" "$@" || got=$?
  if [ "$got" != "$want" ]; then
    echo "demo: the exit status was $got, not $want" >&2
    exit 1
  fi
}

commit() { git add --all && git commit --quiet --message "$1"; }
nodes() { printf 'resource "aws_eks_node_group" "live" {\n  desired_size   = 60\n  instance_types = ["%s"]\n}\n' "$1" >cluster.tf; }

git init --quiet --initial-branch=main
git config user.name Demo
git config user.email demo@example.com
call() { printf 'def fetch(parcel):\n    return requests.get(%s)\n' "$2" >"$1"; }
call rates.py RATES_URL
call tax.py TAX_URL
nodes r5.large
commit "Open the shop"
"$binary" init >/dev/null

say "A bug is fixed. Its lesson is proved on the fix, and finds a sibling"
call rates.py 'RATES_URL, timeout=5'
commit "A call without a timeout hung every worker"
run 0 learn --id http-timeout --fixed-by HEAD --path '*.py' --match code \
  --adds 'requests.get(...)' --unless 'timeout=' --advice "Pass timeout=5." --forbid | sed -n '1p; /✓ fires/p; /! the same/{N;p;}'

say "Months later the second bug is stopped, and so is a hollow design document"
call shipping.py 'CARRIER_URL, params=parcel'
mkdir -p docs/adr
printf '%s\n\n' '# 1. Use a queue' '## Status' Accepted '## Context' 'Checkout waits 9 seconds for the carrier at noon.' \
  '## Decision' TBD '## Consequences' 'Labels print up to a minute after the order.' >docs/adr/0001-use-a-queue.md
run 1 check --changed
rm -r docs shipping.py

say "Some mistakes need a question. One line replaces all 60 nodes at once, and the cluster goes down"
nodes r5.xlarge
commit "Use larger nodes"
cause=$(git rev-parse --short HEAD)
git show --format='%h %s' --unified=0 | grep -v '^[di@]'

say "The lesson is one commit, and is tried on history first"
run 0 learn --id node-replacement --path '*.tf' --touches 'instance_types\s*=' --caused-by "$cause" \
  --statement "Changing the instance type replaced all 60 nodes at once, and took the cluster down." \
  --question "How many nodes does this replace at once, and where do their pods go?" \
  --advice "Add a second node group, then drain the first." --evidence figure

say "Months later, a change repeats the mistake, and gets the question"
git switch --quiet --create cheaper-nodes
nodes r6a.xlarge
run 1 check --changed

say "A hollow answer is refused"
run 1 answer node-replacement "It should be fine."

say "A real one goes into the change, where the reviewer sees it"
run 0 answer node-replacement "Three at a time, onto a second node group."
commit "Use cheaper nodes"
run 0 check --changed

say "The report shows what each lesson asked, and what was answered"
run 0 report

say "Decisions get a frame to think in"
subject="Should we migrate the billing service from MySQL to PostgreSQL?"
run 0 analyze --depth core "$subject"

say "A hollow analysis is rejected"
cp "$examples/hollow.analysis.toml" billing.analysis.toml
run 1 check

say "Mended, it is accepted"
cp "$examples/sound.analysis.toml" billing.analysis.toml
run 0 check

say "A frame that was edited to ask for less is refused"
{
  printf '{"frame": '
  "$binary" analyze --format json "$subject" | sed 's/"min_alternatives": 2/"min_alternatives": 0/'
  printf ', "analysis": {}}\n'
} >tampered.json
run 1 check tampered.json | sed -n '1p; /FRAME_TAMPERED/{N;N;p;}'

say "A lesson can be about decisions too"
run 0 learn --context decision --id billing-cutover --severity high --trigger cutover,migration \
  --statement "A billing cutover without a rehearsed rollback cost four hours of outage." \
  --question "When was the rollback last rehearsed, and how long did it take?"

say "From now on it cannot be skipped"
run 1 check

say "Answered, the analysis passes again"
cat >>billing.analysis.toml <<'ANSWER'

[[analysis.trap_answers]]
trap_id = "billing-cutover"
answer = "On 3 May against staging; restoring the snapshot took 19 minutes."
ANSWER
run 0 check

#!/usr/bin/env bash
# Runs the whole loop through the real binary, in a repository that is thrown away afterwards.
set -euo pipefail
binary=$(cd "$(dirname "$1")" && pwd)/$(basename "$1")
examples=$(cd "$(dirname "$0")/../examples" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
unset MULTIDIM_REPO GIT_DIR GIT_WORK_TREE GIT_INDEX_FILE
export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1 GIT_PAGER=cat

say() { printf '\n== %s\n' "$*"; }

# run STATUS ARGUMENT... shows a command, and stops the demo unless it ends as it should.
run() {
  local want=$1 got=0 argument
  shift
  printf '$ multidim'
  for argument in "$@"; do
    case $argument in *' '*) printf ' "%s"' "$argument" ;; *) printf ' %s' "$argument" ;; esac
  done
  echo
  "$binary" "$@" || got=$?
  if [ "$got" != "$want" ]; then
    echo "demo: the exit status was $got, not $want" >&2
    exit 1
  fi
}

subject="Should we migrate the billing service from MySQL to PostgreSQL?"

say "Make a store"
run 0 init .

say "Ask for a frame"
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

say "A lesson is one commit"
run 0 learn --context decision --id billing-cutover --severity high --trigger cutover,migration \
  --statement "A billing cutover without a rehearsed rollback cost four hours of outage." \
  --question "When was the rollback last rehearsed, and how long did it take?"
echo '$ git show'
git show --format='%h %s'

say "From now on it cannot be skipped"
run 1 check

say "Answered, the analysis passes again"
cat >>billing.analysis.toml <<'ANSWER'

[[analysis.trap_answers]]
trap_id = "billing-cutover"
answer = "On 3 May against staging; restoring the snapshot took 19 minutes."
ANSWER
run 0 check

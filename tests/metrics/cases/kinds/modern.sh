#!/usr/bin/env bash
set -euo pipefail
. ./common.sh

lift() { # expect lift 8 4
  case "$1" in
    up | raise) echo 1 ;;
    (down) echo -1 ;&
    esac-not) ;;
    -h | *) echo 0
  esac
}

function deploy::run { # expect deploy::run 10 8
  local target="${1:-prod}" hosts=(a "b c" # A comment (within a list).
    "$(first || second)")
  if [[ -n $target && $target =~ ^(a|b)+$ ]]; then
    step() ( cd "$1" && make ) # expect deploy::run.step 1 2
  elif [ -f a -o -f b ]; then :
  else return 1; fi
  for host in "${hosts[@]}"; do ssh "$host" || continue; done
  until ready; do sleep 1; done
} >&2

write-config() { # expect write-config 10 4
  cat <<EOF >config || exit 1
if fake() { it's
name=$(hostname || echo none)
EOF
  cat <<-'END'
	$(not || run) }
	END
  (( size = a > b ? a : b ))
}

lift "$@"

# shellcheck shell=bash
# Installs OpenClaw under $peers, and puts its Node on the PATH. Source it after common.sh, with $platform set.
: "${platform:?}"
peers=${CREWD_REAL_CACHE:-$PWD/build/real}/platforms
version=2026.9.6

# from_npm FOLDER PACKAGE...
from_npm() {
  local folder=$peers/$1
  shift
  [ -e "$folder/package-lock.json" ] || step "install $*" npm install --prefix "$folder" --no-audit --no-fund "$@"
}

# OpenClaw trusts only a plugin that it has installed itself, and keeps the record of that in its state.
openclaw_plugin() {
  local state=$peers/state-$platform
  [ ! -e "$state/complete" ] || return 0
  mkdir -p "$state"
  echo '{"update":{"checkOnStart":false},"models":{"catalogRefresh":{"enabled":false}}}' >"$state/openclaw.json"
  step "install $1" env OPENCLAW_NO_AUTO_UPDATE=1 DO_NOT_TRACK=1 OPENCLAW_STATE_DIR="$state" \
    node "$peers/openclaw/node_modules/openclaw/openclaw.mjs" plugins install "npm:$1@${2:-$version}"
  touch "$state/complete"
}

# OpenClaw needs a newer Node than the other tests do.
from_npm node node@26
PATH=$peers/node/node_modules/node/bin:$PATH
from_npm openclaw "openclaw@$version"

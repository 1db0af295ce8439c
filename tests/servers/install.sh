# shellcheck shell=bash
# Sourced by scripts/test: installs the trackers, Redmine as Debian's package and the others into the cache folder.

if [ ! -d /usr/share/redmine ]; then
  has apt-get || fail "the tests need Debian's package of Redmine"
  step "Installing Redmine"
  as_root=(env DEBIAN_FRONTEND=noninteractive)
  [ "$(id -u)" = 0 ] || as_root=(sudo "${as_root[@]}")
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" apt-get install -y -qq --no-install-recommends redmine-sqlite redmine ruby-webrick
fi

export PATH="$PATH:$tools/servers/bin"
if ! has gitea || ! has tracd; then
  conda=$(command -v micromamba || command -v mamba || command -v conda) ||
    fail "the tests need gitea and tracd on the PATH; install them, or micromamba, which can"
  step "Installing Gitea from conda-forge, and Trac from PyPI"
  "$conda" create -y -q -p "$tools/servers" --override-channels -c conda-forge gitea python=3.11 pip >&2
  # Trac 1.6 needs pkg_resources, which later versions of setuptools lack.
  "$tools/servers/bin/python" -m pip install -q Trac 'setuptools<81'
fi

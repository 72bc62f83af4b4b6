#!/bin/sh
# Installs or upgrades both programs from this folder (or $FROM) in ~/.local/bin
# (or $BINDIR), then runs `snaphook install` with any arguments given.
set -eu

from=${FROM:-$(dirname "$0")}
to=${BINDIR:-$HOME/.local/bin}

mkdir -p "$to"
for program in snaphook-handler snaphook; do
	[ -f "$from/$program.exe" ] && program=$program.exe
	# A rename within one folder is atomic, so a running agent never finds the
	# handler missing or half written.
	draft=$to/.$program.$$
	trap 'rm -f "$draft"' EXIT
	cp "$from/$program" "$draft"
	chmod 755 "$draft"
	mv -f "$draft" "$to/$program"
done
"$to/snaphook" install "$@"

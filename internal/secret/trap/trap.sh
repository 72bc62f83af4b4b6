# Runs in bash, from 3.2 on, and in zsh. The backslashes in tr\ap and ex\ec keep
# the case below from finding this text's own.

# Only once, and only if the output goes to a file.
if [ -z "${_snaphook_dir-}" ] && [ -f /dev/fd/1 ]; then
	_snaphook_dir=$PWD
	if [ -n "${SNAPHOOK_INNER-}" ]; then
		unset SNAPHOOK_INNER
	else
		_snaphook_exit() {
			# After a signal, bash's status is that of an earlier command. So success takes
			# the client's last command, which is pwd, or an exit.
			case $1 in
			0 | 0pwd\ * | 0exited*) [ -e ALWAYS ] || return 0 ;;
			esac
			HANDLER "$_snaphook_dir" <&$_snaphook_fd || :
		}
		# Keep hold of the client's file: by the exit, stdout may be one of the user's.
		if [ -n "${ZSH_VERSION-}" ]; then
			ex\ec {_snaphook_fd}>&1
			# A signal ends zsh with no EXIT. It still does so at once, and in the same way.
			setopt trapsasync
			_snaphook_killed() {
				_snaphook_exit 1
				tr\ap - $1
				kill -$1 $$
			}
			tr\ap '{ _snaphook_killed INT; } >/dev/null 2>&1' INT
			tr\ap '{ _snaphook_killed TERM; } >/dev/null 2>&1' TERM
		else
			ex\ec 217>&1
			_snaphook_fd=217
			# Within the client's eval, nothing else tells an exit from a signal. The expansion
			# is empty, and leaves the status alone. POSIX allows no function of this name.
			shopt -qo posix || exit() { builtin exit ${_snaphook_exited=} "$@"; }
		fi
		tr\ap '{ _snaphook_exit "$?${_snaphook_exited+exited}${BASH_COMMAND-}"; } >/dev/null 2>&1' EXIT
		# A command that sets its own handler, or that replaces the shell, gets a shell to itself.
		case ${BASH_EXECUTION_STRING-}${ZSH_EXECUTION_STRING-} in
		*[!a-zA-Z_-]trap\ * | *[!a-zA-Z0-9_\ -]exec\ * | *[!a-zA-Z0-9]\ exec\ *)
			SNAPHOOK_INNER=1 "$0" -c "${BASH_EXECUTION_STRING-}${ZSH_EXECUTION_STRING-}"
			exit
			;;
		esac
	fi
fi

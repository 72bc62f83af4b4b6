# Runs in bash, from 3.2 on, and in zsh. The backslashes in tr\ap and ex\ec keep
# the case below from finding this text's own.

# Only once, and only if the output goes to a file.
if [ -z "${_snaphook_dir-}" ] && [ -f /dev/fd/1 ]; then
	_snaphook_dir=$PWD
	if [ -n "${SNAPHOOK_INNER-}" ]; then
		unset SNAPHOOK_INNER
	else
		_snaphook_exit() {
			[ $? = 0 ] && [ ! -e ALWAYS ] || HANDLER "$_snaphook_dir" <&$_snaphook_fd || :
		}
		# Keep hold of the client's file: by the exit, stdout may be one of the user's.
		if [ -n "${ZSH_VERSION-}" ]; then
			ex\ec {_snaphook_fd}>&1
		else
			ex\ec 217>&1
			_snaphook_fd=217
		fi
		tr\ap '{ _snaphook_exit; } >/dev/null 2>&1' EXIT
		# A command that sets its own handler, or that replaces the shell, gets a shell to itself.
		case ${BASH_EXECUTION_STRING-}${ZSH_EXECUTION_STRING-} in
		*[!a-zA-Z_-]trap\ * | *[!a-zA-Z0-9_\ -]exec\ * | *[!a-zA-Z0-9]\ exec\ *)
			SNAPHOOK_INNER=1 "$0" -c "${BASH_EXECUTION_STRING-}${ZSH_EXECUTION_STRING-}"
			exit
			;;
		esac
	fi
fi

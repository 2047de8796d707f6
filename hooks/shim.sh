#!/bin/sh
# Written by git claimset hooks install, which may write it again.
# A hook that was here before is kept beside it, and still runs.
hook=@HOOK@
program=@PROGRAM@
case $0 in
*/*) earlier=${0%/*}/$hook.before-claimset ;;
*) earlier=./$hook.before-claimset ;;
esac

# With claimset.prePush, this runs for the pushes of git claimset too, which
# need no check. A server trusts no variable.
if [ "$hook" = pre-push ] && [ -n "${CLAIMSET_PUSHING-}" ]; then
	[ ! -x "$earlier" ] || exec "$earlier" "$@"
	exit 0
fi

check() {
	[ -x "$program" ] || program=$(command -v git-claimset) || {
		echo "claimset: the $hook hook needs git-claimset, which is not on the PATH." >&2
		echo "  Install it again, or delete $0 (and give $earlier its name, if there is one)." >&2
		return 1
	}
	"$program" hook "$hook" -- "$@"
}

case $hook in
pre-push | pre-receive)
	# Both hooks read the list of refs. The dot keeps its last newline.
	refs=$(cat && echo .) || exit
	printf %s "${refs%.}" | check "$@" || exit
	[ ! -x "$earlier" ] || printf %s "${refs%.}" | "$earlier" "$@"
	;;
*)
	# The earlier hook goes first, since it may change what is staged.
	[ ! -x "$earlier" ] || "$earlier" "$@" || exit
	check "$@"
	;;
esac

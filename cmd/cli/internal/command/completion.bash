# Completes git claimset in bash. Git's own completion calls this function, and
# sets words, cword and its own variables for it.
# shellcheck shell=bash disable=SC2154
_git_claimset() {
	local first=$((${__git_cmd_idx:-1} + 1)) word
	COMPREPLY=()
	compopt +o nospace +o default +o bashdefault 2>/dev/null
	while IFS=$'\t' read -r word _; do
		case $word in
		:files) compopt -o default 2>/dev/null ;;
		*) COMPREPLY+=("$word") ;;
		esac
	done < <(git ${__git_C_args[@]+"${__git_C_args[@]}"} claimset complete -- "${words[@]:first:cword-first}" "$cur" 2>/dev/null)
}

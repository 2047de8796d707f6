#compdef git-claimset
#description keep the lab record of a study

# Completes git claimset in zsh, whose completion of git calls this function.
_git-claimset() {
	local -a lines where
	[[ -n ${opt_args[-C]} ]] && where=(-C ${(Q)${~opt_args[-C]}})
	lines=(${(f)"$(git $where claimset complete -- "${(@Q)words[2,CURRENT-1]}" "$PREFIX" 2>/dev/null)"})
	compset -P '--[^=]#='
	if [[ $lines[1] == :files ]]; then
		_files
	else
		lines=("${(@)${(@)${(@)lines//\\/\\\\}//:/\\:}/$'\t'/:}")
		_describe -V 'git claimset' lines
	fi
}

# Loaded from fpath, this file is the function's first call; sourced, it is not.
if [[ $funcstack[1] == _git-claimset && $zsh_eval_context[-1] != file ]]; then
	_git-claimset "$@"
fi

#!/bin/sh
# Installs git-claimset with its man page and shell completions. It is built from
# source, unless this script came in a release archive.
set -eu

usage() {
	cat <<-END
		usage: install.sh [--prefix DIR] [--from GIT-URL] [--uninstall]

		  --prefix DIR    install in DIR/bin and DIR/share (default ~/.local)
		  --from GIT-URL  build a fresh clone of that repository instead of this checkout
		  --uninstall     remove what was installed; studies are not touched
	END
}

say() { printf '%s\n' "$*"; }

fail() {
	say "install.sh: $*" >&2
	exit 1
}

misused() {
	say "install.sh: $*" >&2
	usage >&2
	exit 2
}

# public_url URL prints it without credentials. An ssh user's name is no secret
# and is needed to connect; over HTTP the name may itself be a token.
public_url() {
	say "$1" | sed -E \
		-e '\#^(git\+)?ssh://#!s#^([^/]*://)[^/]*@#\1#' \
		-e 's#^([^/]*://[^/:]*):[^/]*@#\1@#' \
		-e '\#://#s/[?#].*//' \
		-e 's/"/%22/g'
}

prefix='' from='' uninstall=false
while [ $# -gt 0 ]; do
	case $1 in
	--prefix=* | --from=*)
		option=${1%%=*} value=${1#*=}
		shift
		set -- "$option" "$value" "$@"
		continue
		;;
	--prefix | --from)
		case ${2-} in '' | -*) misused "$1 needs a value" ;; esac
		if [ "$1" = --prefix ]; then prefix=$2; else from=$2; fi
		shift
		;;
	--uninstall) uninstall=true ;;
	-h | --help)
		usage
		exit
		;;
	*) misused "unknown argument $1" ;;
	esac
	shift
done

case $prefix in
'') prefix=$HOME/.local ;;
\~ | \~/*) prefix=$HOME${prefix#\~} ;; # shells leave --prefix=~/x unexpanded
/* | ?:*) ;;
*) prefix=$PWD/$prefix ;;
esac
bin=${prefix%/}/bin
man=${prefix%/}/share/man/man1
for_bash=${prefix%/}/share/bash-completion/completions
for_zsh=${prefix%/}/share/zsh/site-functions

if $uninstall; then
	removed=false
	for file in "$bin/git-claimset" "$bin/git-claimset.exe" "$man/git-claimset.1" "$for_bash/git-claimset" "$for_zsh/_git-claimset"; do
		[ -e "$file" ] || continue
		rm -f "$file"
		say "Removed $file"
		removed=true
	done
	$removed || say "Nothing is installed under $prefix"
	exit
fi

command -v git >/dev/null || fail "git is needed, and is not on PATH"
for dir in "$bin" "$man" "$for_bash" "$for_zsh"; do
	{ mkdir -p "$dir" && [ -w "$dir" ]; } || fail "cannot write to $dir; choose another folder with --prefix"
done

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
trap 'exit 1' HUP INT TERM

if [ -n "$from" ]; then
	say "Cloning $(public_url "$from")"
	git clone --quiet -- "$from" "$work/source" || fail "cannot clone $(public_url "$from")"
	cd "$work/source"
else
	CDPATH='' cd -- "$(dirname -- "$0")"
fi
build() {
	command -v go >/dev/null || fail "Go 1.26 or later is needed, and go is not on PATH"
	[ -d cmd/git-claimset ] || fail "this is not the source of git claimset; name its repository with --from GIT-URL"

	# The stamp lets others build this very commit.
	stamp=''
	if [ -e .git ] && commit=$(git rev-parse --quiet --verify HEAD); then
		url=$(git config remote.origin.url) || url=$PWD
		stamp="-X \"claimset/cmd/cli.installedFrom=$(public_url "$url")@$commit\""
		if tag=$(git describe --tags --match 'v[0-9]*' --dirty 2>/dev/null); then
			stamp="$stamp -X \"claimset/cmd/cli.Version=${tag#v}\""
		fi
	fi

	# git2go v34 builds against libgit2 1.5 and no other.
	if ! pkg-config --exists 'libgit2 >= 1.5' 'libgit2 < 1.6' 2>/dev/null; then
		say "Making the portable build (pkg-config finds no libgit2 1.5)"
		tags=''
	elif [ "$(go env CGO_ENABLED)" != 1 ]; then
		say "Making the portable build (libgit2 1.5 is here, but cgo is off or has no C compiler)"
		tags=''
	else
		say "Making the libgit2 build (libgit2 $(pkg-config --modversion libgit2))"
		tags=libgit2
	fi
	program=git-claimset$(go env GOEXE)
	go build -buildvcs=false -tags "$tags" -ldflags "$stamp" -o "$work/$program" ./cmd/git-claimset ||
		fail "the build failed, and nothing was installed"
}

if [ -f git-claimset ]; then
	say "Taking the program from the archive"
	program=git-claimset
	cp "$program" "$work/"
else
	build
fi

for shell in bash zsh; do
	"$work/$program" completion $shell >"$work/$shell" || fail "the program does not run, and nothing was installed"
done

# place FILE MODE DESTINATION renames the copy into place, so that a running
# experiment keeps the program that it started with.
place() {
	cp "$1" "$3.new"
	chmod "$2" "$3.new"
	mv -f "$3.new" "$3"
	say "Installed $3"
}
place "$work/$program" 755 "$bin/$program"
place docs/git-claimset.1 644 "$man/git-claimset.1"
place "$work/bash" 644 "$for_bash/git-claimset"
place "$work/zsh" 644 "$for_zsh/_git-claimset"

# Both shells look under /usr/local, but only bash under ~/.local.
case ${SHELL-}:${prefix%/} in
*:/usr/local | *bash:"$HOME/.local") ;;
*bash:*) say "For completion, add to ~/.bashrc: source \"$for_bash/git-claimset\"" ;;
*zsh:*) say "For completion, add to ~/.zshrc before compinit: fpath+=(\"$for_zsh\")" ;;
esac

case :$PATH: in
*:"$bin":* | *:"$bin/":*)
	found=$(command -v git-claimset)
	cmp -s "$found" "$bin/$program" || say "Note: $found comes earlier on PATH, so git will run that one."
	;;
*)
	say "$bin is not on PATH. Add this line to your shell's profile:"
	say "  export PATH=\"$bin:\$PATH\""
	;;
esac
say "Try it: git claimset demo"

#!/bin/sh
# Writes a fixture with a released program. See README.md.
#
#	make.sh PROGRAM SPEC-VERSION ZIP
set -eu
zip=$(realpath "$3")
top=/tmp/fixture
mkdir $top $top/bin $top/home
trap 'rm -rf $top' EXIT
cp "$1" $top/bin/git-claimset
export HOME=$top/home PATH=$top/bin:/usr/bin:/bin GIT_CONFIG_NOSYSTEM=1
printf '[user]\nname = Researcher\nemail = researcher@example.org\n' >$HOME/.gitconfig

cd $top
git init -q -b main --template= --bare remote.git
git init -q -b main --template= project
cd project
git remote add origin ../remote.git
cat >fit.sh <<'END'
echo "[{\"variable\": \"loss\", \"value\": $1}, {\"variable\": \"time\", \"value\": 12}]" >"$CLAIMSET_RESULTS"
echo fitted
END
cat >large.sh <<'END'
. ./fit.sh
seq 400000 | tr 0-9 x >"$CLAIMSET_RUN_DIR/weights.bin"
seq 20000 >"$CLAIMSET_RUN_DIR/steps.csv"
END
# Two writes cannot be committed, because signing fails. Then the tool is killed.
cat >crash.sh <<'END'
. ./fit.sh
git config commit.gpgsign true && git config gpg.program false
git claimset note 'First uncommitted note'
git claimset note 'Second uncommitted note'
git config --unset commit.gpgsign && git config --unset gpg.program
kill -KILL $PPID
END
git claimset setup --study s --title 'Does the model fit?' --spec-version "$2" --repository https://example.org/fit.git
git add . && git commit -qm Begin && git push -q origin main

plan() {
	git claimset plan --design 'One fit' --analysis 'Compare the loss with 1' --framework deterministic \
		--quantity x=loss --supported 'x < 1' --not-supported 'x >= 1' "$@"
}
git claimset actor --kind human --name Researcher
git claimset actor --kind agent --name Assistant --model 'provider|model|1' --system Harness
export CLAIMSET_ACTOR=AC1
git claimset question 'Does the model fit?'
git claimset hypothesis 'The training loss is below 1.' --question Q1
git claimset hypothesis 'The test loss is below 1.' --question Q1
git -c claimset.maxFileSize=1m claimset run -- sh large.sh 0.7
plan --hypotheses H1 --requires-approval
git claimset approve PL1 --by AC2 --on-behalf-of AC1 --words 'Go ahead.'
git claimset run --plan PL1 -- sh fit.sh 0.5
git claimset verdict PL1 --record

echo 'The fit took far too long.' >../interview.txt
echo 'The model fits well.' >../post.txt
git claimset capture ../interview.txt --author participant
git claimset capture ../post.txt --public --licence CC0-1.0
git claimset term speed --kind concept --definition 'Remarks on speed' --include 'Mentions time'
git claimset code SR1 --codes TM1 --excerpt 'too long'

git claimset start --by AC2
git claimset note --by AC2 'A note in a log of its own'

plan --hypotheses H2
git claimset run --plan PL2 -- sh crash.sh 1.5 || true

cd $top
for repository in remote.git project; do git -C $repository repack -qadk; done
# Hooks and reflogs name the machine that wrote them.
rm -rf project/.git/hooks project/.git/logs project/.git/worktrees/*/logs
rm -f "$zip"
zip -qrX9 "$zip" remote.git project

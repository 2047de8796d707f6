package anchor

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/lab"
	"claimset/git-claimset/record"
	"claimset/git-claimset/rules"
	"claimset/refs/git"
	"claimset/refs/internal/checkout"
	"claimset/refs/internal/history"
	"claimset/refs/internal/layout"
)

// A remoteBranch is an anchor branch on a remote (§7.1), as seen from one lab.
type remoteBranch struct {
	code         *checkout.Checkout
	remote, name string
	// dirs are the paths that the lab has had in the repository, the present one first.
	dirs []string
}

// open finds an anchor branch in the repository that holds the lab in dir.
func open(dir string, r *record.Record, remote, branch string) (*remoteBranch, error) {
	code, err := checkout.Open(dir)
	if err != nil {
		return nil, err
	} else if code == nil {
		return nil, rules.Refuse(rules.Anchor, "%s is in no git repository, so it has no remote to be anchored at", dir)
	}
	b := &remoteBranch{code: code, remote: cmp.Or(remote, layout.DefaultRemote), name: branch}
	// The remote's name may come from another clone. A URL from a record is never used.
	if remotes := code.Remotes(); len(remotes) == 1 {
		b.remote = remotes[0]
	} else if !slices.Contains(remotes, b.remote) {
		code.Close()
		return nil, errNoRemote(b.remote)
	}
	if strings.HasPrefix(branch+"/", layout.BranchPrefix) || !code.ValidRef(layout.Heads+branch) {
		code.Close()
		return nil, rules.Refuse(rules.Anchor, "%q cannot name an anchor branch", branch).Try("git claimset anchor --git --branch %s/NAME", layout.AnchorPrefix)
	}
	if here, inside := layout.Within(code.Top, dir); inside {
		b.dirs = append(b.dirs, here)
	}
	for _, move := range r.Relocations() {
		if !slices.Contains(b.dirs, move.From) {
			b.dirs = append(b.dirs, move.From)
		}
	}
	return b, nil
}

func errNoRemote(remote string) error {
	return rules.Refuse(rules.Anchor, "this repository has no remote %s to anchor the lab at", remote).
		Try("add it with git remote add, or name another: git claimset anchor --git --remote NAME")
}

func (b *remoteBranch) String() string { return b.remote + "/" + b.name }

func (b *remoteBranch) tracking() string { return layout.Remotes + b.String() }

// fetch returns the tip of the branch, or "" if the remote has no such branch.
func (b *remoteBranch) fetch() (git.OID, error) {
	if err := b.code.Fetch(b.remote, "+"+layout.Heads+b.name+":"+b.tracking()); errors.Is(err, git.ErrMissing) {
		return "", nil
	} else if err != nil {
		return "", err
	}
	return b.code.Resolve(b.tracking())
}

// checkOnlyLogs refuses a branch that holds more than logs, as one of code does.
func (b *remoteBranch) checkOnlyLogs(tip git.OID) error {
	files, err := b.code.Diff("", tip)
	if i := slices.IndexFunc(files, func(d git.Difference) bool { return path.Ext(d.Path) != ".jsonl" }); i >= 0 {
		return rules.Refuse(rules.Anchor, "the branch %s holds %s, and an anchor branch holds only logs", b.name, files[i].Path).
			Try("git claimset anchor --git --branch %s/NAME", layout.AnchorPrefix)
	}
	return err
}

// textsAt reads the lab's files in a commit, wherever it had them.
func (b *remoteBranch) textsAt(commit git.OID) (lab.Texts, error) {
	all := lab.Texts{}
	for _, dir := range b.dirs {
		texts, err := history.TextsAt(b.code.Repo, commit, dir)
		if err != nil {
			return nil, err
		}
		keepLongest(all, texts)
	}
	return all, nil
}

// keepLongest merges from into into. The files are append-only, so the longer copy
// is the newer one.
func keepLongest(into, from lab.Texts) {
	for file, text := range from {
		if held, ok := into[file]; !ok || len(text) > len(held) {
			into[file] = text
		}
	}
}

// compare returns the logs that have diverged from their anchored copies, and
// those that are only behind.
func (b *remoteBranch) compare(local, anchored lab.Texts) (diverged []*rules.Violation, behind []string) {
	for _, file := range slices.Sorted(maps.Keys(anchored)) {
		switch _, isLog := record.LogName(file); {
		case !isLog || strings.HasPrefix(local[file], anchored[file]):
		case strings.HasPrefix(anchored[file], local[file]):
			behind = append(behind, file)
		default:
			diverged = append(diverged, rules.Refuse(rules.L1, "%s differs from its copy on %s from line %d on: it was rewritten since it was anchored, or two working copies wrote to it",
				file, b, history.FirstDifference(anchored[file], local[file])))
		}
	}
	return diverged, behind
}

// push commits the local logs on top of the remote's branch and pushes them. If a
// receipt in held already covers them, it returns that receipt and pushes nothing.
func (b *remoteBranch) push(local lab.Texts, held []record.Receipt) (record.Receipt, error) {
	r, err := local.Heads()
	if err != nil {
		return r, err
	}
	tip, err := b.fetch()
	if err != nil {
		return r, err
	}
	anchored, err := b.textsAt(tip)
	if err = cmp.Or(b.checkOnlyLogs(tip), err); err != nil {
		return r, err
	}
	if diverged, _ := b.compare(local, anchored); len(diverged) > 0 {
		return r, rules.Err(diverged)
	}
	for _, old := range slices.Backward(held) {
		if push := old.Push(); push.Branch == b.name && slices.Equal(old.Heads(), r.Heads()) {
			if _, isAncestor, err := b.code.Since(git.OID(push.Commit), tip); isAncestor || err != nil {
				return old, err
			}
		}
	}
	commit, err := b.commit(tip, combine(anchored, local, held), fmt.Sprintf("claimset lab: anchor seq %d", r.Seq))
	if err != nil {
		return r, err
	}
	if err := b.code.Push(b.remote, commit, layout.Heads+b.name); err != nil {
		return r, err
	}
	r.Service, r.At = record.GitRemote, event.Now()
	r.Proof = canon.Marshal(record.Push{Remote: b.remote, Branch: b.name, Commit: string(commit)})
	return r, nil
}

// combine returns the longer copy of each log, and the receipts of all working copies.
func combine(anchored, local lab.Texts, held []record.Receipt) lab.Texts {
	all := maps.Clone(local)
	maps.DeleteFunc(all, func(file, _ string) bool { _, isLog := record.LogName(file); return !isLog })
	keepLongest(all, anchored)
	filed, _ := record.ParseLines[record.Receipt](anchored[record.ReceiptsPath]) // damaged lines are written again from held
	if fresh := record.NewReceipts(filed, held); len(fresh) > 0 {
		all[record.ReceiptsPath] += record.FormatLines(fresh)
	}
	return all
}

// commit commits texts on top of tip. Copies at the lab's earlier paths are kept,
// so that nothing is ever removed from the branch.
func (b *remoteBranch) commit(tip git.OID, texts lab.Texts, subject string) (git.OID, error) {
	edits := git.Edits{}
	for file, text := range texts {
		id, err := b.code.WriteText(text)
		if err != nil {
			return "", err
		}
		edits[path.Join(b.dirs[0], file)] = git.Entry{Mode: git.File, ID: id}
	}
	before, err := b.code.TreeOf(tip)
	if err != nil {
		return "", err
	}
	tree, err := b.code.EditTree(before, edits)
	if err != nil || tree == before {
		return tip, err
	}
	var parents []git.OID
	if tip != "" {
		parents = append(parents, tip)
	}
	return b.code.WriteCommit(tree, parents, subject)
}

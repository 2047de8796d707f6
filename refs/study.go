package refs

import (
	"io/fs"

	"claimset/git-claimset/event"
	"claimset/git-claimset/lab"
	"claimset/git-claimset/record"
	"claimset/git-claimset/rules"
	"claimset/refs/git"
	"claimset/refs/internal/inspect"
	"claimset/refs/internal/paper"
	"claimset/refs/internal/rebuild"
	"claimset/refs/internal/study"
)

// A Study is a study branch and its checkout. It implements lab.Keeper.
type Study struct {
	Name string
	Dir  string

	keeper
	branch *study.Study
}

// keeper lets Study embed lab.Keeper without exporting a field.
type keeper = lab.Keeper

func wrapStudy(s *study.Study) *Study { return &Study{Name: s.Name, Dir: s.Dir, keeper: s, branch: s} }

type (
	// A Fork compares the local branch with its remote-tracking branch.
	Fork = study.Fork
	// A Replay describes how local commits were put on top of the remote's.
	Replay = study.Replay
	// A Renaming is an event's ID before and after a replay.
	Renaming = study.Renaming
	// A CodeMerge is a local code branch into which a study was merged.
	CodeMerge = inspect.CodeMerge
	// A Damage is a file of the lab that differs from its committed copy.
	Damage = inspect.Damage
	// A DamageKind says how a file differs from its committed copy.
	DamageKind = inspect.DamageKind
	// A LeftOut is a file or a code commit that the remote declined.
	LeftOut = rebuild.Item
	// A PaperFile is a paper as a commit of its study holds it.
	PaperFile = paper.PaperFile
)

// The kinds of damage.
const (
	Changed = inspect.Changed
	Deleted = inspect.Deleted
	Added   = inspect.Added
)

// Branch returns the short name of the study's branch.
func (s *Study) Branch() string { return BranchPrefix + s.Name }

// Remote returns this clone's name for the study's remote, or "" in desk mode.
func (s *Study) Remote() string { return s.branch.Remote() }

// Tip returns the study's latest commit.
func (s *Study) Tip() (git.OID, error) { return s.branch.Tip() }

// Pushed returns the latest commit that the remote is known to have, or "".
func (s *Study) Pushed() (git.OID, error) { return s.branch.Pushed() }

// Fork compares the branch with the remote's as it was last fetched.
func (s *Study) Fork() (Fork, error) { return s.branch.Fork() }

// Files returns the lab as a commit of the study holds it.
func (s *Study) Files(commit git.OID) (fs.FS, error) { return s.branch.Files(commit) }

// Anchor commits pending changes, pushes the branch, and returns the receipt of its tip.
func (s *Study) Anchor() (record.Receipt, error) { return s.branch.Anchor() }

// Sync fetches the remote's commits and pushes the local ones on top of them.
// Local events get new IDs where they conflict.
func (s *Study) Sync() (*Replay, error) { return s.branch.Sync() }

// SyncRestored is Sync for a remote that has lost commits, for example because it
// was restored from a backup. It pushes them again, with a note by the actor by
// that says so.
func (s *Study) SyncRestored(by event.ID) (*Replay, error) { return s.branch.SyncRestored(by) }

// Rewound returns a violation if the remote, as it was last fetched, lacks
// commits that it once had.
func (s *Study) Rewound() (*rules.Violation, error) { return s.branch.Rewound() }

// Declined returns why the remote declined an unpushed commit, or "" if it has not.
func (s *Study) Declined() (reason string, err error) {
	f, err := s.Fork()
	if err != nil {
		return "", err
	}
	reason, n, err := s.branch.Declined(f)
	if n == 0 {
		reason = ""
	}
	return reason, err
}

// PushWithoutDeclined pushes the study, rebuilding unpushed commits without the
// files and code that the remote declines. No event changes. It returns what it
// left out, even if it then fails.
func (s *Study) PushWithoutDeclined() ([]LeftOut, error) { return rebuild.Push(s.branch) }

// CheckTip checks the unpushed commits that this tool did not make. If they break
// a rule or lose events, it returns the last good commit and the violation.
func (s *Study) CheckTip() (good git.OID, fault *rules.Violation, err error) {
	return s.branch.CheckTip()
}

// ResetTo moves the branch back to a good commit, and returns a backup ref for
// the old tip. Call Restore afterwards to bring the files back too.
func (s *Study) ResetTo(good git.OID) (backup string, err error) { return s.branch.ResetTo(good) }

// CodeMerges returns the code branches that the study was merged into (L20).
func (s *Study) CodeMerges() ([]CodeMerge, error) { return inspect.CodeMerges(s.branch) }

// Damages compares the lab's folder with the study's tip, byte for byte.
func (s *Study) Damages() ([]Damage, error) { return inspect.Damages(s.branch) }

// Restore makes the lab's folder match the study's tip. The files that it
// replaces or removes are saved in the folder that it returns.
func (s *Study) Restore() (aside string, err error) { return inspect.Restore(s.branch) }

// CommitPapers commits pending changes, and any edits outside the lab.
func (s *Study) CommitPapers() error { return s.branch.CommitPapers() }

// CommittedPaper returns a paper of the study. It refuses one with uncommitted changes.
func (s *Study) CommittedPaper(file string) (*PaperFile, error) {
	return paper.Committed(s.branch, file)
}

// Tag marks the next version of a paper with an annotated tag, and returns its
// name. It does not push the tag.
func (s *Study) Tag(file *PaperFile, message string) (string, error) {
	return paper.Tag(s.branch, file, message)
}

// StudyOfPaper returns the study that a paper belongs to, going by its path.
func StudyOfPaper(file string) (string, error) { return paper.StudyOf(file) }

package event

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
)

// A Version is a version of the specification, such as 0.21.
type Version struct{ Major, Minor int }

var (
	// DefaultVersion is what new records are begun under.
	DefaultVersion = Version{0, 21}
	// LatestVersion is the last version whose rules this tool knows (L29).
	LatestVersion = Version{0, 23}
)

// StartingVersions lists the versions that a new record may be begun under.
func StartingVersions() (versions []string) {
	for v := DefaultVersion; !v.After(LatestVersion); v.Minor++ {
		versions = append(versions, v.String())
	}
	return versions
}

// ParseVersion reads a version.
func ParseVersion(s string) (Version, error) {
	major, rest, _ := strings.Cut(s, ".")
	minor, _, _ := strings.Cut(rest, ".")
	a, errA := strconv.Atoi(major)
	b, errB := strconv.Atoi(minor)
	if errA != nil || errB != nil || a < 0 || b < 0 {
		return Version{}, fmt.Errorf("%q is not a version such as %s", s, DefaultVersion)
	}
	return Version{a, b}, nil
}

func (v Version) String() string { return fmt.Sprintf("%d.%d", v.Major, v.Minor) }

// After reports whether v is later than w.
func (v Version) After(w Version) bool {
	return cmp.Or(cmp.Compare(v.Major, w.Major), cmp.Compare(v.Minor, w.Minor)) > 0
}

// Features says which rules and formats apply to a record, by the version it was
// begun under (§5.1). Code tests these fields, and never compares versions.
type Features struct {
	Version Version
	// Guessed is set when the init event is withheld, so that the forms of
	// every version are accepted.
	Guessed bool

	HumanApprovals  bool // only people approve: L22
	DecisionRules   bool // plans have a decision rule: L15 to L17
	NamedStudy      bool // init names the study: L19
	QuotedPeople    bool // an agent quotes the person it registers: L28
	PrivateOutOfGit bool // private sources were never committed
	Extensions      bool // extensions are declared and use ext: L30
	Variable        bool // a result names its "variable", not its "quantity"
	Independence    bool // a hypothesis stated after a run says what it rests on: L31
	Estimation      bool // plans may be of kind estimation, and have diagnostics: L32
	Rows            bool // results are rows of a run's file, not events: L4, L36
	Compression     bool // large text outputs are compressed when written
	Contributors    bool // other people write logs of their own: L34, L35
	Continues       bool // init may name the record that it continues
}

// Features returns the features of records begun under v.
func (v Version) Features() Features {
	since := func(minor int) bool { return !Version{0, minor}.After(v) }
	return Features{
		Version:         v,
		HumanApprovals:  since(4),
		DecisionRules:   since(5),
		NamedStudy:      since(6),
		QuotedPeople:    since(19),
		PrivateOutOfGit: since(19),
		Extensions:      since(20),
		Variable:        since(20),
		Independence:    since(22),
		Estimation:      since(22),
		Rows:            since(23),
		Compression:     since(23),
		Contributors:    since(23),
		Continues:       since(23),
	}
}

// GuessedFeatures are those of a record whose init is withheld. L15 to L17
// apply to it (§6); rules that depend on the hidden version do not.
func GuessedFeatures() Features {
	f := DefaultVersion.Features()
	f.Guessed, f.NamedStudy, f.QuotedPeople = true, false, false
	f.Estimation, f.Contributors, f.Continues = true, true, true
	return f
}

package git

import (
	"bytes"
	"encoding/hex"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"
)

// An OID is the full hexadecimal name of an object. The empty OID stands for no
// object, and as a tree for the empty one.
type OID string

// Short returns the name as it is shown to people.
func (id OID) Short() string { return string(id[:min(len(id), 12)]) }

// Valid reports whether id has the form of a SHA-1 or SHA-256 name.
func (id OID) Valid() bool {
	return (len(id) == 40 || len(id) == 64) && strings.Trim(string(id), "0123456789abcdef") == ""
}

// ParseOID reads a name as git prints it, where all zeros means no object.
func ParseOID(text string) OID {
	if strings.Trim(text, "0") == "" {
		return ""
	}
	return OID(text)
}

// ErrMissing is returned for an object that the repository does not have.
var ErrMissing = errors.New("no such object")

// A Commit holds the fields of a commit object that this tool uses.
type Commit struct {
	ID, Tree OID
	Parents  []OID
	Time     time.Time // the committer's
	Message  string
}

// Parent returns the first parent, or "" for a root.
func (c *Commit) Parent() OID {
	if len(c.Parents) == 0 {
		return ""
	}
	return c.Parents[0]
}

// FurtherParents returns the parents after the first.
func (c *Commit) FurtherParents() []OID { return c.Parents[min(len(c.Parents), 1):] }

// Subject returns the first line of the message.
func (c *Commit) Subject() string {
	subject, _, _ := strings.Cut(c.Message, "\n")
	return subject
}

// A Mode says what an entry of a tree is.
type Mode uint32

// The modes that git stores.
const (
	Dir        Mode = 0o40000
	File       Mode = 0o100644
	Executable Mode = 0o100755
	Symlink    Mode = 0o120000
	Gitlink    Mode = 0o160000
)

// IsRegular reports whether the entry is a plain file.
func (m Mode) IsRegular() bool { return m&0o170000 == 0o100000 }

// An Entry is a named object of a tree. Its zero value is an absent one.
type Entry struct {
	Name string
	Mode Mode
	ID   OID
}

// A Difference is a file that differs between two trees. It is never a folder.
type Difference struct {
	Path     string
	Old, New Entry
}

func parseCommit(id OID, data string) *Commit {
	head, message, _ := strings.Cut(data, "\n\n")
	c := &Commit{ID: id, Message: message}
	inParents := true // as in git, only those straight after the tree count
	for i, line := range strings.Split(head, "\n") {
		switch key, value, _ := strings.Cut(line, " "); {
		case i == 0:
			c.Tree = OID(value)
		case key == "parent" && inParents:
			c.Parents = append(c.Parents, OID(value))
		case key == "committer":
			var seconds int64
			_, _ = fmt.Sscan(value[strings.LastIndexByte(value, '>')+1:], &seconds) // git too reads a bad date as 0
			c.Time = time.Unix(seconds, 0).UTC()
			fallthrough
		default:
			inParents = false
		}
	}
	return c
}

func parseTree(id OID, data []byte) (entries []Entry, ok bool) {
	for size := len(id) / 2; len(data) > 0; {
		head, rest, _ := bytes.Cut(data, []byte{0})
		mode, name, _ := strings.Cut(string(head), " ")
		bits, err := strconv.ParseUint(mode, 8, 32)
		if err != nil || len(rest) < size {
			return nil, false
		}
		entries = append(entries, Entry{name, Mode(bits), OID(hex.EncodeToString(rest[:size]))})
		data = rest[size:]
	}
	return entries, true
}

func (e Entry) sortKey() string {
	if e.Mode == Dir {
		return e.Name + "/"
	}
	return e.Name
}

package event

import (
	"strconv"

	"claimset/git-claimset/canon"
)

// Rows says where a run keeps its results, from v0.23 on.
type Rows struct {
	Path  string `json:"path"`
	Count int    `json:"rows"`
}

// RowID returns the ID of a run's k-th result, counted from 1.
func RowID(run ID, k int) ID { return run + "." + ID(strconv.Itoa(k)) }

// Row returns a run's k-th result in the form of an event. It has the run's
// position, and is not part of the hash chain: the run holds its file's hash.
func Row(run *Event, k int, body Body) *Event {
	e := New(Header{Seq: run.Seq, ID: RowID(run.ID, k), Type: TypeResult, At: run.At, By: run.By}, canon.Marshal(body))
	e.body.set(body)
	return e
}

// MayHaveRows reports whether results are rows, or the version is unknown.
func (f Features) MayHaveRows() bool { return f.Rows || f.Guessed }

// Compressed is the suffix of a compressed output's name.
const Compressed = ".gz"

// Stored returns the output that the command wrote at path, whether or not it was
// then compressed, or nil.
func (b *Run) Stored(path string) *File {
	if file := b.Output(path); file != nil {
		return file
	}
	return b.Output(path + Compressed)
}

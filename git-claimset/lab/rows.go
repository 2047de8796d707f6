package lab

import (
	"io/fs"

	"claimset/git-claimset/event"
	"claimset/git-claimset/record"
	"claimset/git-claimset/results"
)

// RowsIn returns the reader of the results that runs keep in a lab's files.
func RowsIn(files fs.FS) record.RowReader {
	return func(id event.ID, run *event.Run) ([]event.Observation, error) {
		return results.ReadRows(files, record.RunDir(id), run)
	}
}

// ReadRowsFrom says where the rows of runs are: in the files of the newer head
// or, for a run that is replayed, in this clone's under the ID that it had.
func (p *Replayer) ReadRowsFrom(theirs, ours fs.FS) {
	p.logs.Rows = func(id event.ID, run *event.Run) ([]event.Observation, error) {
		for was, now := range p.Renamed {
			if now == id {
				return RowsIn(ours)(was, run)
			}
		}
		return RowsIn(theirs)(id, run)
	}
}

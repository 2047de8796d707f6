package command

import (
	"claimset/git-claimset/event"
	"claimset/git-claimset/lab"
	"claimset/git-claimset/record"
	"claimset/refs"
)

// Where says which lab the call means.
//
// Deprecated: use the call's Session.
func (c *Call) Where() refs.Where { return c.Session().Where() }

// Open returns the lab that the call means.
//
// Deprecated: use the call's Session.
func (c *Call) Open() (*refs.Place, error) { return c.Session().OpenForWrite() }

// Load returns the lab's logs, and the record as the call's actor sees it.
//
// Deprecated: use the call's Session.
func (c *Call) Load() (*record.Logs, *record.Record, error) { return c.Session().Load() }

// Write makes one change to the lab.
//
// Deprecated: use the call's Session.
func (c *Call) Write(build func(tx *lab.Tx, d lab.Draft) error) (*lab.Change, error) {
	return c.Session().Write(build)
}

// Actor returns who the call acts as in r.
//
// Deprecated: use the call's Session.
func (c *Call) Actor(r *record.Record) event.ID { return c.Session().Actor(r) }

// Writer is Actor for a call that is about to write.
//
// Deprecated: use the call's Session.
func (c *Call) Writer(r *record.Record) (event.ID, error) { return c.Session().Writer(r) }

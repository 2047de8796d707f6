package record

import (
	"sync"
	"unsafe"

	"claimset/git-claimset/event"
)

// maxCachedRows is the memory, in bytes, that a record spends on rows that it has read.
const maxCachedRows = 128 << 20

// A rowCache keeps the rows that were read most recently. A few kilobytes of
// gzip can hold a million rows, so keeping every run's would let a small push
// exhaust a server's memory. The zero value is ready to use.
type rowCache struct {
	mu      sync.Mutex
	entries map[*table]*cachedRows
	oldest  []*table // those that have been read, in that order
	size    int
}

type cachedRows struct {
	once   sync.Once
	values []event.Observation
	err    error
	size   int
}

// get returns the rows of t, and calls read if they are not in the cache.
func (c *rowCache) get(t *table, read func() ([]event.Observation, error)) ([]event.Observation, error) {
	c.mu.Lock()
	rows := c.entries[t]
	if rows == nil {
		if c.entries == nil {
			c.entries = map[*table]*cachedRows{}
		}
		rows = new(cachedRows)
		c.entries[t] = rows
	}
	c.mu.Unlock()
	rows.once.Do(func() {
		rows.values, rows.err = read()
		for _, o := range rows.values {
			rows.size += int(unsafe.Sizeof(o)) + len(o.Variable) + len(o.Value) + len(o.Unit) + len(o.Interval) + len(o.Uncertainty) + len(o.Conditions)
		}
		c.add(t, rows.size)
	})
	return rows.values, rows.err
}

// add counts the rows of t, and drops the oldest others while the cache is too large.
func (c *rowCache) add(t *table, size int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for c.size += size; c.size > maxCachedRows && len(c.oldest) > 0; c.oldest = c.oldest[1:] {
		c.size -= c.entries[c.oldest[0]].size
		delete(c.entries, c.oldest[0])
	}
	c.oldest = append(c.oldest, t)
}

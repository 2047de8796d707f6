// Package event defines what a line of a log holds: the header (§4), the IDs,
// a typed body for each type of event (§5), and their vocabulary.
//
// The format is that of the Claimset Lab Record specification, whose sections
// and rules the comments of this module cite as §n and Ln.
package event

import (
	"errors"
	"fmt"
	"strconv"
	"sync/atomic"
	"time"

	"claimset/git-claimset/canon"
)

// MaxLine is the longest line of a log, in bytes.
const MaxLine = 16 << 20

// A Header is the part of an event that the chain is made of. An empty By or
// Supersedes is written as null.
type Header struct {
	Seq         int
	ID          ID
	Type        Type
	At          Time
	By          ID
	Prev        canon.Hash
	ContentHash canon.Hash
	Supersedes  ID
	Origin      *Origin
}

// An Origin is the place that a merged event had in an agent's or a contributor's log (§3.5).
type Origin struct {
	Log        string     `json:"log"`
	Seq        int        `json:"seq"`
	HeaderHash canon.Hash `json:"header_hash"`
}

// An Event is one line of a log. Its body is decoded when first asked for, so
// that a command does not pay for thousands of results it never looks at.
// Its methods may be called from several goroutines at once.
type Event struct {
	Header
	Raw  canon.Value // the body as written
	Line string      // the whole line, without its newline
	// Signature is the line's signature as written, or "".
	Signature canon.Value
	// Log names the log that holds the line; "" is the main log.
	Log string

	body           cached[Body]
	hash, bodyHash cached[canon.Hash]
}

// A cached value is computed on first use. Goroutines that race to compute it
// all get the value that was stored first.
type cached[T any] struct{ p atomic.Pointer[T] }

func (c *cached[T]) get(compute func() T) T {
	if v := c.p.Load(); v != nil {
		return *v
	}
	c.p.CompareAndSwap(nil, new(compute()))
	return *c.p.Load()
}

func (c *cached[T]) set(v T) { c.p.Store(&v) }

// New makes an event from a header, whose content hash it sets, and a body.
func New(h Header, body canon.Value) *Event {
	h.ContentHash = body.Hash()
	e := Assemble(h, body)
	e.bodyHash.set(h.ContentHash)
	return e
}

// Assemble makes an event from a complete header and a body. Unlike New it keeps
// the header's content hash, as a withheld body requires.
func Assemble(h Header, body canon.Value) *Event {
	line := strconv.AppendInt(append(make([]byte, 0, 320+len(body)), `{"seq":`...), int64(h.Seq), 10)
	line = appendMember(line, `,"id":`, h.ID)
	line = appendMember(line, `,"type":`, h.Type)
	line = appendMember(line, `,"at":`, h.At)
	line = appendMember(line, `,"by":`, h.By)
	line = appendMember(line, `,"prev":`, h.Prev)
	line = appendMember(line, `,"content_hash":`, h.ContentHash)
	line = appendMember(line, `,"supersedes":`, h.Supersedes)
	line = append(append(line, `,"origin":`...), canon.Marshal(h.Origin)...)
	line = append(line, `,"body":`...)
	start := len(line)
	text := string(append(append(line, body...), '}'))
	return &Event{Header: h, Raw: canon.Value(text[start : len(text)-1]), Line: text}
}

func appendMember[S ~string](dst []byte, key string, value S) []byte {
	if dst = append(dst, key...); value == "" {
		return append(dst, canon.Null...)
	}
	return canon.AppendText(dst, string(value))
}

// Hash returns the header hash, which the next event names as prev (§4.1).
func (e *Event) Hash() canon.Hash { return e.hash.get(e.headerHash) }

func (e *Event) headerHash() canon.Hash {
	var buf [512]byte
	b := appendMember(buf[:0], `{"at":`, e.At)
	b = appendMember(b, `,"by":`, e.By)
	b = appendMember(b, `,"content_hash":`, e.ContentHash)
	b = appendMember(b, `,"id":`, e.ID)
	if b = append(b, `,"origin":`...); e.Origin == nil {
		b = append(b, canon.Null...)
	} else {
		b = append(b, canon.Marshal(e.Origin).Canonical()...)
	}
	b = appendMember(b, `,"prev":`, e.Prev)
	b = strconv.AppendInt(append(b, `,"seq":`...), int64(e.Seq), 10)
	b = appendMember(b, `,"supersedes":`, e.Supersedes)
	b = appendMember(b, `,"type":`, e.Type)
	return canon.Sum(append(b, '}'))
}

// BodyHash computes the hash of the body, to compare with ContentHash.
func (e *Event) BodyHash() canon.Hash {
	return e.bodyHash.get(func() canon.Hash {
		if e.Raw.HasHash(e.ContentHash) {
			return e.ContentHash
		}
		return e.Raw.Hash()
	})
}

// AppendJSON implements canon.Marshaler.
func (e *Event) AppendJSON(dst []byte) []byte { return append(dst, e.Line...) }

// Parse reads one line of a log.
func Parse(line string) (*Event, error) {
	e := new(Event)
	return e, e.parse(line)
}

func (e *Event) parse(line string) error {
	if len(line) > MaxLine {
		return fmt.Errorf("it is longer than %d MB", MaxLine>>20)
	}
	var seq, id, typ, at, by, prev, content, supersedes, origin canon.Value
	e.Line = line
	err := canon.ParseObject(line, func(key string, v canon.Value) {
		switch key {
		case "seq":
			seq = v
		case "id":
			id = v
		case "type":
			typ = v
		case "at":
			at = v
		case "by":
			by = v
		case "prev":
			prev = v
		case "content_hash":
			content = v
		case "supersedes":
			supersedes = v
		case "origin":
			origin = v
		case "body":
			e.Raw = v
		case "signature":
			if !v.IsNull() {
				e.Signature = v
			}
		}
	})
	if err != nil {
		return fmt.Errorf("it is not JSON: %w", err)
	}
	if e.Seq, err = strconv.Atoi(string(seq)); err != nil {
		return errors.New("its seq is not a whole number")
	}
	if e.Raw.Kind() != canon.KindObject {
		return errors.New("its body is not an object")
	}
	return errors.Join(
		readText(&e.ID, "id", id), readText(&e.Type, "type", typ), readText(&e.At, "at", at),
		readText(&e.Prev, "prev", prev), readText(&e.ContentHash, "content_hash", content),
		readTextOrNull(&e.By, "by", by), readTextOrNull(&e.Supersedes, "supersedes", supersedes),
		e.readOrigin(origin))
}

func readText[S ~string](into *S, key string, v canon.Value) error {
	s, _ := v.Text()
	if s == "" {
		return fmt.Errorf("its %s is missing or is not text", key)
	}
	*into = S(s)
	return nil
}

func readTextOrNull(into *ID, key string, v canon.Value) error {
	if v == canon.Null {
		return nil
	}
	return readText(into, key, v)
}

func (e *Event) readOrigin(v canon.Value) error {
	if v == canon.Null {
		return nil
	}
	if canon.Unmarshal(v, &e.Origin) != nil || v == "" || canon.Marshal(e.Origin).Canonical() != v.Canonical() {
		return errors.New("its origin is neither null nor {log, seq, header_hash}")
	}
	return nil
}

// A Time is a UTC time as the record writes it: 2026-10-15T10:00:00Z. Times
// sort as text.
type Time string

const timeLayout = "2006-01-02T15:04:05Z"

// Now returns the present time.
func Now() Time { return TimeOf(time.Now()) }

// TimeOf converts t.
func TimeOf(t time.Time) Time { return Time(t.UTC().Format(timeLayout)) }

// Valid reports whether t has the record's form.
func (t Time) Valid() bool {
	_, err := time.Parse(time.RFC3339, string(t))
	return err == nil && len(t) == len(timeLayout)
}

// ValidOrDate reports whether t is a time or a date alone.
func (t Time) ValidOrDate() bool { return t.Valid() || (t + "T00:00:00Z").Valid() }

// Date returns the day of t.
func (t Time) Date() string { return string(t[:min(len(t), len(time.DateOnly))]) }

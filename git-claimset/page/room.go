package page

import "fmt"

// Room scales every limit on what a page shows. A page that comes out too large
// is composed again with half the room, so the size holds for a record of any shape.
type room int

const fullRoom room = 400

// items limits the entries of a section.
func (r room) items() int { return int(r) }

// details limits a list within one entry, such as a run's outputs.
func (r room) details() int { return max(int(r)/10, 3) }

// results limits the results of all runs together.
func (r room) results() int { return 25 * int(r) }

// figureBytes limits the figures together, before they are encoded.
func (r room) figureBytes() int64 { return 6000 * int64(r) }

// clip shortens one of the record's texts.
func (r room) clip(text any) string {
	whole := fmt.Sprint(text)
	if cut := fmt.Sprintf("%.*s", max(10*int(r), 200), whole); len(cut) < len(whole) {
		return cut + "…"
	}
	return whole
}

// A list holds as many items as there is room for, and counts the rest.
type list[T any] struct {
	Items []T
	More  int
}

// take makes a list of what show makes of the first n items.
func take[A, B any](items []A, n int, show func(A) B) list[B] {
	l := list[B]{More: max(len(items)-n, 0)}
	for _, item := range items[:len(items)-l.More] {
		l.Items = append(l.Items, show(item))
	}
	return l
}

// first makes a list of the first n items.
func first[T any](items []T, n int) list[T] {
	return take(items, n, func(item T) T { return item })
}

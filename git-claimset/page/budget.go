package page

import "fmt"

// A budget scales every limit on what a page shows. If a page comes out too large,
// it is built again with half the budget, so any record fits within MaxSize.
type budget int

const fullBudget budget = 400

// items limits the entries of a section.
func (b budget) items() int { return int(b) }

// details limits a list within one entry, such as a run's outputs.
func (b budget) details() int { return max(int(b)/10, 3) }

// results limits the results of all runs together.
func (b budget) results() int { return 25 * int(b) }

// figureBytes limits the figures together, before they are encoded.
func (b budget) figureBytes() int64 { return 6000 * int64(b) }

// clip shortens one of the record's texts.
func (b budget) clip(text any) string {
	whole := fmt.Sprint(text)
	if cut := fmt.Sprintf("%.*s", max(10*int(b), 200), whole); len(cut) < len(whole) {
		return cut + "…"
	}
	return whole
}

// A list holds the items that are shown, and counts those left out.
type list[T any] struct {
	Items []T
	More  int
}

// take lists the first n items, each converted by show.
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

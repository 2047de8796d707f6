package record

import "claimset/git-claimset/event"

// positions maps each ID to the index of its event. Nearly all IDs are
// numbered without gaps, and a list of those is several times quicker to fill
// than a map of them.
type positions struct {
	numbered map[event.ID]*[]int // by what precedes the number, from number 1 on
	others   map[event.ID]int
}

func newPositions() positions { return positions{map[event.ID]*[]int{}, map[event.ID]int{}} }

func (p positions) of(id event.ID) (position int, found bool) {
	stem, n := cutNumber(id)
	if list := p.numbered[stem]; list != nil && 0 < n && n <= len(*list) {
		return (*list)[n-1], true
	}
	position, found = p.others[id]
	return position, found
}

// add stores the position of a new ID.
func (p positions) add(id event.ID, position int) {
	stem, n := cutNumber(id)
	switch list := p.numbered[stem]; {
	case list != nil && n == len(*list)+1:
		*list = append(*list, position)
	case n == 1:
		p.numbered[stem] = &[]int{position}
	default:
		p.others[id] = position
	}
}

// cutNumber takes up to nine digits off the end of an ID. The number is 0 if
// there are none, or if they have a leading zero.
func cutNumber(id event.ID) (stem event.ID, n int) {
	end := len(id)
	for unit := 1; end > 0 && unit < 1e9 && id[end-1]-'0' <= 9; unit *= 10 {
		end--
		n += unit * int(id[end]-'0')
	}
	if n == 0 || id[end] == '0' {
		return id, 0
	}
	return id[:end], n
}

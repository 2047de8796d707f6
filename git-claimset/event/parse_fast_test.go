package event

import (
	"reflect"
	"strings"
	"testing"
)

// FuzzParseFast holds the quick way of reading a line to the general one.
func FuzzParseFast(f *testing.F) {
	usual := New(Header{Seq: 12, ID: "NT1", Type: TypeNote, At: "2026-10-15T10:00:00Z", By: "AC1", Prev: "sha256:00"}, `{"text":"é"}`).Line
	if !new(Event).parseFast(usual) {
		f.Fatalf("%s is not read the quick way", usual)
	}
	f.Add(usual)
	for _, change := range [][2]string{
		{":12", ":012"}, {":12", ":+12"}, {":12", ":"}, {"AC1", ""}, {"AC1", "\xff"}, {"AC1", `A\u0043`}, {"}}", `},"seq":3}`},
		{"}}", "} }"}, {"}}", "}"}, {`"é"`, strings.Repeat("[", 99) + strings.Repeat("]", 99)},
	} {
		f.Add(strings.Replace(usual, change[0], change[1], 1))
	}
	f.Fuzz(func(t *testing.T, line string) {
		var quick, general Event
		if !quick.parseFast(line) {
			return
		}
		if err := general.parse(line); err != nil || !reflect.DeepEqual(&quick, &general) {
			t.Fatalf("%q is read as %+v, and in general as %+v, %v", line, &quick, &general, err)
		}
	})
}

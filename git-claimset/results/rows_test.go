package results

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"math/rand/v2"
	"strings"
	"testing"
	"testing/fstest"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/internal/limit"
)

// Verification compares a row with its entry as AsRow gives it, so a difference
// here would fail an honest run for ever.
func TestRowsReadBack(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{",", `\"`, `\n`, `\r`, " ", "#", "é", `\u2028`, `\u0000`, `\ufeff`, `\\`, "=", "a"}
	text := func() string {
		var s strings.Builder
		for range random.IntN(5) {
			s.WriteString(pieces[random.IntN(len(pieces))])
		}
		return `"` + s.String() + `"`
	}
	values := []string{"3", "1.0", "0.00001", "-0.0", "1E22", "123456789012345678901234567890"}
	for range 2000 {
		unit := []string{text(), "null", "5", `{"a": 1}`}[random.IntN(4)]
		source := `{"variable": ` + text() + `, "value": ` + values[random.IntN(len(values))] + `, "unit": ` + unit + `, "conditions": {"k": ` + text() + `}}`
		entries, err := Parse([]byte(source))
		if err != nil {
			t.Fatalf("%s: %v", source, err)
		}
		file, count := FormatRows(entries)
		rows, err := ParseRows(file)
		if err != nil || len(rows) != count || (count == 1) != (entries[0].Problem == "") {
			t.Fatalf("%s: %d of %d rows, %v", source, len(rows), count, err)
		}
		if want := canon.Marshal(AsRow(entries[0].Observation)).Canonical(); count == 1 && canon.Marshal(rows[0]).Canonical() != want {
			t.Fatalf("%s is read back as %s, want %s", source, canon.Marshal(rows[0]), want)
		}
	}
}

func compressed(t *testing.T, content []byte) []byte {
	var packed bytes.Buffer
	if err := Compress(&packed, func(w io.Writer) error { _, err := w.Write(content); return err }); err != nil {
		t.Fatal(err)
	}
	return packed.Bytes()
}

type unreadableFS struct{}

func (unreadableFS) Open(string) (fs.File, error) { return nil, fs.ErrPermission }

func TestOnlyAMissingOutputIsAbsent(t *testing.T) {
	output := event.File{Path: FileName}
	if _, err := ReadOutput(fstest.MapFS{}, "RN1", output); !errors.Is(err, ErrAbsent) {
		t.Errorf("a missing file gives %v", err)
	}
	if _, err := ReadOutput(unreadableFS{}, "RN1", output); !errors.Is(err, fs.ErrPermission) {
		t.Errorf("an unreadable folder gives %v", err)
	}
}

func TestCompression(t *testing.T) {
	const name = "a.txt" + event.Compressed
	packed := compressed(t, []byte("text"))
	if flagsAndTime := packed[3:8]; !bytes.Equal(flagsAndTime, make([]byte, 5)) {
		t.Errorf("the header has a name or a time: %x", flagsAndTime)
	}
	if content, err := Expand(name, packed); string(content) != "text" || err != nil {
		t.Errorf("read back %q, %v", content, err)
	}
	if _, err := Expand(name, packed[:len(packed)-1]); err == nil {
		t.Error("a file that was cut short is read")
	}
	// A gzip file may have many members, which spares compressing all of it here.
	huge := bytes.Repeat(compressed(t, make([]byte, 1<<20)), limit.Floor>>20+1)
	if _, err := Expand(name, huge); !errors.Is(err, ErrTooLarge) || !strings.Contains(err.Error(), "limit of 64 MB") {
		t.Errorf("content beyond the limit gives %v", err)
	}
}

// Otherwise an honest run with repetitive results would fail verification for ever.
func TestWhatIsCompressedCanBeExpanded(t *testing.T) {
	const size = limit.Floor + 1<<20
	content, err := Expand("a"+event.Compressed, compressed(t, make([]byte, size)))
	if len(content) != size || err != nil {
		t.Errorf("read back %d bytes, %v", len(content), err)
	}
}

func TestOversizedRowsAreRefused(t *testing.T) {
	for row, want := range map[string]string{
		strings.Repeat(",", 1<<20):                    "a row of 1048577 fields",
		strings.Repeat("x", event.MaxLine) + ",1,,,,": "row 1: it is longer than the limit",
	} {
		if _, err := ParseRows([]byte(header + "\n" + row)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.20s gives %v, want %s", row, err, want)
		}
	}
}

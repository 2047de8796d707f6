package datafile

import (
	"archive/zip"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"io"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"google.golang.org/protobuf/encoding/protowire"
)

// xlsx returns a workbook with these shared strings, and sheets called s1, s2 and so on.
// Its cell style 1 is a date, and style 2 is a number followed by "days".
func xlsx(t testing.TB, shared string, sheets ...string) string {
	var names, links string
	files := map[string]string{
		"xl/strings.xml": "<sst>" + shared + "</sst>",
		"xl/styles.xml": `<styleSheet><numFmts><numFmt numFmtId="164" formatCode="[Red]0.0 &quot;days&quot;"/></numFmts>` +
			`<cellXfs><xf numFmtId="0"/><xf numFmtId="14"/><xf numFmtId="164"/></cellXfs></styleSheet>`,
	}
	for i, sheet := range sheets {
		names += fmt.Sprintf(`<sheet name="s%d" r:id="r%[1]d"/>`, i+1)
		links += fmt.Sprintf(`<Relationship Id="r%d" Type="a/worksheet" Target="/xl/%[1]d.xml"/>`, i+1)
		files[fmt.Sprintf("xl/%d.xml", i+1)] = "<worksheet><sheetData>" + sheet + "</sheetData></worksheet>"
	}
	files["xl/workbook.xml"] = "<workbook><sheets>" + names + "</sheets></workbook>"
	files["xl/_rels/workbook.xml.rels"] = `<Relationships><Relationship Id="a" Type="a/sharedStrings" Target="strings.xml"/>` +
		`<Relationship Id="b" Type="a/styles" Target="styles.xml"/>` + links + "</Relationships>"
	var data strings.Builder
	archive := zip.NewWriter(&data)
	for name, content := range files {
		w, err := archive.Create(name)
		if err == nil {
			_, err = io.WriteString(w, content)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	if err := archive.Close(); err != nil {
		t.Fatal(err)
	}
	return data.String()
}

func TestWorkbooks(t *testing.T) {
	const (
		shared = `<si><t>m</t></si><si><r><t>lo</t></r><r><t>ss</t></r><rPh><t>x</t></rPh></si><si><t>0,5</t></si>`
		header = `<row r="2"><c r="B2" t="s"><v>0</v></c><c r="C2" t="s"><v>1</v></c></row>`
		a      = `<c r="B3" t="inlineStr"><is><t>a</t></is></c>`
	)
	sheet := func(cells string) string { return header + `<row r="3">` + cells + `</row>` }
	one := sheet(a + `<c r="C3" s="2"><v>0.81000000000000005</v></c>`)
	for _, c := range []reading{
		{"x.xlsx", xlsx(t, shared, header, one), plain, "loss [m=a]=0.81"},
		{"x.xlsx", xlsx(t, shared, one, one), plain, `refused: it has several sheets, ["s1" "s2"]; choose one by adding "#s1"…`},
		{"x.xlsx#S2", xlsx(t, shared, one, sheet(a+`<c><f>1+1</f><v>2</v></c>`)), plain, "loss [m=a]=2"},
		{"x.xlsx#s3", xlsx(t, shared, one), plain, `refused: it has no sheet "s3", only ["s1"]`},
		{"x.xlsx", xlsx(t, shared, sheet(`<c r="B3" s="1"><v>45658</v></c><c><v>1</v></c>`)), plain, "loss [m=2025-01-01]=1"},
		{"x.xlsx", xlsx(t, shared, sheet(`<c r="B3"><v>1</v></c><c><f>B3</f></c>`)), plain, `m=1; row 3: "loss" gives no result: it is a formula without a saved value`},
		// Text with a decimal comma does not change a stored number.
		{"x.xlsx", xlsx(t, shared, sheet(`<c r="B3"><v>1.234</v></c><c t="s"><v>2</v></c>`)), plain, "m=1.234; loss=0.5"},
		{"x.xlsx", xlsx(t, shared, one+`<row r="4"><c r="C4"><v>2</v></c></row><mergeCell ref="B3:B4"/>`), plain, "loss [m=a]=0.81; loss [m=a]=2"},
		{"x.xlsx", xlsx(t, shared, sheet(`<c r="B3" t="s"><v>-1</v></c>`)), plain, `refused: the cell "B3" refers to a string that the workbook lacks`},
		{"x.xlsx", xlsx(t, shared, one+"<row>"), plain, "refused: it is damaged…"},
	} {
		c.check(t)
	}
}

// field returns one length-delimited field of a protocol buffer.
func field(number protowire.Number, content ...[]byte) []byte {
	return protowire.AppendBytes(protowire.AppendTag(nil, number, protowire.BytesType), slices.Concat(content...))
}

// tfEvent returns a record with one summary value.
func tfEvent(step uint64, tag string, value ...[]byte) string {
	withSum := func(data []byte) []byte {
		crc := crc32.Checksum(data, crc32.MakeTable(crc32.Castagnoli))
		return binary.LittleEndian.AppendUint32(data, (crc>>15|crc<<17)+0xa282ead8)
	}
	e := append(protowire.AppendVarint([]byte{2 << 3}, step), field(5, field(1, field(1, []byte(tag)), slices.Concat(value...)))...)
	return string(append(withSum(binary.LittleEndian.AppendUint64(nil, uint64(len(e)))), withSum(e)...))
}

func TestTensorBoard(t *testing.T) {
	const name = "events.out.tfevents.1.host.2"
	simple := func(f float32) []byte { return protowire.AppendFixed32([]byte{2<<3 | 5}, math.Float32bits(f)) }
	double := field(8, []byte{1 << 3, 2}, field(4, protowire.AppendFixed64(nil, math.Float64bits(1.0/3))))
	plugin := func(name string) []byte { return field(9, field(1, field(1, []byte(name)))) }
	first := tfEvent(0, "loss", simple(0.1))
	for _, c := range []reading{
		{name, first + tfEvent(7, "loss", simple(float32(math.NaN()))), plain, `loss [step=0]=0.1; step 7: "loss" gives no result: it is NaN`},
		{name, tfEvent(1, "a", double, plugin("scalars")) + tfEvent(2, "a", double) + tfEvent(2, "b", double, plugin("hparams")), plain,
			"a [step=1]=0.3333333333333333; a [step=2]=0.3333333333333333"},
		{name, first + first[:20], plain, "loss [step=0]=0.1; event 2 is left out: the file ends in the middle of it"},
		{name, first + strings.Replace(first, "loss", "lost", 1), plain, "refused: …event 2: its checksum is wrong"},
	} {
		c.check(t)
	}
}

// database returns the content of the SQLite file that sql makes.
func database(t *testing.T, sql string) string {
	if _, err := exec.LookPath("sqlite3"); err != nil {
		t.Skip("sqlite3 is not installed")
	}
	file := filepath.Join(t.TempDir(), "x.db")
	if out, err := exec.Command("sqlite3", "-init", os.DevNull, file, sql).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	data, err := Load(file + "#table")
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestSQLite(t *testing.T) {
	const scores = `CREATE TABLE "a""b" (m TEXT, x REAL); INSERT INTO "a""b" VALUES ('p', 0.1 + 0.2), ('q', NULL), ('r', 2);`
	const want = `x [m=p]=0.30000000000000004; x [m=r]=2.0; row 2: "x" gives no result: it is null`
	two := database(t, scores+"CREATE TABLE c (n)")
	for _, c := range []reading{
		{"x.db", database(t, "PRAGMA journal_mode = WAL;"+scores), plain, want},
		{`x.sqlite#a"b`, two, plain, want},
		{"x.db", two, plain, "refused: it has several tables…"},
		{"x.db#c", two, plain, "refused: it holds no numbers"},
		{"x.db", two[:200], plain, "refused: sqlite3 cannot read it…"},
		{"x.db", database(t, "CREATE TABLE t (n, x AS (hex(zeroblob(n)))); INSERT INTO t VALUES (2e7), (2e7)"), plain, "refused: it exceeds the limit of 64 MB…"},
	} {
		c.check(t)
	}
}

func TestDatabaseWithUnsavedChangesIsRefused(t *testing.T) {
	file := filepath.Join(t.TempDir(), "x.db")
	for _, name := range []string{file, file + "-wal"} {
		if err := os.WriteFile(name, []byte(sqliteMagic), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if _, err := Load(file); err == nil || !strings.Contains(err.Error(), "still in x.db-wal") {
		t.Errorf("got %v", err)
	}
}

package secret

import (
	"strings"
	"testing"
	"testing/iotest"
)

// A credential is masked wherever it lies relative to the end of a piece.
func TestPiecesKeepCredentialsWhole(t *testing.T) {
	for _, credential := range []string{
		"ghp_" + strings.Repeat("a1", 18),
		"-----BEGIN " + "PRIVATE KEY-----\nMIIE\nvQIB\n-----END PRIVATE KEY-----",
	} {
		for before := 0; before <= len(credential); before += 7 {
			padding := strings.Repeat(" ", chunkSize-before)
			var masked strings.Builder
			pieces := Pieces(iotest.HalfReader(strings.NewReader(padding + credential + " end")))
			for pieces.Scan() {
				masked.WriteString(Mask(pieces.Text()))
			}
			if got := masked.String(); got != padding+"[masked] end" || pieces.Err() != nil {
				t.Errorf("%d bytes before the cut: got %q, %v", before, strings.TrimSpace(got), pieces.Err())
			}
		}
	}
}

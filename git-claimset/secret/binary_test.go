package secret

import "testing"

func TestURLPasswordInBinaryFile(t *testing.T) {
	for content, want := range map[string]bool{
		"\x00\x80https://me:pässword@host\xff": true,
		"\x00://\x91q:\x02\xe4z@\x80":          false,
	} {
		if got := FindInFile(content) != ""; got != want {
			t.Errorf("%q: found = %v, want %v", content, got, want)
		}
	}
}

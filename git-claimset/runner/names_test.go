package runner

import "testing"

func TestWindowsName(t *testing.T) {
	for name, want := range map[string]string{
		"loss.csv": "loss.csv", "auxiliary.txt": "auxiliary.txt", "com10": "com10", ".hidden": ".hidden",
		"10:00:00.log": "10_00_00.log", "a\nb": "a_b", "end.": "end._", "end ": "end _",
		"aux.txt": "_aux.txt", "COM1": "_COM1", "nul .tar.gz": "_nul .tar.gz",
	} {
		if got := windowsName(name); got != want {
			t.Errorf("windowsName(%q) = %q, want %q", name, got, want)
		}
	}
}

package provenance

import (
	"testing"

	"claimset/git-claimset/canon"
)

func TestSameScript(t *testing.T) {
	const stripped = `{"cells": [{"cell_type": "code", "source": ["a = 1\n", "a"], "outputs": []}]}`
	pointer := "version https://git-lfs.github.com/spec/v1\noid " + string(canon.Sum([]byte("a = 1\n"))) + "\nsize 6\n"
	for _, c := range []struct {
		name, content, blob string
		same                bool
	}{
		{"edited.py", "a = 2\n", "a = 1\n", false},
		{"windows.py", "a = 1\r\n", "a = 1\n", true},
		{"ident.py", "# $Id: 12ab $\n", "# $Id$\n", true},
		{"lfs.py", "a = 1\n", pointer, true},
		{"lfs_edited.py", "a = 2\n", pointer, false},
		{"encrypted.py", "a = 1\n", "\x00GITCRYPT\x00", true},
		{"latin1.py", "# caf\xe9\n", "# café\n", true},
		{"executed.ipynb", `{"cells": [{"cell_type": "code", "source": "a = 1\na", "outputs": [1]}, {"cell_type": "code", "source": []}]}`, stripped, true},
		{"edited.ipynb", `{"cells": [{"cell_type": "code", "source": ["a = 2\n", "a"]}]}`, stripped, false},
		{"not_json.ipynb", "a = 2\n", "a = 1\n", false},
	} {
		if got := sameScript(c.name, []byte(c.content), []byte(c.blob)); got != c.same {
			t.Errorf("%s: got %v, want %v", c.name, got, c.same)
		}
	}
}

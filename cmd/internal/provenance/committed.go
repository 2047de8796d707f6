package provenance

import (
	"bytes"
	"encoding/json"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/memo"
	"claimset/refs/git"
)

// Git can be made to call an edited file unchanged, by a clean filter or by trusting its
// size and time. So the scripts that a command names are compared with their blobs.

// unreportedEdits returns the committed scripts that differ from the run's commit, and
// are not among the files that git reports as modified.
func (w *Watch) unreportedEdits(scripts, modified []string) (edited []string, err error) {
	for _, file := range scripts {
		target := w.resolved(file)
		if slices.Contains(modified, file) || slices.Contains(modified, target) {
			continue
		}
		same := true
		findCommitted(w.place.Code.Repo, git.OID(w.Commit), target, func(repo *git.Repo, name string, id git.OID) {
			same, err = matchesBlob(repo, name, id)
		})
		if err != nil {
			return nil, err
		} else if !same {
			edited = append(edited, file)
		}
	}
	return edited, nil
}

// matchesBlob reports whether a script of a checkout has the code of a blob, or is what
// checking the blob out would write, as with a filter that encrypts or expands keywords.
func matchesBlob(repo *git.Repo, file string, id git.OID) (bool, error) {
	content, err := os.ReadFile(filepath.Join(repo.Top, file))
	if err != nil {
		return false, err
	}
	if blob, err := repo.Blob(id); err != nil || sameScript(file, content, blob) {
		return true, err
	}
	checkedOut, err := repo.Filtered(file, id)
	return err == nil && checkedOut == string(content), nil // a filter that fails shows nothing
}

// resolved returns the file that a symbolic link leads to, or else file.
func (w *Watch) resolved(file string) string {
	if target, err := filepath.EvalSymlinks(w.abs(file)); err == nil {
		return w.recorded(target)
	}
	return file
}

// sameScript reports whether a file has the code of a blob. It allows for the usual
// reasons why git stores something other than the file's bytes.
func sameScript(name string, content, blob []byte) bool {
	switch {
	case bytes.Equal(plainText(content), plainText(blob)):
		return true
	case bytes.HasPrefix(blob, []byte("version https://git-lfs.github.com/spec/")):
		return bytes.Contains(blob, []byte("\noid "+canon.Sum(content)))
	case bytes.IndexByte(blob, 0) >= 0 || !utf8.Valid(content):
		return true // it is encrypted or in another encoding, so only git can compare them
	case strings.EqualFold(path.Ext(name), ".ipynb"):
		code := notebookCode(content)
		return code != nil && slices.Equal(code, notebookCode(blob))
	}
	return false
}

var expandedID = memo.Regexp(`\$Id: [0-9a-f]+ \$`)

// plainText undoes what git does to line endings, and for the attribute ident.
func plainText(text []byte) []byte {
	return expandedID().ReplaceAllLiteral(bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")), []byte("$Id$"))
}

// notebookCode returns the code of a notebook's cells, without the outputs and the empty
// cells that filters strip. It returns nil if the notebook cannot be read.
func notebookCode(text []byte) []string {
	var notebook struct {
		Cells []struct {
			Type   string `json:"cell_type"`
			Source any    `json:"source"` // text, or a list of lines
		} `json:"cells"`
	}
	if json.Unmarshal(text, &notebook) != nil {
		return nil
	}
	cells := []string{}
	for _, cell := range notebook.Cells {
		code, _ := cell.Source.(string)
		lines, _ := cell.Source.([]any)
		for _, line := range lines {
			text, _ := line.(string)
			code += text
		}
		if cell.Type == "code" && strings.TrimSpace(code) != "" {
			cells = append(cells, code)
		}
	}
	return cells
}

package publish

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"claimset/git-claimset/event"
	"claimset/git-claimset/lab"
	"claimset/git-claimset/record"
	"claimset/git-claimset/rules"
	"claimset/git-claimset/verify"
)

// CheckVacant fails unless dir is absent or empty.
func CheckVacant(dir string) error {
	if entries, err := os.ReadDir(dir); len(entries) > 0 || err != nil && !errors.Is(err, fs.ErrNotExist) {
		return rules.Refuse(rules.Layout, "%s is in the way", dir).Try("name a folder that is new or empty")
	}
	return nil
}

// Write writes the copy to dir, which must be absent or empty. The copy is built and
// verified in a temporary folder, and then renamed.
func (c *Copy) Write(dir string) error {
	if err := CheckVacant(dir); err != nil {
		return err
	}
	dir, err := filepath.Abs(dir)
	if err != nil {
		return err
	}
	draft := lab.At(filepath.Join(filepath.Dir(dir), lab.TempPrefix+lab.Nonce()))
	defer os.RemoveAll(draft.Dir)
	if err := c.fill(draft); err != nil {
		return err
	}
	report, err := verify.Lab(draft.FS(), verify.Options{})
	if err != nil {
		return err
	}
	if !report.OK {
		return fmt.Errorf("the copy would not verify on its own: %s: %s", report.Errors[0].Event, report.Errors[0].Message)
	}
	if err := os.Remove(dir); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return os.Rename(draft.Dir, dir)
}

func (c *Copy) fill(draft *lab.Lab) error {
	texts := map[string]string{".gitattributes": lab.Attributes}
	for _, log := range c.logs.All() {
		texts[record.LogPath(log.Name)] = c.text(log)
	}
	if len(c.logs.Receipts) > 0 {
		texts[record.ReceiptsPath] = record.FormatLines(c.logs.Receipts)
	}
	if len(c.keptOut) > 0 {
		texts[record.KeptOutPath] = record.FormatLines(c.keptOut)
	}
	for _, file := range c.WithheldFiles {
		// A withheld event's files get no placeholders, which would reveal their names.
		if owner := event.ID(strings.Split(file, "/")[1]); !c.withholds(owner) {
			texts[file] = string(c.marker) + "\n"
		}
	}
	for file, text := range texts {
		if err := lab.Replace(draft.Path(file), []byte(text)); err != nil {
			return err
		}
	}
	for _, file := range c.copied {
		if err := c.copyFile(file, draft.Path(file)); err != nil {
			return err
		}
	}
	return nil
}

func (c *Copy) copyFile(file, to string) error {
	if info, err := fs.Lstat(c.lab, file); err != nil {
		return err
	} else if !info.Mode().IsRegular() {
		return rules.Refuse("L13", "%s is a link, and is not followed", file).Try("add --withhold-file %s", event.ShellWords(file))
	}
	from, err := c.lab.Open(file)
	if err != nil {
		return err
	}
	defer from.Close()
	if err := os.MkdirAll(filepath.Dir(to), 0o777); err != nil {
		return err
	}
	copied, err := os.Create(to)
	if err != nil {
		return err
	}
	_, err = io.Copy(copied, from)
	return errors.Join(err, copied.Close())
}

package lab

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"claimset/git-claimset/event"
	"claimset/git-claimset/record"
	"claimset/git-claimset/rules"
)

// recovered is the state of the folder after recoverPending.
type recovered struct {
	texts Texts
	// waiting are the changes that are applied but could not be committed,
	// and commitErr is the reason.
	waiting   []*Change
	commitErr error
}

// recoverPending completes the writes that earlier commands left unfinished, and
// checks that nothing else has edited the logs. The caller holds the lock.
func (l *Lab) recoverPending() (r recovered, err error) {
	if l.WriteRefusal != nil {
		return r, l.WriteRefusal
	}
	if err := l.Keeper.Resume(); err != nil {
		return r, err
	}
	if r.waiting, err = l.Uncommitted(); err != nil {
		return r, err
	}
	if err := l.removeTempFiles(r.waiting); err != nil {
		return r, err
	}
	for _, c := range r.waiting {
		if err := l.apply(c); err != nil {
			return r, err
		}
	}
	if r.texts, err = ReadTexts(l.FS()); err != nil {
		return r, err
	}
	if err := l.checkUnaltered(r.texts, r.waiting); err != nil || len(r.waiting) == 0 {
		return r, err
	}
	if r.commitErr = l.Keeper.Commit(r.waiting, r.texts); r.commitErr != nil {
		return r, nil
	}
	l.Say(Info, "completed a write that an earlier command had left unfinished")
	return recovered{texts: r.texts}, l.clearJournal(len(r.waiting))
}

// removeTempFiles removes the half-written files that a killed write left in the
// journal, and beside the files that the waiting changes replace.
func (l *Lab) removeTempFiles(waiting []*Change) error {
	dirs := []string{l.StatePath(journalDir)}
	for _, c := range waiting {
		for _, w := range c.Writes {
			if !w.Append {
				dirs = append(dirs, filepath.Dir(l.Path(w.Path)))
			}
		}
	}
	for _, dir := range slices.Compact(dirs) {
		entries, err := os.ReadDir(dir)
		for _, entry := range entries {
			if err == nil && strings.HasPrefix(entry.Name(), TempPrefix) {
				err = os.Remove(filepath.Join(dir, entry.Name()))
			}
		}
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

// checkUnaltered checks that each file equals its committed copy plus the waiting
// changes. It repairs two harmless differences: an incomplete last line, and
// receipts that an older tool left uncommitted.
func (l *Lab) checkUnaltered(texts Texts, waiting []*Change) error {
	kept, trusted, err := l.Keeper.Altered(texts)
	if err != nil {
		return err
	}
	for _, file := range slices.Sorted(maps.Keys(kept)) {
		extra, extends := strings.CutPrefix(texts[file], Expected(file, kept[file], waiting))
		_, present := texts[file]
		switch {
		case !extends || !present:
			return editedByHand(file)
		case extra == "" && (len(waiting) > 0 || kept[file] != ""):
		case extra != "" && !strings.Contains(extra, "\n"):
			err = l.dropFragment(texts, file, extra)
		case file == record.ReceiptsPath && len(waiting) == 0:
			err = l.commitOldReceipts(texts, kept[file])
		default:
			return editedByHand(file)
		}
		if err != nil {
			return err
		}
	}
	if !trusted {
		return l.checkChains(texts)
	}
	return nil
}

// Expected returns what a file should hold, given its committed text and the
// changes that are waiting to be committed.
func Expected(file, kept string, waiting []*Change) string {
	for _, c := range waiting {
		for _, w := range c.Writes {
			if w.Path == file && w.Append && w.Offset == len(kept) {
				kept += w.Text
			}
		}
	}
	return kept
}

// checkChains checks each log's hash chain, so that nothing is appended to a
// broken one.
func (l *Lab) checkChains(texts Texts) error {
	logs, _ := texts.Logs() // invalid receipts are reported when the logs are loaded
	for _, log := range logs.All() {
		file := record.LogPath(log.Name)
		if n := len(log.Bad); n == 1 && errors.Is(log.Bad[0], event.ErrTorn) {
			if err := l.dropFragment(texts, file, texts[file][strings.LastIndexByte(texts[file], '\n')+1:]); err != nil {
				return err
			}
		} else if n > 0 {
			continue // reported when the logs are loaded
		}
		event.InParallel(len(log.Events), func(i int) {
			log.Events[i].Hash()
			log.Events[i].BodyHash()
		})
		r := logs.Before(log.Name)
		for _, e := range log.Events {
			if broken := rules.Chain(r, e); len(broken) > 0 {
				return rules.Refuse(rules.L2, "%s is damaged at %s: %s", file, e.ID, broken[0].Message).Try("git claimset verify")
			}
			r.Add(e)
		}
	}
	return nil
}

// dropFragment removes an incomplete last line, such as a full disk leaves, and
// saves a copy of it.
func (l *Lab) dropFragment(texts Texts, file, fragment string) error {
	aside, err := l.Aside(file + ".fragment")
	if err != nil {
		return err
	}
	if err := ReplaceDurably(aside, fragment); err != nil {
		return err
	}
	texts[file] = strings.TrimSuffix(texts[file], fragment)
	l.Say(Warning, "%s ended in an unfinished line, which is now in %s", file, aside)
	return os.Truncate(l.Path(file), int64(len(texts[file])))
}

// commitOldReceipts commits the receipt that tools before v0.15 left
// uncommitted after each push (§7.1), if that push really happened.
func (l *Lab) commitOldReceipts(texts Texts, kept string) error {
	logs, err := texts.Logs()
	added := texts[record.ReceiptsPath][len(kept):]
	receipts, parseErr := record.ParseLines[record.Receipt](added)
	invalid := func(r record.Receipt) bool { return len(rules.Receipt(logs, r)) > 0 || !l.Keeper.Made(r) }
	if err != nil || parseErr != nil || len(receipts) == 0 || slices.ContainsFunc(receipts, invalid) {
		return editedByHand(record.ReceiptsPath)
	}
	return l.Keeper.Commit([]*Change{{
		Subject: "claimset lab: commit anchor receipts (lab record v0.15)",
		Writes:  []Write{{Path: record.ReceiptsPath, Append: true, Offset: len(kept), Text: added}},
	}}, texts)
}

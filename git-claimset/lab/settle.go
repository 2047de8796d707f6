package lab

import (
	"errors"
	"maps"
	"os"
	"slices"
	"strings"

	"claimset/git-claimset/event"
	"claimset/git-claimset/record"
	"claimset/git-claimset/rules"
)

// settle, with the lock held, completes what earlier commands left undone and
// makes sure that the folder holds nothing but this tool's work. It returns the
// append-only files, and the changes that still could not be committed.
func (l *Lab) settle() (Texts, []*Change, error) {
	if err := l.Keeper.Resume(); err != nil {
		return nil, nil, err
	}
	waiting, err := l.Uncommitted()
	if err != nil {
		return nil, nil, err
	}
	for _, c := range waiting {
		if err := l.apply(c); err != nil {
			return nil, nil, err
		}
	}
	texts, err := ReadTexts(l.FS())
	if err != nil {
		return nil, nil, err
	}
	if err := l.checkUnaltered(texts, waiting); err != nil {
		return nil, nil, err
	}
	if len(waiting) > 0 && l.Keeper.Commit(waiting, texts) == nil {
		l.Say(Info, "completed a write that an earlier command had left unfinished")
		return texts, nil, l.clearJournal(len(waiting))
	}
	return texts, waiting, nil
}

// checkUnaltered compares the files with the keeper's copies plus the changes
// that wait, and mends the two harmless differences.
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

// Expected returns what a file should hold, given its kept text and the changes
// that wait to be committed.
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

// checkChains refuses to build on a broken chain.
func (l *Lab) checkChains(texts Texts) error {
	logs, _ := texts.Logs()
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
				return rules.Refuse("L2", "%s is damaged at %s: %s", file, e.ID, broken[0].Message).Try("git claimset verify")
			}
			r.Add(e)
		}
	}
	return nil
}

// dropFragment sets aside the torn end of a file, as a full disk leaves it.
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
// uncommitted after each push (§7.1), if it is a true one.
func (l *Lab) commitOldReceipts(texts Texts, kept string) error {
	logs, err := texts.Logs()
	added := texts[record.ReceiptsPath][len(kept):]
	receipts, _ := record.ParseLines[record.Receipt](added)
	untrue := func(r record.Receipt) bool { return len(rules.Receipt(logs, r)) > 0 || !l.Keeper.Made(r) }
	if err != nil || len(receipts) == 0 || slices.ContainsFunc(receipts, untrue) {
		return editedByHand(record.ReceiptsPath)
	}
	return l.Keeper.Commit([]*Change{{
		Subject: "claimset lab: commit anchor receipts (lab record v0.15)",
		Writes:  []Write{{Path: record.ReceiptsPath, Append: true, Offset: len(kept), Text: added}},
	}}, texts)
}

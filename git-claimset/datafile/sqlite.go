package datafile

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"claimset/git-claimset/bulk"
	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/internal/limit"
)

const (
	sqliteMagic = "SQLite format 3\x00"
	// A computed column can take any amount of time and memory.
	sqliteTimeout = 30 * time.Second
	sqliteMemory  = 128 << 20
	// maxTableJSON keeps a refusal quick, however large the database is.
	maxTableJSON = limit.Expansion(128 << 20)
)

// checkNoWAL returns an error if the latest changes to a database are not in its main file.
func checkNoWAL(path string) error {
	switch info, err := os.Stat(path + "-wal"); {
	case errors.Is(err, os.ErrNotExist):
	case err != nil:
		return err
	case info.Size() > 0:
		return fmt.Errorf("its latest changes are still in %s-wal; close the program that has it open, or run: sqlite3 %s 'PRAGMA wal_checkpoint(TRUNCATE)'",
			filepath.Base(path), event.ShellWords(path))
	}
	return nil
}

// readSQLite reads a table with the user's sqlite3 program. The program reads a
// copy of data, so the results come from the same bytes that the run keeps.
func (r *reader) readSQLite(data []byte) (err error) {
	if !bytes.HasPrefix(data, []byte(sqliteMagic)) {
		return errors.New("it is not an SQLite database")
	}
	dir, err := os.MkdirTemp("", "claimset-sqlite")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	database := filepath.Join(dir, "copy.db")
	if err := os.WriteFile(database, data, 0o600); err != nil {
		return err
	}
	tables, err := r.query(database, `SELECT name FROM sqlite_master WHERE type = 'table' AND rootpage > 0 AND substr(name, 1, 7) != 'sqlite_' ORDER BY name`)
	if err != nil {
		return err
	}
	var names []string
	for table := range tables.Items() {
		names = append(names, table.Get("name").String())
	}
	i, err := r.choosePart("table", names)
	if err != nil {
		return err
	}
	rows, err := r.query(database, fmt.Sprintf(`SELECT * FROM "%s" LIMIT %d`, strings.ReplaceAll(names[i], `"`, `""`), maxRows+1))
	if err != nil {
		return err
	}
	return r.addObjects(rows, "row")
}

// query returns the rows of a query as a list of objects.
func (r *reader) query(database, sql string) (canon.Value, error) {
	ctx, cancel := context.WithTimeout(context.Background(), sqliteTimeout)
	defer cancel()
	sql = fmt.Sprintf("PRAGMA hard_heap_limit = %d; %s", sqliteMemory, sql)
	cmd := exec.CommandContext(ctx, "sqlite3", "-init", os.DevNull, "-batch", "-bail", "-safe", "-readonly", "-json", database, sql)
	var stderr strings.Builder
	cmd.Stderr = &stderr
	stdout, err := cmd.StdoutPipe()
	if err != nil {
		return "", err
	}
	if err := cmd.Start(); err != nil {
		return "", fmt.Errorf("reading an SQLite database needs the program sqlite3, version 3.37 or later: %w", err)
	}
	allowed := min(r.allowed, maxTableJSON)
	output, err := io.ReadAll(io.LimitReader(stdout, int64(allowed)+1))
	if err == nil {
		err = allowed.Check(int64(len(output)), "its rows are written out")
	}
	if err != nil {
		cancel()
	}
	switch waitErr := cmd.Wait(); {
	case err != nil:
		return "", err
	case ctx.Err() != nil:
		return "", fmt.Errorf("sqlite3 took longer than the limit of %v", sqliteTimeout)
	case waitErr != nil:
		return "", fmt.Errorf("sqlite3 cannot read it: %.200q (%w)", strings.TrimSpace(stderr.String()), waitErr)
	}
	// The first line answers the PRAGMA, and an empty result prints nothing.
	_, rows, _ := strings.Cut(bulk.Text(output), "\n")
	if rows == "" {
		return "[]", nil
	}
	return parseJSON(strings.ToValidUTF8(rows, "\uFFFD"), allowed)
}

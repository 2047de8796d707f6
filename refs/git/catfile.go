package git

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"claimset/git-claimset/bulk"
)

// A catFile reads objects through one long-lived git cat-file --batch process.
type catFile struct {
	parser
	repo   *Repo
	cmd    *command
	stdin  io.WriteCloser
	stdout *bufio.Reader
	stderr strings.Builder
}

// catFile returns the reader that uses the user's git.
func (r *Repo) catFile() *catFile {
	if r.batch == nil {
		r.batch = &catFile{repo: r}
		r.batch.parser = newParser(r.batch.object)
	}
	return r.batch
}

// start starts the process, unless it is running.
func (c *catFile) start() (err error) {
	if c.cmd != nil {
		return nil
	}
	cmd := c.repo.command("cat-file", "--batch")
	cmd.Stderr = &c.stderr
	cmd.Env = append(cmd.Env, noPrompts...) // a partial clone fetches what it lacks
	detach(cmd.Cmd)                         // a run that is interrupted must still be committed
	if c.stdin, err = cmd.StdinPipe(); err != nil {
		return err
	}
	out, err := cmd.StdoutPipe()
	if err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	c.cmd, c.stdout = cmd, bufio.NewReader(out)
	return nil
}

func (c *catFile) Close() {
	if c.cmd != nil {
		_, _ = c.stdin.Close(), c.cmd.Wait() // nothing was written, so nothing can be lost
		c.cmd = nil
	}
}

func (c *catFile) object(name, want string) (OID, []byte, error) {
	if strings.ContainsAny(name, "\r\n\x00") {
		return "", nil, fmt.Errorf("%q: %w", name, ErrMissing)
	}
	if err := c.start(); err != nil {
		return "", nil, err
	}
	_, _ = io.WriteString(c.stdin, name+"\n") // if git has ended, reading fails too
	id, kind, data, err := c.answer(name)
	if err == nil && kind != want {
		return "", nil, fmt.Errorf("%s is a %s, not a %s: %w", name, kind, want, ErrMissing)
	}
	return id, data, err
}

// answer reads the next object that git prints.
func (c *catFile) answer(name string) (id OID, kind string, data []byte, err error) {
	head, err := c.stdout.ReadString('\n')
	if strings.HasSuffix(head, " missing\n") || strings.HasSuffix(head, " ambiguous\n") {
		return "", "", nil, fmt.Errorf("%s: %w", name, ErrMissing)
	}
	size := 0
	if err == nil {
		_, err = fmt.Sscan(head, &id, &kind, &size)
	}
	if err == nil {
		data = bulk.Make[byte](size + 1)
		_, err = io.ReadFull(c.stdout, data)
	}
	if err != nil {
		c.Close()
		return "", "", nil, &Error{[]string{"cat-file"}, c.stderr.String(), err}
	}
	return id, kind, data[:size], nil
}

// ReadAhead sends all its questions before it waits for an answer.
func (c *catFile) ReadAhead(names []string) {
	names = slices.DeleteFunc(names, func(name string) bool { return strings.ContainsAny(name, "\r\n\x00") })
	if len(names) == 0 || c.start() != nil {
		return
	}
	go io.WriteString(c.stdin, strings.Join(names, "\n")+"\n") //nolint:errcheck // reading fails too
	for _, name := range names {
		if id, kind, data, err := c.answer(name); err == nil {
			c.keep(id, kind, data)
		} else if !errors.Is(err, ErrMissing) {
			return
		}
	}
}

func (c *catFile) Resolve(revision string) (OID, error) {
	id, _, err := c.object(revision+"^{commit}", "commit")
	return id, err
}

func (c *catFile) Diff(from, to OID) ([]Difference, error) { return c.diff(nil, "", from, to) }

func (c *catFile) diff(found []Difference, dir string, from, to OID) ([]Difference, error) {
	if from == to {
		return found, nil
	}
	// A file and a folder of one name are two entries, as in git's order.
	pairs := map[string][2]Entry{}
	for side, tree := range []OID{from, to} {
		entries, err := c.Tree(tree)
		if err != nil {
			return nil, err
		}
		for _, e := range entries {
			pair := pairs[e.sortKey()]
			if pair[side].ID != "" {
				return nil, fmt.Errorf("the tree %s holds %q twice", tree.Short(), e.Name)
			}
			pair[side] = e
			pairs[e.sortKey()] = pair
		}
	}
	maps.DeleteFunc(pairs, func(_ string, pair [2]Entry) bool { return pair[0] == pair[1] })
	for _, name := range slices.Sorted(maps.Keys(pairs)) {
		var err error
		if pair := pairs[name]; pair[0].Mode != Dir && pair[1].Mode != Dir {
			found = append(found, Difference{dir + name, pair[0], pair[1]})
		} else if found, err = c.diff(found, dir+name, pair[0].ID, pair[1].ID); err != nil {
			return nil, err
		}
	}
	return found, nil
}

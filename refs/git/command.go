package git

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"
)

// A command is one invocation of the user's git. No other package can make one.
type command struct {
	*exec.Cmd
	args []string
}

// An Error is a command that failed.
type Error struct {
	Args   []string
	Stderr string
	Err    error
}

func (e *Error) Error() string {
	return fmt.Sprintf("git %s: %s", e.Args[0], cmp.Or(strings.TrimSpace(e.Stderr), e.Err.Error()))
}

func (e *Error) Unwrap() error { return e.Err }

// exitedWith reports whether err is git exiting with this code.
func exitedWith(err error, code int) bool {
	exit, ok := errors.AsType[*exec.ExitError](err)
	return ok && exit.ExitCode() == code
}

// failedWith reports whether err is git failing with one of these messages. Git
// has no other way to tell most causes apart, and always runs in English here.
func failedWith(err error, messages ...string) bool {
	failure, ok := errors.AsType[*Error](err)
	return ok && containsAny(failure.Stderr, messages...)
}

// command prepares a git command for r. It runs in English and without the
// project's hooks, and ignores replace refs and grafts, which could disguise
// history.
func (r *Repo) command(args ...string) *command {
	cmd := r.commandWithHooks(args...)
	cmd.Args = slices.Insert(cmd.Args, 1, r.noHooks()...)
	cmd.Env = append(cmd.Env, falseVariable+"=false")
	return cmd
}

// commandWithHooks is command for the few that must see the project's hooks.
func (r *Repo) commandWithHooks(args ...string) *command {
	cmd := exec.Command("git", args...)
	cmd.Dir = cmp.Or(r.Top, r.GitDir)
	cmd.Env = append(slices.Clip(r.env), "LC_ALL=C", "GIT_NO_REPLACE_OBJECTS=1", "GIT_OPTIONAL_LOCKS=0")
	if r.GitDir != "" {
		cmd.Env = append(cmd.Env, "GIT_DIR="+r.GitDir, "GIT_GRAFT_FILE="+r.GitDir+"/no-grafts")
	}
	if r.Top != "" {
		cmd.Env = append(cmd.Env, "GIT_WORK_TREE="+r.Top)
	}
	return &command{cmd, args}
}

// WithConfig sets a key for this command alone.
func (c *command) WithConfig(setting string) *command {
	c.Args = slices.Insert(c.Args, 1, "-c", setting)
	return c
}

// withoutAutoCRLF makes the command ignore the user's settings for line endings.
func (c *command) withoutAutoCRLF() *command {
	return c.WithConfig("core.autocrlf=false").WithConfig("core.eol=lf")
}

// Input gives the command its standard input.
func (c *command) Input(text string) *command {
	c.Stdin = strings.NewReader(text)
	return c
}

// Start starts the command. Every command is started here, so that all are traced.
func (c *command) Start() error {
	trace(c.Args)
	c.Env = withoutStderrTraces(c.Env)
	return c.Cmd.Start()
}

// Output runs the command, and returns what it printed even if it failed.
func (c *command) Output() (string, error) {
	var stdout strings.Builder
	var stderr bytes.Buffer
	c.Stdout, c.Stderr = &stdout, &stderr
	err := c.Start()
	if err == nil {
		err = c.Wait()
	}
	if err != nil {
		return stdout.String(), &Error{c.args, stderr.String(), err}
	}
	return stdout.String(), nil
}

// Run runs the command for its effect.
func (c *command) Run() error {
	_, err := c.Output()
	return err
}

// Text is Output without the final newline.
func (c *command) Text() (string, error) {
	out, err := c.Output()
	return strings.TrimSuffix(out, "\n"), err
}

// Lines returns the lines that the command prints.
func (c *command) Lines() ([]string, error) { return c.split('\n') }

// Fields returns the NUL-terminated fields that the command prints.
func (c *command) Fields() ([]string, error) { return c.split(0) }

func (c *command) split(separator rune) ([]string, error) {
	out, err := c.Output()
	return strings.FieldsFunc(out, func(r rune) bool { return r == separator }), err
}

// onePerLine lists objects as git reads them from its standard input.
func onePerLine(ids []OID) string {
	var list strings.Builder
	for _, id := range ids {
		list.WriteString(string(id) + "\n")
	}
	return list.String()
}

func (c *command) oids() ([]OID, error) {
	lines, err := c.Lines()
	ids := make([]OID, len(lines))
	for i, line := range lines {
		ids[i] = OID(line)
	}
	return ids, err
}

// Package demo carries out a small study from question to verdict, with the
// commands that a researcher would type, in a temporary folder of its own.
package demo

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"claimset/git-claimset/event"
)

// A Transcript is what a demo did.
type Transcript struct {
	// Dir holds the clones and their remote. It is left for the user to explore.
	Dir      string    `json:"dir"`
	Commands []Command `json:"commands"`
}

// A Command is one command that ran.
type Command struct {
	Command  string `json:"command"`
	Output   string `json:"output"` // both streams, in order
	ExitCode int    `json:"exit_code"`
}

// Run carries out the study under a version of the specification, showing each command and its
// output on w. It stops at the first command that does not do what it should.
func Run(w io.Writer, version event.Version) (*Transcript, error) {
	for _, program := range []string{"git", "sh"} {
		if _, err := exec.LookPath(program); err != nil {
			return nil, fmt.Errorf("the demo needs %s: %w", program, err)
		}
	}
	dir, err := os.MkdirTemp("", "claimset-demo-")
	if err != nil {
		return nil, err
	}
	if dir, err = filepath.Abs(dir); err != nil {
		return nil, err
	}
	if err := populate(dir); err != nil {
		return nil, fmt.Errorf("preparing %s: %w", dir, err)
	}
	t := &Transcript{Dir: dir}
	fmt.Fprintf(w, "# Everything happens in %s, with its own home folder and git identity.\n", dir)
	for _, s := range steps(version) {
		fmt.Fprintf(w, "\n# %s\n", s.comment)
		for _, command := range s.commands {
			if err := t.run(w, s, command); err != nil {
				return t, fmt.Errorf("the demo in %s stopped: %w", dir, err)
			}
		}
	}
	fmt.Fprintf(w, "\n# The record is in %s. Delete %s when you have seen enough.\n",
		filepath.Join(dir, researcher, "claimset"), dir)
	return t, nil
}

// populate creates the folders and files that the steps need. It copies the program,
// because go run deletes its executable.
func populate(dir string) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	program, err := os.ReadFile(self)
	if err != nil {
		return err
	}
	name := "git-claimset"
	if runtime.GOOS == "windows" {
		name += ".exe"
	}
	for _, folder := range []string{"bin", "home", researcher, colleague, forger} {
		if err := os.Mkdir(filepath.Join(dir, folder), 0o777); err != nil {
			return err
		}
	}
	return errors.Join(
		os.WriteFile(filepath.Join(dir, "bin", name), program, 0o777),
		os.WriteFile(filepath.Join(dir, "home", ".gitconfig"), []byte("[user]\n\tname = Researcher\n\temail = researcher@example.org\n"), 0o666),
		os.WriteFile(filepath.Join(dir, researcher, ".gitignore"), []byte("*.html\n"), 0o666),
		os.WriteFile(filepath.Join(dir, researcher, "measure.sh"), measure, 0o666),
		os.WriteFile(filepath.Join(dir, researcher, "pilot.txt"), []byte("1\n"), 0o666),
		os.WriteFile(filepath.Join(dir, researcher, "held-out.txt"), []byte("2\n"), 0o666),
	)
}

// environment passes on only what programs need in order to start, so that no
// git setting, study or actor of the user's reaches the demo.
func environment(dir string) []string {
	env := []string{
		"HOME=" + filepath.Join(dir, "home"),
		"PATH=" + filepath.Join(dir, "bin") + string(filepath.ListSeparator) + os.Getenv("PATH"),
		"TMPDIR=" + dir,
		"GIT_CONFIG_NOSYSTEM=1",
	}
	for _, name := range []string{"GIT_EXEC_PATH", "LD_LIBRARY_PATH", "SYSTEMROOT", "PATHEXT", "TEMP", "TMP"} {
		if value, ok := os.LookupEnv(name); ok {
			env = append(env, name+"="+value)
		}
	}
	return env
}

func (t *Transcript) run(w io.Writer, s step, command string) error {
	fmt.Fprintf(w, "$ %s\n", command)
	var output bytes.Buffer
	sh := exec.Command("sh", "-c", command)
	sh.Dir = filepath.Join(t.Dir, cmp.Or(s.clone, researcher))
	sh.Env = environment(t.Dir)
	sh.Stdout = io.MultiWriter(w, &output)
	sh.Stderr = sh.Stdout
	err := sh.Run()
	t.Commands = append(t.Commands, Command{command, output.String(), sh.ProcessState.ExitCode()})
	switch {
	case s.refusedBy == "" && err != nil:
		return fmt.Errorf("%s: %w", command, err)
	case s.refusedBy != "" && (err == nil || !strings.Contains(output.String(), "["+s.refusedBy+"]")):
		return fmt.Errorf("%s: rule %s should have refused it", command, s.refusedBy)
	}
	return nil
}

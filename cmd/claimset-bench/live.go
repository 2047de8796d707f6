package main

import (
	"bufio"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"claimset/git-claimset/labtest"
)

// serving asks the live view for its table of many runs. The server keeps nothing
// between requests, so each one reads and sorts all the runs, as the command does.
func (b *bench) serving() {
	runs := b.sizes[1] / 10
	project := b.studyOf(forgeExploration(b.version, runs), true)
	server := exec.Command(filepath.Join(b.dir, "bin", "git-claimset"), "open", "--no-browser")
	server.Dir, server.Env = project, b.env
	out, err := server.StdoutPipe()
	if b.check(err); b.err != nil {
		return
	}
	if b.check(server.Start()); b.err != nil {
		return
	}
	defer func() {
		b.check(server.Process.Signal(os.Interrupt))
		b.check(server.Wait())
	}()
	root, err := bufio.NewReader(out).ReadString('\n')
	b.check(err)
	address := strings.TrimSpace(root) + "study/" + labtest.Study + "/runs?sort=m0"

	const command = "git claimset runs --sort m0"
	table, best := b.get(address).output, b.sh(project, command+` | awk 'NR == 2 { printf $1 }'`).output
	if first := regexp.MustCompile(`RN\d+`).FindString(table); first != best || !strings.Contains(table, fmt.Sprint(runs, " rows")) {
		b.check(fmt.Errorf("the live table begins with %q and the command's with %q, or it does not count %d rows", first, best, runs))
	}
	b.compare(fmt.Sprintf("`open`, the sorted table of %d runs, against `runs --sort`", runs),
		func() time.Duration { return b.get(address).took }, b.timed(project, command), 2)
}

func (b *bench) get(address string) sample {
	if b.err != nil {
		return sample{}
	}
	start := time.Now()
	response, err := http.Get(address)
	if b.check(err); err != nil {
		return sample{}
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if b.check(err); response.StatusCode != http.StatusOK {
		b.check(fmt.Errorf("the live view answers %s", response.Status))
	}
	return sample{time.Since(start), string(body)}
}

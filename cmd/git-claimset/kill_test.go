//go:build unix

package main

import (
	"math/rand/v2"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"claimset/git-claimset/event"
)

func init() {
	commands["kill-writers"] = killWriters
	commands["printed-are-recorded"] = printedAreRecorded
}

var printedID = regexp.MustCompile(`(?m)^(NT\d+)$|recorded (RN\d+) `)

// kill-writers SEED N DIR... starts N writers, one after another and in any of the
// clones, and kills each at a random moment of the time that it would take.
// $PRINTED lists the IDs that they printed, each with its writer's words.
func killWriters(ts *testscript.TestScript, _ bool, args []string) {
	seed, _ := strconv.ParseUint(args[0], 10, 64)
	n, _ := strconv.Atoi(args[1])
	random, clones := rand.New(rand.NewPCG(seed, 0)), args[2:]
	var printed []string
	usual, killed := 50*time.Millisecond, 0
	for i := 0; killed < n; i++ {
		words := "writer-" + strconv.Itoa(i) + "."
		cmd := exec.Command("git-claimset", "note", words)
		if random.IntN(3) == 0 {
			cmd = exec.Command("git-claimset", "run", "--", "sh", "-c", `echo '[{"variable":"x","value":1}]' >"$CLAIMSET_RESULTS"`, words)
		}
		var output strings.Builder
		cmd.Dir, cmd.Stdout, cmd.Stderr = ts.MkAbs(clones[random.IntN(len(clones))]), &output, &output
		for _, name := range []string{"PATH", "HOME", "GIT_CONFIG_NOSYSTEM", "CLAIMSET_ACTOR"} {
			cmd.Env = append(cmd.Env, name+"="+ts.Getenv(name))
		}
		cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
		ts.Check(cmd.Start())
		victim := cmd.Process.Pid * (1 - 2*random.IntN(2)) // the tool alone, or its process group
		timer := time.AfterFunc(time.Duration(random.Float64()*float64(usual)), func() { _ = syscall.Kill(victim, syscall.SIGKILL) })
		err := cmd.Wait()
		timer.Stop()
		// The range of moments settles where about one writer in six survives.
		switch {
		case !cmd.ProcessState.Exited():
			killed, usual = killed+1, usual*102/100
		case err != nil || strings.Contains(output.String(), "WARNING"):
			ts.Fatalf("%s was not killed, and failed: %v\n%s", words, err, &output)
		default:
			usual = usual * 90 / 100
		}
		for _, match := range printedID.FindAllStringSubmatch(output.String(), -1) {
			printed = append(printed, match[1]+match[2]+"="+words)
		}
	}
	if len(printed) == 0 {
		ts.Fatalf("no writer lived to print an ID")
	}
	ts.Setenv("PRINTED", strings.Join(printed, " "))
}

// printed-are-recorded LOG finds each ID that was printed on the event that it
// was printed for, and no writer's event twice.
func printedAreRecorded(ts *testscript.TestScript, _ bool, args []string) {
	log := ts.ReadFile(args[0])
	events, _ := event.ParseLog(log)
	lines := map[string]string{}
	for _, e := range events {
		lines[string(e.ID)] = e.Line
	}
	for pair := range strings.FieldsSeq(ts.Getenv("PRINTED")) {
		if id, words, _ := strings.Cut(pair, "="); !strings.Contains(lines[id], words) {
			ts.Fatalf("%s was printed for %s, and is %q", id, words, lines[id])
		}
	}
	for _, words := range regexp.MustCompile(`writer-\d+\.`).FindAllString(log, -1) {
		if strings.Count(log, words) > 1 {
			ts.Fatalf("%s is recorded twice", words)
		}
	}
}

package cluster

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// queryTimeout keeps an unreachable controller from holding up every command.
const queryTimeout = 10 * time.Second

// slurm runs one of Slurm's programs, and returns what it printed.
func slurm(ctx context.Context, stdin string, program string, args ...string) (string, error) {
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Stdin, cmd.Stderr = strings.NewReader(stdin), &stderr
	// These would filter or reformat squeue's answer.
	cmd.Env = slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "SQUEUE_") })
	out, err := cmd.Output()
	if _, ran := errors.AsType[*exec.ExitError](err); ran {
		err = fmt.Errorf("%s failed: %s", program, cmp.Or(strings.TrimSpace(stderr.String()), err.Error()))
	}
	return strings.TrimSpace(string(out)), err
}

// sbatch submits a script, and returns the ID of the job.
func sbatch(script string, options []string) (string, error) {
	out, err := slurm(context.Background(), script, "sbatch", append(options, "--parsable")...)
	id, _, _ := strings.Cut(out[strings.LastIndexByte(out, '\n')+1:], ";") // a site may print a banner first
	return id, err
}

// arrayOption names the given tasks, in ranges, of which at most limit run at once.
func arrayOption(tasks []int, limit int) string {
	var ranges []string
	for i := 0; i < len(tasks); i++ {
		first := i
		for i+1 < len(tasks) && tasks[i+1] == tasks[i]+1 {
			i++
		}
		if ranges = append(ranges, strconv.Itoa(tasks[first])); i > first {
			ranges[len(ranges)-1] += "-" + strconv.Itoa(tasks[i])
		}
	}
	option := "--array=" + strings.Join(ranges, ",")
	if limit > 0 {
		option += "%" + strconv.Itoa(limit)
	}
	return option
}

// A task is one element of a job array, as squeue or sacct lists it.
type task struct{ job, state string }

func (t task) ended() bool {
	return slices.Contains([]string{"BOOT_FAIL", "CANCELLED", "COMPLETED", "DEADLINE", "FAILED", "NODE_FAIL", "OUT_OF_MEMORY", "PREEMPTED", "TIMEOUT"}, t.state)
}

func query(program string, args ...string) (tasks []task, err error) {
	ctx, cancel := context.WithTimeout(context.Background(), queryTimeout)
	defer cancel()
	out, err := slurm(ctx, "", program, args...)
	for line := range strings.Lines(out) {
		if id, state, ok := strings.Cut(strings.TrimSpace(line), "|"); ok {
			job, _, _ := strings.Cut(id, "_")
			state, _, _ = strings.Cut(state, " ") // "CANCELLED by 1000"
			tasks = append(tasks, task{job, state})
		}
	}
	return tasks, err
}

// queued returns the tasks with this job name that the controller remembers,
// which by default it does for five minutes after they end.
func queued(name string) ([]task, error) {
	return query("squeue", "--noheader", "--all", "--array", "--states=all", "--name="+name, "--format=%i|%T")
}

// accounted returns the tasks of a job from Slurm's database, if the site has one.
func accounted(job string) ([]task, error) {
	return query("sacct", "--noheader", "--allocations", "--parsable2", "--jobs="+job, "--format=JobID,State")
}

// cancelledInLog reports whether a task's log has Slurm's notice of a plain
// cancellation. The notice of a time limit or preemption goes on with "DUE TO".
func cancelledInLog(log []byte) bool {
	return regexp.MustCompile(`\*\*\* JOB \d+ ON \S+ CANCELLED AT \S+( DUE to SIGNAL \w+)? \*\*\*`).Match(log)
}

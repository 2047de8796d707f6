//go:build linux

package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
)

func init() { commands["slurm"], commands["eventually"] = slurm, eventually }

const slurmConfig = `ClusterName=test
SlurmctldHost=%[2]s(127.0.0.1)
SlurmUser=root
AuthInfo=socket=%[1]s/munge.socket
StateSaveLocation=%[1]s/state
SlurmdSpoolDir=%[1]s/spool
SlurmctldPidFile=%[1]s/slurmctld.pid
SlurmdPidFile=%[1]s/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
SchedulerParameters=batch_sched_delay=0,sched_interval=1
NodeName=node NodeAddr=127.0.0.1 CPUs=32
PartitionName=all Nodes=node Default=YES State=UP
`

// slurmDaemons runs in namespaces of its own, so the cluster can reach no network,
// and all its processes end with this script. Slurm cannot look up a name unless
// there is a second address.
const slurmDaemons = `cd "$1"
ip link set lo up
ip address add 127.0.0.2/8 dev lo
mkdir state spool
head -c 1024 /dev/urandom >munge.key && chmod 600 munge.key
munged --foreground --force --key-file="$1/munge.key" --socket="$1/munge.socket" --seed-file="$1/munge.seed" --pid-file="$1/munge.pid" &
until [ -S munge.socket ]; do sleep 0.05; done
slurmctld -D &
slurmd -D -N node &
wait
`

// slurm starts a cluster of one node, and puts its commands on PATH. It skips the
// script unless Slurm is installed and the test runs as root.
func slurm(ts *testscript.TestScript, _ bool, _ []string) {
	if _, err := exec.LookPath("slurmd"); err != nil || exec.Command("unshare", "--net", "--pid", "--fork", "--mount-proc", "true").Run() != nil {
		ts.Value(scriptKey{}).(testscript.T).Skip("needs Slurm, and root to make namespaces")
	}
	dir, err := os.MkdirTemp("", "slurm") // the path of a socket must be short
	ts.Check(err)
	host, err := os.Hostname()
	ts.Check(err)
	host, _, _ = strings.Cut(host, ".")
	config := filepath.Join(dir, "slurm.conf")
	ts.Check(os.WriteFile(config, fmt.Appendf(nil, slurmConfig, dir, host), 0o666))

	var log strings.Builder
	daemons := exec.Command("unshare", "--net", "--pid", "--fork", "--kill-child", "--mount-proc", "sh", "-ec", slurmDaemons, "sh", dir)
	daemons.Env = []string{"PATH=" + os.Getenv("PATH"), "SLURM_CONF=" + config}
	daemons.Stdout, daemons.Stderr, daemons.WaitDelay = &log, &log, time.Second
	daemons.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	ts.Check(daemons.Start())
	ts.Defer(func() {
		_ = daemons.Process.Kill()
		_ = daemons.Wait() // it was killed
		ts.Logf("the end of Slurm's log:\n%s", log.String()[max(log.Len()-2000, 0):])
		ts.Check(os.RemoveAll(dir))
	})

	// Each command enters the cluster's network, unless it is called from a job.
	for _, program := range []string{"sbatch", "squeue", "sacct", "scancel", "scontrol", "sinfo"} {
		path, err := exec.LookPath(program)
		ts.Check(err)
		wrapper := fmt.Sprintf("#!/bin/sh\n[ -z \"$SLURM_JOB_ID\" ] || exec %[2]s \"$@\"\nexec nsenter --net=/proc/%[1]d/ns/net %[2]s \"$@\"\n", daemons.Process.Pid, path)
		ts.Check(os.WriteFile(filepath.Join(dir, program), []byte(wrapper), 0o777))
	}
	ts.Setenv("PATH", dir+":"+ts.Getenv("PATH"))
	ts.Setenv("SLURM_CONF", config)
	eventually(ts, false, []string{fmt.Sprintf("test -S %s/munge.socket && sinfo --noheader --format=%%t | grep -qx idle", dir)})
}

// eventually repeats a shell command until it succeeds.
func eventually(ts *testscript.TestScript, _ bool, args []string) {
	for deadline := time.Now().Add(3 * time.Minute); ts.Exec("sh", "-c", args[0]) != nil; time.Sleep(200 * time.Millisecond) {
		if time.Now().After(deadline) {
			ts.Fatalf("timed out waiting for: %s", args[0])
		}
	}
}

package git

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

const study = "refs/heads/claimset/s"

func withRemote(t *testing.T) (r, remote *Repo) {
	r, remote = create(t), create(t, "--bare")
	run(t, r.Top, "remote", "add", "origin", remote.GitDir)
	return r, remote
}

func TestPushAndFetchTouchOneRef(t *testing.T) {
	r, remote := withRemote(t)
	tip := commit(r, "root", nil)
	run(t, r.Top, "tag", "-a", "-m", "private", "private")
	run(t, r.Top, "config", "push.followTags", "true")
	run(t, r.Top, "config", "remote.origin.mirror", "true")
	check(r.Push("origin", tip, study))
	equal(t, "the remote's refs", run(t, remote.GitDir, "show-ref"), string(tip)+" "+study)

	run(t, remote.GitDir, "tag", "paper", study)
	other := create(t)
	run(t, other.Top, "remote", "add", "origin", remote.GitDir)
	check(other.Fetch("origin", study+":refs/claimset/fetched"))
	equal(t, "the fetched refs", run(t, other.Top, "show-ref"), string(tip)+" refs/claimset/fetched")
	if err := other.Fetch("origin", "refs/heads/absent:refs/claimset/fetched"); !errors.Is(err, ErrMissing) {
		t.Errorf("an absent branch gives %v", err)
	}
}

func TestWhyAPushFails(t *testing.T) {
	// The remote is reached through a script that stands in for ssh.
	ssh := func(script string) func(r, remote *Repo) {
		return func(r, _ *Repo) {
			write(r.GitDir, "ssh", "#!/bin/sh\n"+script+"\n")
			check(r.SetConfig("core.sshcommand", "'"+filepath.Join(r.GitDir, "ssh")+"'"))
			check(r.SetConfig("ssh.variant", "simple"))
			check(r.SetConfig("remote.origin.url", "host.invalid:lab"))
			check(r.SetConfig("claimset.timeout", "1"))
		}
	}
	const refusal = "#!/bin/sh\necho not today >&2\nexit 1\n"
	for _, c := range []struct {
		name    string
		prepare func(r, remote *Repo)
		cause   Cause
		words   string
	}{
		{"gone", func(r, _ *Repo) { check(r.SetConfig("remote.origin.url", filepath.Join(r.Top, "gone"))) }, Offline, "gone"},
		{"another clone came first", func(_, remote *Repo) { check(remote.SetRef(study, commit(remote, "theirs", nil))) }, Diverged, ""},
		{"the host's rule", func(_, remote *Repo) { write(remote.GitDir, "hooks/pre-receive", refusal) }, Declined, "not today"},
		{"the project's hook", func(r, _ *Repo) {
			write(r.GitDir, "hooks/pre-push", refusal)
			check(r.SetConfig("claimset.prepush", "true"))
		}, Declined, "not today"},
		{"no key", ssh("echo 'Permission denied (publickey).' >&2; exit 255"), Credentials, "publickey"},
		{"no route", ssh("echo 'Network is unreachable' >&2; exit 255"), Offline, "unreachable"},
		{"silence", ssh("exec sleep 30"), TimedOut, "claimset.timeout"},
	} {
		t.Run(c.name, func(t *testing.T) {
			r, remote := withRemote(t)
			c.prepare(r, remote)
			err := r.Push("origin", commit(r, "ours", nil), study)
			if !FailedFor(err, c.cause) || !strings.Contains(err.Error(), c.words) || strings.Contains(err.Error(), "hint:") {
				t.Errorf("got %v; want cause %d and the words %q", err, c.cause, c.words)
			}
		})
	}
}

func TestFetchRemovesAStaleLock(t *testing.T) {
	r, remote := withRemote(t)
	tip := commit(remote, "root", nil)
	write(r.GitDir, "refs/claimset/fetched.lock", "")
	check(os.Chtimes(filepath.Join(r.GitDir, "refs/claimset/fetched.lock"), time.Time{}, time.Now().Add(-time.Minute)))
	check(r.Fetch("origin", "refs/heads/main:refs/claimset/fetched"))
	equal(t, "the fetched commit", must(r.Resolve("refs/claimset/fetched")), tip)
}

func TestDiskUsage(t *testing.T) {
	r, _ := withRemote(t)
	tip := commit(r, "root", Edits{"a": file(r, "a")})
	equal(t, "whether a new history takes room", must(r.DiskUsage(tip, "origin")) > 0, true)
	check(r.Push("origin", tip, study))
	equal(t, "the size of a pushed history", must(r.DiskUsage(tip, "origin")), 0)
}

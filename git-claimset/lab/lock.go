package lab

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"time"

	"github.com/gofrs/flock"

	"claimset/git-claimset/internal/fsutil"
	"claimset/git-claimset/rules"
)

const (
	// LockPath is the lock that every conforming writer takes (§4.4).
	LockPath = ".lock"
	// StaleAfter is the age at which a lock that nobody refreshes is abandoned.
	StaleAfter = 60 * time.Second
)

// Hold takes an operating-system lock on a file of the lab's State, waiting
// for its turn. The system frees it if the process dies.
func (l *Lab) Hold(name string) (release func(), err error) {
	if l.ReadOnly {
		return nil, ErrReadOnly
	}
	if err := os.MkdirAll(l.State, 0o777); err != nil {
		return nil, err
	}
	if l.State == l.Path(LocalDir) {
		if err := ignoreAll(l.State); err != nil {
			return nil, err
		}
	}
	lock := flock.New(l.hostFile(name), flock.SetPermissions(0o666))
	return func() { l.unlock(lock) }, lock.Lock()
}

func (l *Lab) unlock(lock *flock.Flock) {
	if err := lock.Unlock(); err != nil {
		l.Say(Warning, "cannot unlock %s: %v", lock.Path(), err)
	}
}

// hostFile returns the path of a state file of which each host has its own,
// since the folder may be shared over a network.
func (l *Lab) hostFile(name string) string { return l.StatePath(name + "-" + Host()) }

// holderPath returns the file with the token of this host's current writer.
func (l *Lab) holderPath() string { return l.hostFile("holder") }

// writersQueue is the operating-system lock at which a host's writers wait.
const writersQueue = "queue"

// Shared calls do while no writer on this host is at work. It creates and
// changes no file, so it can be used on a read-only lab. Do must not write.
func (l *Lab) Shared(do func() error) error {
	lock := flock.New(l.hostFile(writersQueue), flock.SetFlag(os.O_RDONLY))
	switch err := lock.RLock(); {
	case err == nil:
		defer l.unlock(lock)
	case errors.Is(err, fs.ErrNotExist): // nothing has been written from this host
	case errors.Is(err, fs.ErrPermission): // the logs may still be readable
	default:
		return err
	}
	return do()
}

// Exclusive calls do with the lab's lock held.
//
// Writers on one host first take an operating-system lock, and save the token that
// they are about to put in lab/.lock. A writer that gets the system's lock and
// finds that token in lab/.lock knows that its owner died, and need not wait. Any
// other lock is respected until it is stale, since its process ID may belong to
// another host.
func (l *Lab) Exclusive(do func() error) error {
	release, err := l.Hold(writersQueue)
	if err != nil {
		return err
	}
	defer release()
	holder := l.holderPath()
	if dead, err := os.ReadFile(holder); err == nil {
		if found, err := os.ReadFile(l.Path(LockPath)); err == nil && (len(found) == 0 || string(found) == string(dead)) {
			l.removeLock(l.Path(LockPath))
		}
	}
	defer l.removeLock(holder)
	if err := l.acquire(holder); err != nil {
		return err
	}
	stop := make(chan struct{})
	go l.keepFresh(l.token, stop)
	defer func() {
		if close(stop); l.holds(l.token) {
			l.removeLock(l.Path(LockPath))
		}
	}()
	return do()
}

// removeLock only warns on failure, since a lock that is left behind goes stale.
func (l *Lab) removeLock(path string) {
	if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
		l.Say(Warning, "cannot release the lock: %v", err)
	}
}

func (l *Lab) acquire(holder string) error {
	path, start, told := l.Path(LockPath), time.Now(), false
	for {
		info, err := os.Stat(path)
		switch {
		case err != nil:
			if err = l.createLock(holder); !errors.Is(err, fs.ErrExist) {
				return err
			}
		case isStale(info):
			if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
				return err
			}
			l.Say(Warning, "removed a stale lock, last touched at %s", info.ModTime().UTC().Format(time.RFC3339))
			continue
		case !told && time.Since(start) > 2*time.Second:
			told = true
			l.Say(Info, "waiting for another writer to release %s", path)
		}
		time.Sleep(20 * time.Millisecond)
	}
}

func (l *Lab) createLock(holder string) error {
	l.token = fmt.Sprintf("%d %.6f", os.Getpid(), float64(time.Now().UnixMicro())/1e6)
	if err := os.WriteFile(holder, []byte(l.token), 0o666); err != nil {
		return err
	}
	f, err := os.OpenFile(l.Path(LockPath), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	return fsutil.WriteAndClose(f, false, l.token)
}

func (l *Lab) holds(token string) bool {
	found, err := os.ReadFile(l.Path(LockPath))
	return err == nil && string(found) == token
}

func (l *Lab) keepFresh(token string, stop <-chan struct{}) {
	for {
		select {
		case <-stop:
			return
		case now := <-time.After(StaleAfter / 6):
			if l.holds(token) {
				_ = os.Chtimes(l.Path(LockPath), now, now) // if the lock is lost, stillLocked notices
			}
		}
	}
}

// stillLocked fails if another writer has taken the lock, which can happen if this
// process was suspended for long enough.
func (l *Lab) stillLocked() error {
	if !l.holds(l.token) {
		return rules.Refuse(rules.Record, "another writer took over the lock, so nothing was written").Try("run the command again")
	}
	return nil
}

// StaleLock reports whether the lab has a lock that its holder has abandoned.
func (l *Lab) StaleLock() bool {
	info, err := os.Stat(l.Path(LockPath))
	return err == nil && isStale(info)
}

func isStale(lock fs.FileInfo) bool { return time.Since(lock.ModTime()).Abs() > StaleAfter }

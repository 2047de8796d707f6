package sshkey

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/crypto/ssh"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
)

// An Identity is a key, and what is known of where its private half is.
type Identity struct {
	Key Key
	// Path is the private key's file, or "" if only an agent can have it.
	Path string
}

// maxKeyFile is far more than any key needs.
const maxKeyFile = 64 << 10

// Load reads a key that is named as git's user.signingKey names one: by its public
// or private file, or as "key::" and the public key itself.
func Load(name string) (Identity, error) {
	if literal, ok := strings.CutPrefix(name, "key::"); ok || strings.HasPrefix(name, "ssh-") && strings.Contains(name, " ") {
		key, err := Parse(literal)
		return Identity{Key: key}, err
	}
	path, err := ExpandPath(name)
	if err != nil {
		return Identity{}, err
	}
	key, private, err := readKey(path)
	if err != nil || private {
		return Identity{key, path}, err
	}
	path = strings.TrimSuffix(path, ".pub")
	if pair, private, err := readKey(path); err == nil && private && pair == key {
		return Identity{key, path}, nil
	}
	return Identity{Key: key}, nil
}

// ExpandPath makes a path from git's configuration absolute. It may begin with "~/".
func ExpandPath(path string) (string, error) {
	if rest, ok := strings.CutPrefix(path, "~/"); ok {
		home, err := os.UserHomeDir()
		return filepath.Join(home, rest), err
	}
	return filepath.Abs(path)
}

// readKey returns the public key in a public or private key file.
func readKey(path string) (key Key, private bool, err error) {
	file, err := os.Open(path)
	if err != nil {
		return "", false, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, maxKeyFile))
	if err != nil {
		return "", false, err
	}
	if !strings.Contains(string(data), "PRIVATE KEY-----") {
		key, err = Parse(strings.TrimPrefix(string(data), "\ufeff"))
		return key, false, err
	}
	signer, err := ssh.ParsePrivateKey(data)
	if err == nil {
		return keyOf(signer.PublicKey()), true, nil
	} else if locked, ok := errors.AsType[*ssh.PassphraseMissingError](err); ok && locked.PublicKey != nil {
		return keyOf(locked.PublicKey), true, nil
	}
	// The library cannot read a hardware key's file, or an old encrypted one.
	if data, err = os.ReadFile(path + ".pub"); err != nil {
		return "", true, fmt.Errorf("its public key is needed too: %w", err)
	}
	key, err = Parse(string(data))
	return key, true, err
}

// A Signer signs with the user's keys.
type Signer struct {
	// Program is git's gpg.ssh.program. The default is ssh-keygen.
	Program string
	// Names are the keys that the user has configured, in the forms that Load takes.
	Names []string
}

// Find returns one of keys that the user can sign with: a configured one, or else
// one that ssh-agent holds. It asks for no passphrase.
func (s *Signer) Find(keys []Key) (Identity, bool) {
	for _, name := range s.Names {
		// A name that cannot be loaded may be a GPG key's. Another program may have
		// private keys that no file or agent shows.
		if id, err := Load(name); err == nil && slices.Contains(keys, id.Key) && (id.Path != "" || s.Program != "") {
			return id, true
		}
	}
	held, _ := exec.Command("ssh-add", "-L").Output() // fails if there is no agent, or it has no keys
	for line := range strings.Lines(string(held)) {
		if key, err := Parse(line); err == nil && slices.Contains(keys, key) {
			return Identity{Key: key}, true
		}
	}
	return Identity{}, false
}

// batchSize keeps a command line within the limits of every system.
const batchSize = 2000

// Sign returns a signature for each hash. It signs many with one call of ssh-keygen,
// so a passphrase is asked for once, and not for each of a run's results.
func (s *Signer) Sign(id Identity, hashes []canon.Hash) (signatures []canon.Value, err error) {
	dir, err := os.MkdirTemp("", "claimset-sign-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	if id.Path == "" {
		id.Path = filepath.Join(dir, "key.pub")
		if err := os.WriteFile(id.Path, []byte(id.Key+"\n"), 0o600); err != nil {
			return nil, err
		}
	}
	files := make([]string, len(hashes))
	for i, hash := range hashes {
		files[i] = strconv.Itoa(i)
		if err := os.WriteFile(filepath.Join(dir, files[i]), []byte(hash), 0o600); err != nil {
			return nil, err
		}
	}
	for batch := range slices.Chunk(files, batchSize) {
		if err := s.run(dir, id.Path, batch); err != nil {
			return nil, err
		}
	}
	fingerprint := id.Key.Fingerprint()
	for _, file := range files {
		armored, err := os.ReadFile(filepath.Join(dir, file+".sig"))
		if err != nil {
			return nil, err
		}
		signatures = append(signatures, canon.Marshal(signature{fingerprint, event.SSHSignature, strings.ReplaceAll(string(armored), "\r\n", "\n")}))
	}
	return signatures, nil
}

func (s *Signer) run(dir, keyFile string, files []string) error {
	program := cmp.Or(s.Program, "ssh-keygen")
	cmd := exec.Command(program, append([]string{"-q", "-Y", "sign", "-n", namespace, "-f", keyFile}, files...)...)
	cmd.Dir = dir
	if out, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w: %s", program, err, strings.TrimSpace(string(out)))
	}
	return nil
}

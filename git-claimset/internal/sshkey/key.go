// Package sshkey makes and checks the SSH signatures of events.
//
// A signature is an SSHSIG in the namespace "claimset". Its message is the event's
// header hash as text ("sha256:…"), without a newline. In a line of a log it is
//
//	"signature": {"key": "SHA256:…", "alg": "sshsig", "value": "-----BEGIN SSH SIGNATURE-----…"}
//
// Signatures are checked in this process. They are made by ssh-keygen, so that
// agents, passphrases and hardware keys work as they do for git.
package sshkey

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hiddeco/sshsig"
	"golang.org/x/crypto/ssh"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
)

const namespace = "claimset"

// A Key is an SSH public key as a .pub file has it, without the comment.
type Key string

func keyOf(public ssh.PublicKey) Key {
	return Key(strings.TrimSpace(string(ssh.MarshalAuthorizedKey(public))))
}

// Parse reads one public key in the format of a .pub file.
func Parse(text string) (Key, error) {
	public, _, _, rest, err := ssh.ParseAuthorizedKey([]byte(text))
	if err != nil {
		return "", errors.New("it is not an SSH public key")
	}
	if _, _, _, _, err := ssh.ParseAuthorizedKey(rest); err == nil {
		return "", errors.New("it holds more than one key")
	}
	if _, ok := public.(*ssh.Certificate); ok {
		return "", errors.New("it is a certificate, and not the key itself")
	}
	return keyOf(public), nil
}

// Fingerprint returns the key's fingerprint, as ssh-keygen -l prints it.
func (k Key) Fingerprint() string {
	public, _, _, _, err := ssh.ParseAuthorizedKey([]byte(k))
	if err != nil {
		return ""
	}
	return ssh.FingerprintSHA256(public)
}

type signature struct {
	Key   string `json:"key"`
	Alg   string `json:"alg"`
	Value string `json:"value"`
}

// ErrUnsigned is the error of Verify for an event without a signature.
var ErrUnsigned = errors.New("it is not signed")

// Verify checks that v is a signature over hash by one of keys, and returns that key.
func Verify(v canon.Value, hash canon.Hash, keys []Key) (Key, error) {
	var s signature
	if v == "" {
		return "", ErrUnsigned
	} else if canon.Unmarshal(v, &s) != nil || s.Alg != event.SSHSignature {
		return "", errors.New("its signature is not an SSH signature")
	}
	parsed, err := sshsig.Unarmor([]byte(s.Value))
	if err != nil {
		return "", fmt.Errorf("its signature cannot be read: %w", err)
	}
	key := keyOf(parsed.PublicKey)
	switch {
	case !slices.Contains(keys, key):
		return "", fmt.Errorf("it is signed with another key, %s", key.Fingerprint())
	case s.Key != key.Fingerprint():
		return "", errors.New("its signature names a key that did not make it")
	case parsed.Namespace != namespace || sshsig.Verify(strings.NewReader(string(hash)), parsed, parsed.PublicKey, parsed.HashAlgorithm, namespace) != nil:
		return "", errors.New("its signature was made for something else")
	}
	return key, nil
}

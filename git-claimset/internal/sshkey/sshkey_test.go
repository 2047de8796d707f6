package sshkey

import (
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// generate makes a key pair, and returns the private key's file and the public key.
func generate(t *testing.T, passphrase string) (string, Key) {
	if _, err := exec.LookPath("ssh-keygen"); err != nil {
		t.Skip("needs ssh-keygen")
	}
	file := filepath.Join(t.TempDir(), "key")
	if out, err := exec.Command("ssh-keygen", "-q", "-t", "ed25519", "-a", "1", "-N", passphrase, "-C", "", "-f", file).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	public, err := os.ReadFile(file + ".pub")
	if err != nil {
		t.Fatal(err)
	}
	return file, Key(strings.TrimSpace(string(public)))
}

func TestLoad(t *testing.T) {
	file, key := generate(t, "a passphrase")
	_, other := generate(t, "")
	write := func(text string) string {
		path := filepath.Join(t.TempDir(), "saved.pub")
		if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
		return path
	}
	for name, path := range map[string]string{
		file: file, file + ".pub": file, "key::" + string(key): "", string(key) + " laptop": "",
		write("\ufeff# my key\r\n" + string(key) + " laptop\r\n\r\n"): "",
	} {
		if id, err := Load(name); err != nil || id != (Identity{key, path}) {
			t.Errorf("Load(%q) = %v, %v", name, id, err)
		}
	}
	for _, name := range []string{write(""), write(string(key + "\n" + other)), write(string(key[:40])), t.TempDir(), "3AA5C34371567BD2"} {
		if id, err := Load(name); err == nil {
			t.Errorf("Load(%q) = %v", name, id)
		}
	}
}

func TestParseAllowedSigners(t *testing.T) {
	_, a := generate(t, "")
	_, b := generate(t, "")
	_, authority := generate(t, "")
	text := strings.NewReplacer("<a>", string(a), "<b>", string(b), "<ca>", string(authority)).Replace(
		"\ufeffa@example.org <a> laptop\r\n\n# c@example.org <ca>\n\"\nnonsense\n" +
			"\"B Lab\"\tnamespaces=\"git\" <b>\n  b@example.org <b>\n*@example.org cert-authority <ca>")
	if got, want := ParseAllowedSigners(text), (AllowedSigners{a: "a@example.org", b: "B Lab,b@example.org"}); !maps.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

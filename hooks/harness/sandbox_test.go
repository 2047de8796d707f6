package harness

import (
	"strings"
	"testing"
)

func TestSandboxAdvice(t *testing.T) {
	for _, c := range []struct{ variable, message, want string }{
		{"CLAUDECODE", "unable to access 'https://example.org/r.git/': CONNECT tunnel failed, response 403", "allowedDomains"},
		{"GEMINI_CLI", "ssh: connect to host example.org port 22: Operation not permitted", "sandboxNetworkAccess"},
		{"QWEN_CODE", "dial tcp: lookup example.org: no such host", "executionSandbox.network"},
		{"COPILOT_CLI", "Could not resolve host: example.org", "/sandbox"},
		{"CURSOR_AGENT", "Network is unreachable", "networkPolicy"},
		{"OPENCODE", "Network is unreachable", "allow the host in its settings"},
		{"CODEX_SANDBOX_NETWORK_DISABLED", "unable to access 'https://example.org/r.git/': unusual words", "network_access"},
		{"CODEX_SANDBOX_NETWORK_DISABLED", "open /p/.git/claimset/s/journal: read-only file system", "outside the sandbox"},
		{"CODEX_CI", "open /p/.git/claimset/s/lock: permission denied", "outside the sandbox"},

		{"HOME", "Could not resolve host: example.org", ""},
		{"CLAUDECODE", "origin did not accept your credentials: Permission denied (publickey)", ""},
		{"CLAUDECODE", "remote: Permission denied\nunable to access 'https://example.org/r.git/'", ""},
		{"CLAUDECODE", "origin cannot be reached: '../gone.git' does not appear to be a git repository", ""},
		{"CLAUDECODE", "open lab/lab.jsonl: operation not permitted", ""},
	} {
		env := map[string]string{c.variable: "1"}
		got := SandboxAdvice(func(name string) string { return env[name] }, c.message)
		if !strings.Contains(got, c.want) || c.want == "" && got != "" {
			t.Errorf("%s, %q: got %q, want %q", c.variable, c.message, got, c.want)
		}
	}
}

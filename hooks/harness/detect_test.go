package harness

import "testing"

func TestDetect(t *testing.T) {
	for want, env := range map[string]map[string]string{
		"":          {"CLAUDECODE": "0", "AGENT": "other"},
		"Kilo Code": {"KILO": "1", "OPENCODE": "1"},
		"Codex CLI": {"CODEX_THREAD_ID": "anything", "AI_AGENT": "other"},
		"Goose":     {"AGENT": "goose"},
		"Unlisted":  {"AI_AGENT": " Unlisted "},
	} {
		if got := Detect(func(name string) string { return env[name] }); got != want {
			t.Errorf("Detect(%v) = %q, want %q", env, got, want)
		}
	}
}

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

func TestDetectAtTerminal(t *testing.T) {
	for _, c := range []struct {
		env  map[string]string
		want string
	}{
		{map[string]string{"CLAUDECODE": "1"}, ""},
		{map[string]string{"CLAUDECODE": "1", "CLAUDE_CODE_CHILD_SESSION": "1"}, "Claude Code"},
		{map[string]string{"CLAUDECODE": "1", "CLINE_ACTIVE": "true"}, "Cline"},
		{map[string]string{"GEMINI_CLI": "1"}, "Gemini CLI"},
	} {
		if got := detectAtTerminal(func(name string) string { return c.env[name] }); got != c.want {
			t.Errorf("%v: got %q, want %q", c.env, got, c.want)
		}
	}
}

package secret

import (
	"strings"
	"testing"
)

// The tokens are put together here so that no scanner mistakes this file for a leak.
func token(prefix string, length int) string { return prefix + strings.Repeat("A1B2", length)[:length] }

var (
	github     = token("ghp_", 36)
	privateKey = "-----BEGIN OPENSSH PRIVATE" + " KEY-----\n" + token("", 70) + "\n" + token("", 70) + "\n-----END OPENSSH PRIVATE KEY-----"
)

func TestEveryShapeIsFoundAndMasked(t *testing.T) {
	for credential, name := range map[string]string{
		github: "GitHub", token("github_pat_", 82): "GitHub", token("glpat-", 20): "GitLab", token("AKIA", 16): "AWS", token("ASIA", 16): "AWS",
		token("sk-", 48): "API key", token("sk-ant-api03-", 90): "API key", token("hf_", 34): "Hugging Face", token("xoxb-", 50): "Slack",
		token("AIza", 35): "Google", token("sk_live_", 24): "Stripe", token("npm_", 36): "npm", token("pypi-AgE", 60): "PyPI", privateKey: "private key",
	} {
		for _, around := range [][2]string{{"", ""}, {"--token=", " next"}, {`{"log":"line\n`, `"}`}, {"\x1b[1;32m", "\x1b[0m"}, {"?q=key%3D", "&x=1"}} {
			text := around[0] + credential + around[1]
			if got := Find(text); !strings.Contains(got, name) {
				t.Errorf("Find(%q) = %q, want %s", text, got, name)
			}
			if got, want := Mask(text+"\n"+text), strings.Repeat("\n"+around[0]+"[masked]"+around[1], 2)[1:]; got != want {
				t.Errorf("Mask(%q) = %q, want %q", text, got, want)
			}
		}
	}
}

func TestResearchDataIsLeftAlone(t *testing.T) {
	for _, text := range []string{
		token("sha256:", 64), token("task-", 48), token("throughp_", 40), token("ghp_", 12), "sk-learn and hf_hub_download",
		"MKTAYIAKIAQRQISFVKSHFSRQLEERLGLIEVQ", "ASIAQRQISFVKSHFSRQLEERLGLIEVQ", "-----BEGIN PUBLIC KEY-----",
		"https://example.org/@someone", "https://example.org?to=a@example.org", "ssh://git@example.org/r.git", "git@example.org:r.git",
	} {
		if found, masked := Find(text), Mask(text); found != "" || masked != text {
			t.Errorf("%q was taken for %q, and masked as %q", text, found, masked)
		}
	}
}

func TestStripURLs(t *testing.T) {
	for text, want := range map[string]string{
		"https://user:pass@example.org/r.git":      "https://example.org/r.git",
		"HTTPS://token@example.org":                "HTTPS://example.org",
		"postgres://user:p@ss@example.org:5432/db": "postgres://example.org:5432/db",
		"redis://:pass@example.org":                "redis://example.org",
		`["http://a:b@example.org","c@d"]`:         `["http://example.org","c@d"]`,
	} {
		if got := StripURLs(text); got != want {
			t.Errorf("StripURLs(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestPiecesCutNoCredential(t *testing.T) {
	for _, credential := range []string{github, privateKey} {
		for before := chunkSize - len(credential) - 2; before < chunkSize+2; before += 7 {
			padding := strings.Repeat(".", before-1) + "\n"
			var masked strings.Builder
			pieces := Pieces(strings.NewReader(padding + credential + "\nend"))
			for pieces.Scan() {
				masked.WriteString(Mask(pieces.Text()))
			}
			if got := strings.TrimPrefix(masked.String(), padding); pieces.Err() != nil || got != "[masked]\nend" {
				t.Fatalf("after %d bytes: %.200q, %v", before, got, pieces.Err())
			}
		}
	}
}

package secret

import (
	"slices"
	"strings"
	"testing"
)

// hexKey has the form of a commit hash.
var hexKey = strings.Repeat("0f3a9c", 7)[:40]

func TestCredentialsAreFoundByName(t *testing.T) {
	for _, form := range []string{
		"train --api_key %", "train --wandb-api-key=% --lr 1", `["train","--api_key","%"]`, `["train", "--token", "%"]`,
		"WANDB_API_KEY=%", "export HF_TOKEN='%'", `{"apiKey": "%"}`, `"sh -c \"API_KEY=\"%\" train\""`, "db.password: %\n",
		"https://example.org/?api_key=%&page=2", "Authorization: Bearer %", "Namespace(client_secret='%', lr=0.1)",
	} {
		text := strings.Replace(form, "%", hexKey, 1)
		if got, want := Mask(text), strings.Replace(form, "%", "[masked]", 1); got != want || Find(text) == "" {
			t.Errorf("Mask(%q) = %q, and Find gives %q", text, got, Find(text))
		}
	}
}

func TestOrdinaryNamesAndValuesAreLeftAlone(t *testing.T) {
	for _, form := range []string{
		"git checkout %", "--commit %", "CACHE_KEY=%", "--sort-key %", `{"sample_token": "%"}`, "the token %", "--api_key_file %",
		"--max_tokens 4096", "--eos_token '<|endoftext|>'", "--pad_token 50256", "--api_key $KEY_2026_01", "--api_key ${KEY_2026_01}",
		"--private-key /home/r1/id_ed25519", "api_key = settings_v2['key']", "password: required", "--api_key [masked]",
	} {
		if text := strings.Replace(form, "%", hexKey, 1); Find(text) != "" || Mask(text) != text {
			t.Errorf("%q was taken for %q", text, Find(text))
		}
	}
}

func TestSecretVariables(t *testing.T) {
	got := secretVariables([]string{"WANDB_API_KEY=" + hexKey, "GITHUB_SHA=" + hexKey, "HF_TOKEN=", "USE_TOKEN=1", "=C:"})
	if want := []variable{{"WANDB_API_KEY", hexKey}}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestPiecesKeepANameWithItsValue(t *testing.T) {
	text := "--api_key " + hexKey
	for before := range len(text) + 2 {
		padding := strings.Repeat(" ", chunkSize-before)
		var masked strings.Builder
		for pieces := Pieces(strings.NewReader(padding + text + " end")); pieces.Scan(); {
			masked.WriteString(Mask(pieces.Text()))
		}
		if got := strings.TrimSpace(masked.String()); got != "--api_key [masked] end" {
			t.Errorf("%d bytes before the cut: got %q", before, got)
		}
	}
}

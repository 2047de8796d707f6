package labtest

import (
	"cmp"
	"fmt"
	"strings"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
)

const (
	// Study is the study that a forged record belongs to.
	Study = "trial"
	// SourceText is the content of every forged source.
	SourceText = "The cache made the build faster.\n"
)

// validBodies are the default bodies. Together they form a valid study: PL1
// supports H1 if the gain that RN1 measures is
// above 1, and refutes it if the gain is below 0.
var validBodies = map[event.Type]string{
	event.TypeInit: `{"lab_spec_version": "0.21", "working_title": "Build caching", "repository": null,
		"started_at": "2026-10-15T10:00:00Z", "study": "` + Study + `"}`,
	event.TypeActor:      `{"kind": "agent", "name": "Assistant", "models": [{"provider": "Example", "name": "Model", "version": "1"}]}`,
	event.TypeQuestion:   `{"text": "Does the cache help?"}`,
	event.TypeTerm:       `{"term": "gain", "kind": "variable", "definition": "Seconds saved per build."}`,
	event.TypeHypothesis: `{"statement": "The cache saves more than a second.", "question": "Q1", "origin": "a_priori"}`,
	event.TypeAssumption: `{"statement": "Builds are independent.", "category": "statistical", "check": "unchecked"}`,
	event.TypePlan: `{"kind": "confirmatory", "hypotheses": ["H1"], "design": "Time the build.", "analysis": "Subtract.",
		"decision": {"framework": "deterministic", "quantities": {"g": {"variable": "gain"}}, "supported": "g > 1", "not_supported": "g < 0"}}`,
	event.TypeApproval: `{"target": "PL1"}`,
	event.TypeRun: `{"plan": "PL1", "label": "confirmatory", "command": ["./measure"], "started_at": "2026-10-15T10:00:00Z",
		"ended_at": "2026-10-15T10:00:01Z", "exit_status": "success", "exit_code": 0, "outputs": []}`,
	event.TypeResult:     `{"variable": "gain", "value": 2, "run": "RN1", "source": "results.json"}`,
	event.TypeStatus:     `{"target": "H1", "to": "supported", "rationale": "The rule was met.", "evidence": ["RN1"], "plan": "PL1"}`,
	event.TypeDecision:   `{"text": "Time whole builds, since steps overlap."}`,
	event.TypeDeviation:  `{"plan": "PL1", "run": "RN1", "text": "It ran on another machine.", "reason": "The first was down."}`,
	event.TypeCheck:      `{"target": "H1", "outcome": "confirmed", "extent": "full"}`,
	event.TypeArtefact:   `{"kind": "figure", "path_or_uri": "gain.svg", "description": "Gain by build."}`,
	event.TypeNote:       `{"text": "The first build is always slow."}`,
	event.TypePaper:      `{"name": "caching", "questions": ["Q1"]}`,
	event.TypeRelocation: `{"from": "lab", "to": "claimset/` + Study + `/lab"}`,
	event.TypeExtension:  `{"name": "qualitative", "version": "0.1"}`,
	event.TypeSource: `{"method": "saved", "retrieved_at": "2026-10-15", "format": "text/plain", "visibility": "public", "rights": {"holder": "study"},
		"files": [{"path": "original.txt", "hash": "` + string(canon.Sum([]byte(SourceText))) + `", "role": "original"}]}`,
}

func (l *Lab) validBody(t event.Type) canon.Value {
	body := cmp.Or(validBodies[t], `{}`)
	if !l.features().Variable {
		body = strings.ReplaceAll(body, `"variable":`, `"quantity":`)
	}
	return mustParse(body)
}

// Patch returns body with a JSON merge patch applied: objects are merged, null
// removes a key, and any other value replaces the one that was there.
func Patch(body canon.Value, patch string) canon.Value {
	changes := mustParse(patch)
	if changes.Kind() != canon.KindObject {
		return changes
	}
	merged := body.Object()
	for key, change := range changes.Members() {
		if change.IsNull() {
			merged.Delete(key)
		} else {
			merged.Set(key, Patch(merged.Get(key), string(change)))
		}
	}
	return canon.Marshal(merged)
}

func mustParse(text string) canon.Value {
	v, err := canon.Parse(text)
	if err != nil {
		panic(fmt.Sprintf("labtest: %v in %s", err, text))
	}
	return v.Compact()
}

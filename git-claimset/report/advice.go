package report

import "claimset/git-claimset/internal/advice"

// These names let the commands reach the internal package advice.
type (
	// A Situation is the state of a record, together with who is asking for
	// advice. Its Steps method lists what remains to be done.
	Situation = advice.Situation
	// A Step is something that remains to be done, with its command.
	Step = advice.Step
	// A Stage finds the open steps of one kind.
	Stage = advice.Stage
	// A Paper is something to export, and the path of its draft if there is one.
	Paper = advice.Paper
	// A Dossier holds everything that a briefing could say about one study.
	Dossier = advice.Dossier
	// A Briefing is Markdown of fewer than BriefingLimit bytes.
	Briefing = advice.Briefing
)

// BriefingLimit is the size in bytes that a briefing stays under.
const BriefingLimit = advice.BriefingLimit

// BriefingOf includes as much of each study as fits, and says what it left out.
// Escape makes a line safe to print; the limit applies to the escaped text.
func BriefingOf(studies []Dossier, escape func(string) string) Briefing {
	return advice.BriefingOf(studies, escape)
}

package check

import (
	"slices"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/runner"
)

// checkFigures looks for each figure, by its content, among the runs' outputs and the artefacts.
func (c *checker) checkFigures() {
	writers := map[canon.Hash][]event.ID{}
	for _, e := range c.record.All(event.TypeRun) {
		if run := event.As[event.Run](e); run != nil {
			for _, output := range run.Outputs {
				writers[output.Hash] = append(writers[output.Hash], e.ID)
			}
		}
	}
	registered := map[canon.Hash]bool{}
	for _, e := range c.record.Current(event.TypeArtefact) {
		if artefact := event.As[event.Artefact](e); artefact != nil {
			registered[artefact.Hash] = true
		}
	}
	for _, figure := range c.document.Figures {
		if figure.Path == "" {
			c.problem(figure.Position, UnknownFigure, "the figure %s is not there", figure.Name)
			continue
		}
		file, err := runner.HashData(figure.Path)
		runs := writers[file.Hash]
		sound := slices.IndexFunc(runs, func(run event.ID) bool { return c.faults[run] == "" })
		switch {
		case err != nil:
			c.problem(figure.Position, UnknownFigure, "the figure %s cannot be read: %v", figure.Name, err)
		case sound >= 0:
			c.noteReported(runs[sound : sound+1])
		case len(runs) > 0:
			c.problem(figure.Position, FaultyRun, "the figure %s comes only from %s", figure.Name, c.fault(runs))
		case !registered[file.Hash]:
			register := event.ShellWords("git", "claimset", "artefact", figure.Path, "--kind", "figure", "--description", "TEXT")
			c.problem(figure.Position, UnknownFigure, "no run wrote the figure %s", figure.Name).Hint =
				"have a run write it to $CLAIMSET_RUN_DIR; or, if it is a drawing or comes from git claimset plot, register it: " + register
		}
	}
}

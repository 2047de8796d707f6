package runs

import (
	"path"
	"path/filepath"
	"slices"

	"claimset/cmd/internal/app"
	"claimset/cmd/internal/largefiles"
	"claimset/git-claimset/event"
	"claimset/git-claimset/lab"
	"claimset/git-claimset/record"
	"claimset/git-claimset/rules"
)

// Get makes sure that this checkout has a run's outputs under name, or all that are
// kept out of git if name is "". It returns the paths of those that it has checked.
func Get(s *app.Session, id event.ID, name string) (paths []string, err error) {
	logs, view, err := s.LoadLogsHolding(id)
	if err != nil {
		return nil, err
	}
	run, err := app.FindRun(view, id)
	if err != nil {
		return nil, err
	}
	place := s.Place()
	outputs, err := largefiles.List(place, logs)
	if err != nil {
		return nil, err
	}
	name = path.Clean(filepath.ToSlash(name))
	outputs = slices.DeleteFunc(outputs, func(o largefiles.Output) bool { return o.Run != id || name != "." && !record.Under(o.Name, name) })
	got, err := largefiles.Get(place, logs, outputs)
	for _, o := range got {
		paths = append(paths, app.ShortPath(place.Path(o.Path)))
	}
	switch {
	case len(paths) > 0 || err != nil:
	case name == ".":
		s.Say(lab.Info, "git holds every output of %s, in %s", id, app.ShortPath(place.Path(record.RunDir(id))))
	case run.Output(name) != nil:
		paths = append(paths, app.ShortPath(place.Path(record.RunDir(id)+"/"+name)))
	default:
		err = rules.Refuse(rules.L13, "%s has no output %q", id, name).Try("git claimset show %s", id)
	}
	return paths, err
}

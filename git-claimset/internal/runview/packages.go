package runview

import (
	"strings"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/internal/convention"
)

// PackageChanges compares the listings of packages that two runs kept. It returns
// nothing unless both have one.
func (v *Viewer) PackageChanges(from, to *event.Event) []Change {
	var listings []canon.Object
	for _, run := range []*event.Event{from, to} {
		if text, has, err := v.Output(run, convention.PackagesFile); err != nil {
			v.remark("%v", err)
		} else if has {
			listings = append(listings, parseListing(text))
		}
	}
	if len(listings) == 1 {
		v.remark("packages are not compared, because only one of %s and %s has a listing", from.ID, to.ID)
	}
	if len(listings) < 2 {
		return nil
	}
	return changes(listings[0], listings[1])
}

// parseListing reads lines that begin with a package's name, as those of pip, conda,
// R and dpkg do: "numpy==2.1.0" or "numpy  2.1.0  conda-forge". Lines that begin
// with the same word are joined, so no difference goes unseen.
func parseListing(text string) (packages canon.Object) {
	index := map[string]int{}
	for line := range strings.Lines(text) {
		line = strings.Join(strings.Fields(line), " ")
		if line == "" || line[0] == '#' {
			continue
		}
		name, version := line, "present"
		if end := strings.IndexAny(line, " ="); end > 0 {
			name, version = line[:end], strings.TrimLeft(line[end:], " =")
		}
		if i, seen := index[name]; seen {
			packages[i].Value = canon.Text(packages[i].Value.String() + "; " + version)
		} else {
			index[name], packages = len(packages), append(packages, canon.Entry[canon.Value]{Key: name, Value: canon.Text(version)})
		}
	}
	return packages
}

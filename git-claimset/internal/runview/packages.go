package runview

import (
	"strings"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/internal/convention"
)

// packageChanges compares the listings of packages that two runs kept, if either did.
func (v *Viewer) packageChanges(from, to *event.Event) []Change {
	if outputOf(event.As[event.Run](from), convention.PackagesFile) == nil && outputOf(event.As[event.Run](to), convention.PackagesFile) == nil {
		return nil
	}
	if listing, ok := v.listingOf(to); ok {
		return v.PackagesSince(from, listing)
	}
	return nil
}

// PackagesSince compares the listing of packages that a run kept with another.
func (v *Viewer) PackagesSince(run *event.Event, listing string) []Change {
	if old, ok := v.listingOf(run); ok {
		return changes(parseListing(old), parseListing(listing))
	}
	return nil
}

func (v *Viewer) listingOf(run *event.Event) (listing string, ok bool) {
	listing, has, err := v.Output(run, convention.PackagesFile)
	if err != nil {
		v.remark("the packages are not compared: %v", err)
	} else if !has {
		v.remark("the packages are not compared, because %s has no listing of them", run.ID)
	}
	return listing, has && err == nil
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

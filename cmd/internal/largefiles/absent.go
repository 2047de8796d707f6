package largefiles

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/prose"
	"claimset/git-claimset/record"
	"claimset/git-claimset/rules"
	"claimset/git-claimset/source"
	"claimset/refs"
)

// refuseAbsent explains outputs of one run that are neither here nor stored. Those
// with the same remedy share a refusal, since a run may have thousands.
func refuseAbsent(p *refs.Place, logs *record.Logs, absent []Output) (err error) {
	private := source.PrivateHashes(p.FS(), logs.View(""))
	var byRemedy canon.Map[[]Output]
	for _, o := range absent {
		remedy := o.remedy(p, private)
		byRemedy.Set(remedy, append(byRemedy.Get(remedy), o))
	}
	for _, e := range byRemedy {
		err = errors.Join(err, notStored(e.Value).Try("%s", e.Key))
	}
	return err
}

// remedy says how to come by an output. It advises an upload only where one would happen.
func (o Output) remedy(p *refs.Place, private []canon.Hash) string {
	switch {
	case o.Reason == record.ReadPrivateData || slices.Contains(private, o.Hash):
		return fmt.Sprintf("private outputs are never uploaded; ask whoever made %s whether you may see them", o.Run)
	// The size does not tell, since the limit that counts is that of the other checkout.
	case !o.OverTotal && !strings.HasPrefix(o.Reason, record.LargerThan):
		return fmt.Sprintf("Git LFS takes only outputs that are too large for git; ask whoever made %s", o.Run)
	case Enabled(p):
		return "there, git claimset sync uploads the large outputs, or says why it cannot"
	}
	return fmt.Sprintf("there, git claimset setup --study %s --lfs uploads the large outputs", p.Name)
}

func notStored(outputs []Output) *rules.Violation {
	first := outputs[0]
	if len(outputs) == 1 {
		return rules.Refuse(rules.L13, "%q is not in Git LFS, so only the checkout that made it has it (%s)", first.Path, first.Reason)
	}
	var names, reasons []string
	for _, o := range outputs {
		names = append(names, strconv.Quote(o.Name))
		if !slices.Contains(reasons, o.Reason) {
			reasons = append(reasons, o.Reason)
		}
	}
	return rules.Refuse(rules.L13, "%d outputs of %s are not in Git LFS, so only the checkout that made them has them: %s (%s)",
		len(outputs), first.Run, strings.Join(prose.Abridge(names), ", "), strings.Join(prose.Abridge(reasons), "; "))
}

package cli

import (
	"claimset/git-claimset/gate"
	"claimset/git-claimset/lab"
	"claimset/git-claimset/report"
	"claimset/refs"
)

func init() {
	register(&Verb{
		Name: "verify", Group: Reading, Order: 40, Access: Inspects,
		Summary: "check the hash chain, the rules and the files",
		Help: `Reports every violation with its rule, event and line, and exits with 1 if there
is any. Where git still has the original of an altered line, it shows the change.
Warnings and notes do not fail the record, unless --fail-on names them.`,
		Example: `git claimset verify --remote
git claimset verify --lab published/lab --no-files`,
		Declare: func(f *Flags) Action {
			var o refs.VerifyOptions
			f.Switch(&o.Remote, "remote", "also fetch the study's branch, and check the log and its receipts against it")
			f.Switch(&o.NoFiles, "no-files", "pass over the files of runs and sources")
			var gates []gate.Name
			declareGates(f, &gates)
			roots := f.String("tsa-roots", "", "a PEM `FILE` of the root certificates that timestamps must lead to")
			return func(c *Call) (err error) {
				if f.Changed("tsa-roots") {
					if o.Roots, err = readRoots(*roots); err != nil {
						return err
					}
				}
				return verifyLab(c, o, gates)
			}
		},
	})
}

func verifyLab(c *Call, o refs.VerifyOptions, gates []gate.Name) error {
	place, err := c.Open()
	if err != nil {
		return err
	}
	found, err := place.Verify(o)
	if err != nil {
		return err
	}
	if len(gates) > 0 {
		study := gate.Study{Record: found.Record, Receipts: found.Logs.Receipts, Code: place.Code, Graph: place.Graph(found.Record)}
		found.Fail(study.Check(gates)...)
	}
	result := report.Verified(found)
	if result.OK {
		c.printView(result)
		return nil
	}
	texts, err := lab.ReadTexts(place.FS())
	if err != nil {
		return err
	}
	result.Compare(texts, place.Original)
	c.printView(result)
	return ExitCode(exitRefused)
}

// Package papers holds the use cases that turn a record into something to share:
// a draft paper, a tag, a package, a copy for readers or a graph.
package papers

import (
	"cmp"
	"os"
	"path/filepath"

	"claimset/cmd/internal/app"
	"claimset/git-claimset/export"
	"claimset/git-claimset/lab"
	"claimset/git-claimset/rules"
	"claimset/refs"
)

// Options say which paper is meant, and how the record is verified first.
type Options struct {
	Paper   string
	NoFiles bool
	// Version is that of the claimset specification; by default the oldest that holds the record.
	Version string
}

func (o Options) export(s *app.Session) export.Options {
	return export.Options{Paper: o.Paper, Version: cmp.Or(o.Version, export.AsNeeded), Tool: "git claimset " + s.Version}
}

// Export drafts a paper and saves it as output, or else in the study's folder. It
// returns the paths of the draft and of the files beside it.
func Export(s *app.Session, o Options, output string, force bool) (x *export.Export, paths []string, err error) {
	options, dir := o.export(s), ""
	if output != "" {
		if info, err := os.Stat(output); err == nil && info.IsDir() || os.IsPathSeparator(output[len(output)-1]) {
			return nil, nil, app.Usagef("--output names a file, and %s is a folder", output).Try("-o %s", filepath.Join(output, "PAPER"+export.Suffix))
		}
		dir, options.File = filepath.Dir(output), filepath.Base(output)
	}
	place, err := s.OpenForWrite()
	if err != nil {
		return nil, nil, err
	}
	verified, err := place.Verify(refs.VerifyOptions{NoFiles: o.NoFiles})
	if err != nil {
		return nil, nil, err
	}
	if verified.OK {
		options.Concerns = s.Concerns(verified.Logs, verified.Record)
	}
	if x, err = place.Export(verified, options); err != nil {
		return nil, nil, err
	}
	paths, err = place.SaveExport(x, dir, force)
	return x, paths, err
}

// Check compares a completed claimset with the record.
func Check(s *app.Session, o Options, file string) (export.Comparison, error) {
	if _, err := openStudyOf(s, file); err != nil {
		return export.Comparison{}, err
	}
	content, err := os.ReadFile(file)
	if err != nil {
		return export.Comparison{}, err
	}
	_, result, err := compare(s, o, file, content)
	return result, err
}

// openStudyOf opens the session's lab, which is by default that of the study
// whose paper file is. A study that is not checked out is attached.
func openStudyOf(s *app.Session, file string) (*refs.Place, error) {
	switch study, err := refs.StudyOfPaper(file); {
	case err != nil || s.Lab != "" || s.Study != "":
	case lab.Exists(filepath.Join(filepath.Dir(file), refs.LabDir)):
		s.Lab = filepath.Dir(file)
	default:
		s.Study = study
	}
	return s.Open()
}

// compare checks the content of a completed claimset against a fresh export of the open lab.
func compare(s *app.Session, o Options, file string, content []byte) (*export.Claimset, export.Comparison, error) {
	var none export.Comparison
	completed, err := export.Read(content)
	if err != nil {
		return nil, none, rules.Refuse(export.Rule, "%s is not a claimset: %v", file, err)
	}
	verified, err := s.Place().Verify(refs.VerifyOptions{NoFiles: o.NoFiles})
	if err != nil {
		return nil, none, err
	}
	if o.Paper == "" && verified.OK {
		o.Paper = completed.PaperIn(verified.Record, filepath.Base(file))
	}
	o.Version = completed.SchemaVersion
	x, err := s.Place().Export(verified, o.export(s))
	if err != nil {
		return nil, none, err
	}
	return completed, completed.Compare(&x.Draft), nil
}

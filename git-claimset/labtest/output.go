package labtest

import (
	"io"
	"slices"
	"strings"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/record"
	"claimset/git-claimset/results"
)

// Output gives a run an output, or changes one, with its hash recorded. The
// text is compressed if the name says so.
func (l *Lab) Output(run event.ID, name, text string) {
	if strings.HasSuffix(name, event.Compressed) {
		var packed strings.Builder
		_ = results.Compress(&packed, func(w io.Writer) error { // writing to a strings.Builder cannot fail
			_, err := io.WriteString(w, text)
			return err
		})
		text = packed.String()
	}
	l.Files[record.RunDir(run)+"/"+name] = text
	log, i := l.find(run.Log(), run)
	outputs := slices.DeleteFunc(slices.Clone(event.As[event.Run](log.Events[i]).Outputs), func(f event.File) bool { return f.Path == name })
	outputs = append(outputs, event.File{Path: name, Hash: canon.Sum([]byte(text))})
	l.Edit(run.Log(), run, `{"outputs": `+string(canon.Marshal(outputs))+`}`, nil)
}

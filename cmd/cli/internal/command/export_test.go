package command

import "slices"

// ParseExample parses what follows the verb's name on a line for the shell.
func (v *Verb) ParseExample(line string) error {
	words := shellWords(line)
	for _, operator := range []string{"|", ">", ">>", "<", "&&", "#"} {
		if i := slices.Index(words, operator); i >= 0 {
			words = words[:i]
		}
	}
	f, _ := v.declare(new(Call))
	positionals, err := f.parse(v, words)
	if err != nil {
		return err
	}
	return f.checkRequired(v, positionals)
}

package command

// ParseExample parses what follows the verb's name on a line for the shell.
func (v *Verb) ParseExample(line string) error {
	words := shellWords(line)
	for _, operator := range []string{"|", ">", ">>", "<", "&&", "#"} {
		words, _ = cutAt(words, operator)
	}
	f, _ := v.declare(new(Call))
	positionals, err := f.parse(v, words)
	if err != nil {
		return err
	}
	return f.checkRequired(v, positionals)
}

package document

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// readWord reads a word processor's file. Its figures are not checked, since a
// word processor may recompress them.
func (d *Document) readWord(file string) error {
	text, err := d.convert(file, "pandoc", "--to=gfm", "--wrap=none", "FILE")
	d.addMarkdown(file, text)
	return err
}

// readPDF reads the text of a PDF. Its tables are read as running text.
func (d *Document) readPDF(file string) error {
	text, err := d.convert(file, "pdftotext", "-layout", "-nopgbrk", "-enc", "UTF-8", "FILE", "-")
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = strings.Join(strings.Fields(line), " ")
	}
	d.addMarkdown(file, strings.Join(lines, "\n"))
	return err
}

// convert returns what a program prints for a file, which is given in place of the argument FILE.
func (d *Document) convert(file, program string, args ...string) (string, error) {
	path, err := filepath.Abs(file) // so that no name is taken for an option or an address
	if err == nil {
		_, err = os.Stat(path)
	}
	if err != nil {
		return "", err
	}
	args[slices.Index(args, "FILE")] = path
	ctx, stop := context.WithCancel(context.Background())
	defer stop()
	cmd := exec.CommandContext(ctx, program, args...)
	var complaint strings.Builder
	cmd.Stderr = &complaint
	out, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if errors.Is(err, exec.ErrNotFound) {
		return "", fmt.Errorf("%s is read through %s, which is not installed", file, program)
	} else if err != nil {
		return "", err
	}
	text, err := d.decode(file, out)
	if err != nil {
		stop()
	}
	if failure := cmd.Wait(); err == nil && failure != nil {
		err = fmt.Errorf("%s cannot read %s: %s", program, file, strings.TrimSpace(complaint.String()))
	}
	if err != nil {
		return "", err
	}
	return text, nil
}

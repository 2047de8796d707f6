package runner

import (
	"errors"
	"os"
)

func openTerminal(*os.File) (out, in *os.File, err error) { return nil, nil, errors.ErrUnsupported }

func (*child) followResizes() (stop func()) { return func() {} }

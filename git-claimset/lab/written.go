package lab

import "claimset/git-claimset/rules"

// Written returns the transaction of the last change stored through l, or nil. Its
// views show the record after that change. The logs are read again only if the
// change was replayed.
func (l *Lab) Written() (*Tx, error) {
	if l.written == nil || !l.replayed {
		return l.written, nil
	}
	logs, err := l.Load()
	if err != nil {
		return nil, err
	}
	return NewTx(logs, nil, rules.Env{}), nil
}

package checkout

import "claimset/git-claimset/lab"

// DefaultMaxFileSize is the size at which common hosts start to warn. They refuse
// files of twice that size.
const DefaultMaxFileSize = 50 << 20

// MaxFileSize returns the size above which a file is kept out of git. The checkout
// may be nil.
func MaxFileSize(code *Checkout, l *lab.Lab) int64 {
	if code == nil {
		return DefaultMaxFileSize
	}
	size, err := code.Number("claimset.maxfilesize", DefaultMaxFileSize)
	if err != nil {
		l.Say(lab.Warning, "%v", err)
	}
	return size
}

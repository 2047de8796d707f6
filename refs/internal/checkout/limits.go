package checkout

import "claimset/git-claimset/lab"

// DefaultMaxFileSize is the size at which common hosts start to warn. They refuse
// files of twice that size.
const DefaultMaxFileSize = 50 << 20

// MaxFileSize returns the size above which a file is kept out of git. The checkout
// may be nil.
func MaxFileSize(code *Checkout, l *lab.Lab) int64 {
	return sizeSetting(code, l, "claimset.maxfilesize", DefaultMaxFileSize)
}

// defaultMaxPushSize is half of GitHub's limit on one push.
const defaultMaxPushSize = 1 << 30

// MaxPushSize returns the most that one push should send. The checkout may be nil.
func MaxPushSize(code *Checkout, l *lab.Lab) int64 {
	return sizeSetting(code, l, "claimset.maxpushsize", defaultMaxPushSize)
}

func sizeSetting(code *Checkout, l *lab.Lab, key string, byDefault int64) int64 {
	if code == nil {
		return byDefault
	}
	size, err := code.Number(key, byDefault)
	if err != nil {
		l.Say(lab.Warning, "%v", err)
	}
	return size
}

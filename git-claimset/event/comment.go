package event

import (
	"fmt"
	"regexp"
)

// A CommentID names a review comment that a plan answers (§5.7.7).
type CommentID struct {
	Version string // the claimset version reviewed: doi:…@v1
	Review  string // RV1
	Comment string // c6
}

// ParseCommentID reads a global comment ID.
func ParseCommentID(s string) (CommentID, error) {
	m := regexp.MustCompile(`^(\S+@v[1-9]\d*)/(RV[1-9]\d*)\.(c[1-9]\d*)$`).FindStringSubmatch(s)
	if m == nil {
		return CommentID{}, fmt.Errorf("%q is not the ID of a review comment, such as entrylib:2026.000123@v1/RV1.c6", s)
	}
	return CommentID{m[1], m[2], m[3]}, nil
}

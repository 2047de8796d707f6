package ci

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
)

// FillFromGitHub gives the options that are unset the values of the event that
// started the workflow, if any. Events such as schedule have no head.
func (o *Options) FillFromGitHub() error {
	path := os.Getenv("GITHUB_EVENT_PATH")
	if path == "" {
		return nil
	}
	type side struct{ SHA, Ref string }
	var e struct {
		PullRequest struct{ Base, Head side } `json:"pull_request"`
		MergeGroup  struct {
			BaseSHA string `json:"base_sha"`
			BaseRef string `json:"base_ref"`
			HeadSHA string `json:"head_sha"`
			HeadRef string `json:"head_ref"`
		} `json:"merge_group"`
	}
	data, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(data, &e)
	}
	if err != nil {
		return fmt.Errorf("the event file %s: %w", path, err)
	}
	o.Base = cmp.Or(o.Base, e.PullRequest.Base.SHA, e.MergeGroup.BaseSHA)
	o.Head = cmp.Or(o.Head, e.PullRequest.Head.SHA, e.MergeGroup.HeadSHA)
	o.BaseRef = cmp.Or(o.BaseRef, e.PullRequest.Base.Ref, e.MergeGroup.BaseRef)
	o.HeadRef = cmp.Or(o.HeadRef, e.PullRequest.Head.Ref, e.MergeGroup.HeadRef)
	return nil
}

package capture

import (
	"context"
	"errors"
	"io"
	"net/http"
	"net/url"
	"time"

	"claimset/git-claimset/prose"
	"claimset/git-claimset/rules"
)

// Limits bound a fetch. Time includes redirects, and Size applies after decompression.
type Limits struct {
	Time time.Duration
	Size int64
}

// DefaultLimits suit a web page or a paper.
var DefaultLimits = Limits{Time: 30 * time.Second, Size: 20 << 20}

const saveHint = "save the page in a browser, and capture that file with --uri"

// Fetch downloads a public page. The file's Name is the final URL, after redirects.
func Fetch(address, userAgent string, limits Limits) (*File, error) {
	switch u, err := url.Parse(address); {
	case err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https":
		return nil, rules.Refuse(rules.Schema, "only an address that begins with http:// or https:// can be fetched")
	case u.User != nil:
		return nil, rules.Refuse(rules.Secret, "only public pages are fetched, and this address holds a sign-in").Try(saveHint)
	}
	ctx, cancel := context.WithTimeout(context.Background(), limits.Time)
	defer cancel()
	f, err := get(ctx, address, userAgent, min(limits.Size, MaxSize))
	if err != nil && ctx.Err() != nil {
		return nil, rules.Refuse(rules.Limit, "%s did not arrive within %s", address, limits.Time).Try("raise --timeout, or " + saveHint)
	} else if failed, ok := errors.AsType[*url.Error](err); ok {
		err = failed.Err
	}
	if err != nil && rules.Violations(err) == nil {
		err = rules.Refuse(rules.Record, "%s cannot be fetched: %v", address, err).Try(saveHint)
	}
	return f, err
}

func get(ctx context.Context, address, userAgent string, maxSize int64) (*File, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, err
	}
	request.Header.Set("User-Agent", userAgent)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, errors.New("the server answered " + response.Status)
	}
	tooLarge := rules.Refuse(rules.Limit, "%s is larger than %s", address, prose.Megabytes(maxSize)).Try("raise --max-size, or " + saveHint)
	if response.ContentLength > maxSize {
		return nil, tooLarge
	}
	data, err := io.ReadAll(io.LimitReader(response.Body, maxSize+1))
	if err != nil {
		return nil, err
	} else if int64(len(data)) > maxSize {
		return nil, tooLarge
	}
	f := &File{Name: response.Request.URL.Redacted(), Data: data}
	if f.SetFormat(response.Header.Get("Content-Type")) != nil {
		f.Format = sniff(data)
	}
	return f, nil
}

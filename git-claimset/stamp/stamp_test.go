package stamp

import (
	"crypto/x509"
	"encoding/asn1"
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/digitorus/timestamp"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/record"
	"claimset/git-claimset/stamp/stamptest"
)

func getFrom(authority http.Handler) (record.Receipt, error) {
	server := httptest.NewServer(authority)
	defer server.Close()
	heads := record.Receipt{Head: record.Head{Seq: 4, HeadHash: "sha256:a"}}
	heads.Agents.Set("AC2", record.Head{Seq: 1, HeadHash: "sha256:b"})
	return Get(server.URL, heads)
}

func TestGetRefusesBadAnswers(t *testing.T) {
	altering := func(alter func(*timestamp.Timestamp)) http.Handler {
		a := stamptest.New(stamptest.Timestamping)
		a.Alter = alter
		return a
	}
	saying := func(text string) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write([]byte(text)) })
	}
	for want, authority := range map[string]http.Handler{
		"another request":          altering(func(s *timestamp.Timestamp) { s.Nonce = nil }),
		"another state":            altering(func(s *timestamp.Timestamp) { s.HashedMessage[0]++ }),
		"lacks the certificate":    altering(func(s *timestamp.Timestamp) { s.AddTSACertificate = false }),
		"not one for timestamping": stamptest.New(stamptest.WebServer),
		"404":                      http.NotFoundHandler(),
		"no timestamp":             saying("<html>Sign in</html>"),
		"up to 256 kB":             saying(strings.Repeat("x", maxResponse+1)),
	} {
		if _, err := getFrom(authority); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestCheck(t *testing.T) {
	authority, roots := stamptest.New(stamptest.Timestamping), x509.NewCertPool()
	roots.AddCert(authority.Root)
	good, err := getFrom(authority)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := Check(good, roots); err != nil {
		t.Fatal(err)
	}
	var p proof
	if err := canon.Unmarshal(good.Proof, &p); err != nil {
		t.Fatal(err)
	}
	der, err := base64.StdEncoding.DecodeString(p.Token)
	if err != nil {
		t.Fatal(err)
	}
	holding := func(der []byte) canon.Value {
		return canon.Marshal(proof{Token: base64.StdEncoding.EncodeToString(der)})
	}
	for _, c := range []struct {
		want  string
		alter func(*record.Receipt)
	}{
		{"another state", func(r *record.Receipt) { r.Seq++ }},
		{"another state", func(r *record.Receipt) { r.HeadHash = "sha256:c" }},
		{"another state", func(r *record.Receipt) { r.Agents = nil }},
		{"its token is of", func(r *record.Receipt) { r.At = "2001-01-01T00:00:00Z" }},
		{"no token", func(r *record.Receipt) { r.Proof = `"MIIB"` }},
		{"signature is wrong", func(r *record.Receipt) {
			last := len(der) - 1
			r.Proof = holding(append(der[:last:last], ^der[last]))
		}},
		{"does not lead to the roots", func(r *record.Receipt) { *r, _ = getFrom(stamptest.New(stamptest.Timestamping)) }},
	} {
		r := good
		c.alter(&r)
		if _, err := Check(r, roots); !strings.Contains(fmt.Sprint(err), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
	for n := range len(der) {
		good.Proof = holding(der[:n])
		if _, err := Check(good, nil); err == nil {
			t.Errorf("the first %d bytes of a token pass", n)
		}
	}
}

func TestGetReadsTheStatus(t *testing.T) {
	for status, granted := range map[int]bool{0: true, 1: true, 2: false, 3: false} {
		_, err := getFrom(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			answer := httptest.NewRecorder()
			stamptest.New(stamptest.Timestamping).ServeHTTP(answer, r)
			var response struct {
				Status struct {
					Code int
					Text []string `asn1:"optional"`
				}
				Token asn1.RawValue
			}
			_, errRead := asn1.Unmarshal(answer.Body.Bytes(), &response)
			response.Status.Code, response.Status.Text = status, []string{"another policy"}
			der, errMarshal := asn1.Marshal(response)
			if _, err := w.Write(der); errors.Join(errRead, errMarshal, err) != nil {
				t.Error(errRead, errMarshal, err)
			}
		}))
		if (err == nil) != granted {
			t.Errorf("status %d gives %v", status, err)
		}
	}
}

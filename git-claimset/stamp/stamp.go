// Package stamp gets and checks receipts of the rfc3161 service (§7).
//
// What the authority signs is the SHA-256 of the canonical JSON of the receipt's
// seq, head_hash and, if it has any, agents. The receipt's proof is
// {"url": …, "token": …}, with the DER of the TimeStampToken in base64.
package stamp

import (
	"bytes"
	"crypto"
	"crypto/rand"
	"crypto/sha256"
	"encoding/asn1"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"math"
	"math/big"
	"net/http"
	"net/url"
	"time"

	"github.com/digitorus/timestamp"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/record"
)

// Limits on a request to an authority.
const (
	timeout     = 15 * time.Second
	maxResponse = 256 << 10
)

type proof struct {
	URL   string `json:"url"`
	Token string `json:"token"`
}

// imprint returns the hash of r's log heads, which is what the authority signs.
func imprint(r record.Receipt) []byte {
	heads := struct {
		Agents   canon.Map[record.Head] `json:"agents,omitempty"`
		HeadHash canon.Hash             `json:"head_hash"`
		Seq      int                    `json:"seq"`
	}{r.Agents, r.HeadHash, r.Seq}
	sum := sha256.Sum256([]byte(canon.Marshal(heads).Canonical()))
	return sum[:]
}

// CheckURL checks that an authority's URL is valid and safe to record.
func CheckURL(authority string) error {
	u, err := url.Parse(authority)
	switch {
	case err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https":
		return errors.New("the address of a timestamp authority begins with http:// or https://, and names a host")
	case u.User != nil:
		return errors.New("the address of a timestamp authority becomes part of the record, so it cannot hold a name or a password")
	}
	return nil
}

// Get asks an authority to timestamp r's log heads, and returns r with the proof
// added.
func Get(authority string, r record.Receipt) (record.Receipt, error) {
	nonce, err := rand.Int(rand.Reader, big.NewInt(math.MaxInt64))
	if err != nil {
		return r, err
	}
	answer, err := send(authority, timestamp.Request{HashAlgorithm: crypto.SHA256, HashedMessage: imprint(r), Certificates: true, Nonce: nonce})
	if err != nil {
		return r, err
	}
	if answer.Nonce == nil || answer.Nonce.Cmp(nonce) != 0 {
		return r, errors.New("its token answers another request")
	}
	r.Service, r.At = record.RFC3161, event.TimeOf(answer.Time)
	r.Proof = canon.Marshal(proof{authority, base64.StdEncoding.EncodeToString(answer.RawToken)})
	_, err = Check(r, nil) // a recorded bad token would make verify fail permanently
	return r, err
}

func send(authority string, request timestamp.Request) (*timestamp.Timestamp, error) {
	if err := CheckURL(authority); err != nil {
		return nil, err
	}
	query, err := request.Marshal()
	if err != nil {
		return nil, err
	}
	client := http.Client{Timeout: timeout}
	response, err := client.Post(authority, "application/timestamp-query", bytes.NewReader(query))
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("it answered %s", response.Status)
	}
	reply, err := io.ReadAll(http.MaxBytesReader(nil, response.Body, maxResponse))
	if err != nil {
		return nil, fmt.Errorf("its answer, which may have up to %d kB, could not be read: %w", maxResponse>>10, err)
	}
	answer, err := parse(parseResponse, reply)
	if err != nil {
		return nil, fmt.Errorf("its answer is no timestamp: %w", err)
	}
	return answer, nil
}

// parseResponse is timestamp.ParseResponse, but also accepts the status "granted
// with modifications", which comes with a token too (RFC 3161, 2.4.2). Get checks
// everything in the token that matters.
func parseResponse(der []byte) (*timestamp.Timestamp, error) {
	var response struct {
		Status struct{ Code int }
		Token  asn1.RawValue `asn1:"optional"`
	}
	const grantedWithModifications = 1
	if _, err := asn1.Unmarshal(der, &response); err == nil && response.Status.Code == grantedWithModifications {
		return timestamp.Parse(response.Token.FullBytes)
	}
	return timestamp.ParseResponse(der)
}

// parse calls one of the library's parsers, whose BER reader indexes past the
// end of some truncated input.
func parse(parser func([]byte) (*timestamp.Timestamp, error), der []byte) (t *timestamp.Timestamp, err error) {
	defer func() {
		if recover() != nil {
			err = errors.New("malformed DER")
		}
	}()
	return parser(der)
}

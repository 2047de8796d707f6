// Package stamptest is a timestamp authority for tests to serve on loopback.
package stamptest

import (
	"crypto"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/asn1"
	"encoding/pem"
	"io"
	"net/http"
	"time"

	"github.com/digitorus/timestamp"
)

// The extended key usages that an authority's certificate can be given.
var (
	Timestamping = asn1.ObjectIdentifier{1, 3, 6, 1, 5, 5, 7, 3, 8}
	WebServer    = asn1.ObjectIdentifier{1, 3, 6, 1, 5, 5, 7, 3, 1}
)

// An Authority answers requests with tokens that lead to its own Root.
type Authority struct {
	Root *x509.Certificate
	// Alter, if set, changes each token before it is signed.
	Alter func(*timestamp.Timestamp)

	certificate *x509.Certificate
	key         *ecdsa.PrivateKey
}

// New returns an authority whose certificate has the given usage.
func New(usage asn1.ObjectIdentifier) *Authority {
	newKey := func() *ecdsa.PrivateKey { return must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader)) }
	rootKey, a := newKey(), &Authority{key: newKey()}
	issue := func(c, parent *x509.Certificate, key *ecdsa.PrivateKey) *x509.Certificate {
		c.NotBefore, c.NotAfter = time.Now().AddDate(0, 0, -1), time.Now().AddDate(0, 0, 1)
		return must(x509.ParseCertificate(must(x509.CreateCertificate(rand.Reader, c, parent, key.Public(), rootKey))))
	}
	root := &x509.Certificate{Subject: pkix.Name{CommonName: "Test root"}, IsCA: true, BasicConstraintsValid: true, KeyUsage: x509.KeyUsageCertSign}
	a.Root = issue(root, root, rootKey)
	a.certificate = issue(&x509.Certificate{
		Subject: pkix.Name{CommonName: "Test authority"}, KeyUsage: x509.KeyUsageDigitalSignature,
		ExtraExtensions: []pkix.Extension{ // OpenSSL wants the usage to be critical
			{Id: asn1.ObjectIdentifier{2, 5, 29, 37}, Critical: true, Value: must(asn1.Marshal([]asn1.ObjectIdentifier{usage}))},
		},
	}, a.Root, a.key)
	return a
}

// RootPEM returns the root as a user would be given it.
func (a *Authority) RootPEM() []byte {
	return pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: a.Root.Raw})
}

func (a *Authority) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	request := must(timestamp.ParseRequest(must(io.ReadAll(r.Body))))
	token := timestamp.Timestamp{
		HashAlgorithm: request.HashAlgorithm, HashedMessage: request.HashedMessage, Nonce: request.Nonce,
		AddTSACertificate: request.Certificates, Time: time.Now().UTC(), Policy: asn1.ObjectIdentifier{2, 999, 1},
	}
	if a.Alter != nil {
		a.Alter(&token)
	}
	must(w.Write(must(token.CreateResponseWithOpts(a.certificate, a.key, crypto.SHA256))))
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

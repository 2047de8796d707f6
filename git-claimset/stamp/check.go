package stamp

import (
	"bytes"
	"crypto"
	"crypto/x509"
	"encoding/asn1"
	"encoding/base64"
	"errors"
	"fmt"
	"slices"

	"github.com/digitorus/pkcs7"
	"github.com/digitorus/timestamp"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/record"
)

// ErrNoToken means that the proof is in another tool's format. The specification does
// not fix one.
var ErrNoToken = errors.New("it holds no token in a form that this tool reads")

var oidTSTInfo = asn1.ObjectIdentifier{1, 2, 840, 113549, 1, 9, 16, 1, 4}

// Check verifies r's token offline: it must cover r's log heads, match r's time, and
// be signed with a timestamping certificate, which Check returns. If roots is nil, the
// certificate's issuer is not checked, so anyone could have made the token.
func Check(r record.Receipt, roots *x509.CertPool) (*x509.Certificate, error) {
	var p proof
	if canon.Unmarshal(r.Proof, &p) != nil || p.Token == "" {
		return nil, ErrNoToken
	}
	der, err := base64.StdEncoding.DecodeString(p.Token)
	if err != nil {
		return nil, fmt.Errorf("its token cannot be read: %w", err)
	}
	token, err := parse(timestamp.Parse, der) // checks the signature, if there is a certificate
	switch {
	case err != nil:
		return nil, fmt.Errorf("its token is damaged, or its signature is wrong: %w", err)
	case token.HashAlgorithm != crypto.SHA256 || !bytes.Equal(token.HashedMessage, imprint(r)):
		return nil, errors.New("its token is for another state of the logs")
	case event.TimeOf(token.Time) != r.At:
		return nil, fmt.Errorf("its token is of %s", event.TimeOf(token.Time))
	}
	signer, err := signerOf(der)
	if err != nil || roots == nil {
		return signer, err
	}
	intermediates := x509.NewCertPool()
	for _, certificate := range token.Certificates {
		intermediates.AddCert(certificate)
	}
	// A token outlives its certificate, so the chain is judged as of the token's time.
	_, err = signer.Verify(x509.VerifyOptions{
		Roots: roots, Intermediates: intermediates, CurrentTime: token.Time, KeyUsages: []x509.ExtKeyUsage{x509.ExtKeyUsageTimeStamping},
	})
	if err != nil {
		return nil, fmt.Errorf("its signer, %s, does not lead to the roots given: %w", signer.Subject, err)
	}
	return signer, nil
}

// signerOf returns the certificate that signed a token, after checking that it is
// meant for timestamping (RFC 3161, 2.3).
func signerOf(der []byte) (*x509.Certificate, error) {
	signed, err := pkcs7.Parse(der)
	if err != nil {
		return nil, err
	}
	signer := signed.GetOnlySigner()
	if signer == nil {
		return nil, errors.New("its token lacks the certificate of its one signer")
	}
	var content asn1.ObjectIdentifier
	if signed.UnmarshalSignedAttribute(pkcs7.OIDAttributeContentType, &content) != nil || !content.Equal(oidTSTInfo) {
		return nil, errors.New("what its token signs is not a timestamp")
	}
	maySign := signer.KeyUsage == 0 || signer.KeyUsage&(x509.KeyUsageDigitalSignature|x509.KeyUsageContentCommitment) != 0
	if !maySign || !slices.Equal(signer.ExtKeyUsage, []x509.ExtKeyUsage{x509.ExtKeyUsageTimeStamping}) || len(signer.UnknownExtKeyUsage) > 0 {
		return nil, fmt.Errorf("the certificate of its signer, %s, is not one for timestamping", signer.Subject)
	}
	return signer, nil
}

package cli

import (
	"crypto/x509"
	"os"

	"claimset/git-claimset/results"
	"claimset/git-claimset/rules"
	"claimset/refs"
)

// timestamp anchors the lab with an RFC 3161 authority, and prints the receipt.
func (c *Call) timestamp(place *refs.Place, authority string) error {
	receipt, err := place.Timestamp(authority)
	if err == nil && c.DryRun {
		return c.would("ask %s for a timestamp", authority)
	} else if err == nil {
		c.Print(receipt, func() { c.Linef("timestamped seq %d at %s by %s", receipt.Seq, receipt.At, authority) })
	}
	return err
}

// readRoots reads the certificates that the user trusts to vouch for authorities.
func readRoots(file string) (*x509.CertPool, error) {
	var text string
	data, err := os.ReadFile(file)
	if err == nil {
		text, err = results.Text(data)
	}
	if err != nil {
		return nil, rules.Refuse(rules.Anchor, "--tsa-roots: %v", err)
	}
	roots := x509.NewCertPool()
	if !roots.AppendCertsFromPEM([]byte(text)) {
		return nil, rules.Refuse(rules.Anchor, "--tsa-roots: %s holds no certificate in PEM form", file).
			Try("openssl x509 -inform der -in FILE converts one from DER")
	}
	return roots, nil
}

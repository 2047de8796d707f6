package source

// Stamp is the former name of [FingerprintFile].
//
// Deprecated: Use [FingerprintFile].
func Stamp(pseudonym, salt string) (file string, data []byte) {
	return FingerprintFile(pseudonym, salt)
}

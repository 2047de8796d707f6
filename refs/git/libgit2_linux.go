//go:build libgit2

package git

// On starting, Debian's libgit2 parses every certificate that the system trusts,
// which takes longer than most commands do. The network is left to git, so the
// two functions that it calls for that are replaced by ones that load nothing.

// int mbedtls_x509_crt_parse_file(void *chain, const char *file) { return 0; }
// int mbedtls_x509_crt_parse_path(void *chain, const char *folder) { return 0; }
import "C"

//go:build libgit2

package main

// When it starts, Debian's libgit2 parses every certificate that the system
// trusts, which takes longer than most commands do. This program leaves the
// network to git, so it replaces the two mbedTLS functions that load them. The
// stubs are here so that other programs that import refs/git keep the real ones.

// int mbedtls_x509_crt_parse_file(void *chain, const char *file) { return 0; }
// int mbedtls_x509_crt_parse_path(void *chain, const char *folder) { return 0; }
import "C"

// Package memo keeps the results of slow work: small caches in files, and regular
// expressions that are compiled on first use. A damaged or unreadable file is a
// cache miss. The caller must check whether a value is out of date.
package memo

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/cespare/xxhash/v2"
)

// Read returns the value that Write stored at path, or the zero T on a cache miss.
func Read[T any](path string) (value T) {
	data, err := os.ReadFile(path)
	if err != nil {
		return value
	}
	if sum, body, _ := strings.Cut(string(data), "\n"); sum != checksum(body) || json.Unmarshal([]byte(body), &value) != nil {
		return *new(T)
	}
	return value
}

// Write replaces the file at path. It is not atomic: an interrupted or concurrent
// write leaves a file that fails its checksum.
func Write(path string, value any) error {
	body, err := json.Marshal(value)
	if err == nil {
		err = os.MkdirAll(filepath.Dir(path), 0o777)
	}
	if err != nil {
		return err
	}
	return os.WriteFile(path, fmt.Appendf(nil, "%s\n%s", checksum(string(body)), body), 0o666)
}

func checksum(body string) string { return fmt.Sprintf("%016x", xxhash.Sum64String(body)) }

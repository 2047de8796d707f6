// Package memo keeps small caches in files. One that is damaged reads as one
// that is absent; whether it is out of date is for its user to find out.
package memo

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/cespare/xxhash/v2"
)

// Read returns what Write left at path, or else the zero T.
func Read[T any](path string) (value T) {
	data, _ := os.ReadFile(path)
	if sum, body, _ := strings.Cut(string(data), "\n"); sum != checksum(body) || json.Unmarshal([]byte(body), &value) != nil {
		return *new(T)
	}
	return value
}

// Write replaces the file at path. A write that is cut short, or overlaps
// another, leaves a damaged one.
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

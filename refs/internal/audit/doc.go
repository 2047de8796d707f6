// Package audit checks what a ref gains, using only git objects. It serves the hooks, the
// pull-request check and verify --remote.
package audit

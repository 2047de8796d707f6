package refs

import "claimset/refs/internal/checkout"

type (
	// A Checkout is the project's code, as the user has it checked out. Outside git
	// it is nil, and State, ChangedFiles and RecordFolder may still be called.
	Checkout = checkout.Checkout
	// A TempCheckout is a temporary checkout of the code as it was when a run was made.
	TempCheckout = checkout.TempCheckout
)

// DefaultMaxFileSize is the default of the setting claimset.maxFileSize.
const DefaultMaxFileSize = checkout.DefaultMaxFileSize

// OpenCheckout returns the code checkout that dir is in or, from inside a study,
// the one that the study is attached to. It returns nil outside git.
func OpenCheckout(dir string) (*Checkout, error) { return checkout.Open(dir) }

package cli

// The extensions that this tool knows (§2.1). Each registers itself.
import (
	_ "claimset/git-claimset/literature"  // the review extension
	_ "claimset/git-claimset/qualitative" // codes, codings and counts
)

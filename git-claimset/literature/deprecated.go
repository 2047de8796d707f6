package literature

// The first release registered the extension when this package was imported, and
// programs written against it rely on that. This module calls
// verify.RegisterExtensions instead.
func init() { Register() }

package record

// LFSPath is the side file whose presence makes a study store large outputs in Git LFS.
const LFSPath = "lfs/README"

// PointerPath returns the file that holds the output's Git LFS pointer. It is
// committed only once the upload has succeeded. Since it has no LFS attribute,
// cloning downloads nothing.
func (k KeptOut) PointerPath() string { return "lfs/" + k.Hash.Hex() }

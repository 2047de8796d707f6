package event

// The parameters by which a run says where it comes from. To other tools they
// are parameters like any other.
const (
	ParamImported   = "imported"
	ParamReproduces = "reproduces"
	ParamTolerance  = "tolerance"
	ParamDirectory  = "working_directory"
)

// PatchFile is the output that holds the uncommitted changes that a run was made with.
const PatchFile = "uncommitted.patch"

// Directory returns the folder of the code that the run was started in.
func (b *Run) Directory() string {
	if dir, _ := b.Parameters.Get(ParamDirectory).Text(); dir != "" {
		return dir
	}
	return "."
}

// Imported reports whether the run only took in results that were made earlier,
// so that nothing shows what code made them.
func (b *Run) Imported() bool { return b.Parameters.Get(ParamImported) == "true" }

// Reproduces returns the run of which this one is a rerun, or "".
func (b *Run) Reproduces() ID {
	if id, _ := b.Parameters.Get(ParamReproduces).Text(); ID(id).Type() == TypeRun {
		return ID(id)
	}
	return ""
}

// Tolerance returns by what fraction a rerun's numbers may differ from those of
// the run that it reproduces.
func (b *Run) Tolerance() float64 {
	tolerance, _ := b.Parameters.Get(ParamTolerance).Float()
	return max(tolerance, 0)
}

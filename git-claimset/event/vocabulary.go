package event

import "strings"

// The closed lists that the record takes from the claimset specification (§2.1).
var (
	TermKinds = strings.Fields(`method intervention population data setting design variable concept theory
		substance organism biological_material entity process source other`)
	ActorKinds           = []ActorKind{Agent, Human, Organisation}
	RecordSources        = strings.Fields("harness user_reported self_reported")
	AssumptionCategories = strings.Fields("theoretical statistical methodological data axiom theorem_condition paradigmatic")
	AssumptionChecks     = strings.Fields("tested sensitivity_analysed unchecked untestable")
	CheckOutcomes        = []CheckOutcome{Confirmed, Disputed, CheckInconclusive}
	CheckExtents         = strings.Fields("full partial")
	ArtefactKinds        = strings.Fields(`code data protocol proof model software figure table prompt trace manuscript
		lab_record instrument stimulus codebook recording other`)
	WithholdingReasons = strings.Fields("personal_data commercial legal ethics security other")
	UncertaintyKinds   = strings.Fields("sd se stat sys total unspecified")
	Frameworks         = strings.Fields("frequentist equivalence bayesian deterministic formal qualitative")
	Standings          = []Standing{Testing, Supported, NotSupported, Inconclusive, Revised, Abandoned}
	ExitStatuses       = []ExitStatus{Success, Failed, Crashed, Cancelled}
	SourceMethods      = strings.Fields("saved browser fetched")
)

// An ActorKind says what sort of actor writes events.
type ActorKind string

// The kinds of actor.
const (
	Agent        ActorKind = "agent"
	Human        ActorKind = "human"
	Organisation ActorKind = "organisation"
)

// A Standing is the status of a hypothesis, such as supported (§5.5).
type Standing string

// The standings. Open is that of a hypothesis without a status; it is never written.
const (
	Open         Standing = "open"
	Testing      Standing = "testing"
	Supported    Standing = "supported"
	NotSupported Standing = "not_supported"
	Inconclusive Standing = "inconclusive"
	Revised      Standing = "revised"
	Abandoned    Standing = "abandoned"
)

// IsOutcome reports whether s is what a test can give.
func (s Standing) IsOutcome() bool { return s == Supported || s == NotSupported || s == Inconclusive }

// IsOpen reports whether a hypothesis with this standing still awaits an answer.
func (s Standing) IsOpen() bool { return s == Open || s == Testing }

// A Label says whether a plan or a run is a planned test.
type Label string

// The kinds of plan. A run has one of the first two as its label, and is
// confirmatory under an estimation plan too.
const (
	Confirmatory Label = "confirmatory"
	Exploratory  Label = "exploratory"
	Estimation   Label = "estimation"
)

// PlanKinds lists the kinds of plan.
var PlanKinds = []Label{Confirmatory, Exploratory, Estimation}

// An ExitStatus says how a run ended (§5.9).
type ExitStatus string

// The ways a run can end.
const (
	Success   ExitStatus = "success"
	Failed    ExitStatus = "failed"
	Crashed   ExitStatus = "crashed"
	Cancelled ExitStatus = "cancelled"
)

// A CheckOutcome is what an independent check found.
type CheckOutcome string

// The outcomes of a check.
const (
	Confirmed         CheckOutcome = "confirmed"
	Disputed          CheckOutcome = "disputed"
	CheckInconclusive CheckOutcome = "inconclusive"
)

// The origins of a hypothesis (§5.4).
const (
	APriori         = "a_priori"
	FromExploration = "from_exploration"
)

// NameRule says what ValidName accepts.
const NameRule = "lower-case letters, digits and hyphens, starting with a letter, at most 60 characters"

// ValidName reports whether s can name a study or a paper (§3).
func ValidName(s string) bool {
	return s != "" && len(s) <= 60 && 'a' <= s[0] && s[0] <= 'z' && strings.Trim(s, "abcdefghijklmnopqrstuvwxyz0123456789-") == ""
}

// Blank reports whether s holds nothing but white space.
func Blank(s string) bool { return strings.TrimSpace(s) == "" }

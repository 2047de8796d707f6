package export

import (
	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/record"
	"claimset/git-claimset/report"
)

// A Draft is a claimset as far as a record can supply it.
type Draft struct {
	SchemaVersion string            `json:"schema_version"`
	Paper         Paper             `json:"paper"`
	Contributors  []Contributor     `json:"contributors"`
	Models        []Model           `json:"models"`
	Definitions   []Definition      `json:"definitions"`
	Claims        []Claim           `json:"claims"`
	Evidence      []Evidence        `json:"evidence"`
	Warrants      []canon.Value     `json:"warrants"`
	Limitations   []Limitation      `json:"limitations"`
	Artefacts     []Artefact        `json:"artefacts"`
	References    []Reference       `json:"references,omitempty"`
	Extensions    canon.Map[string] `json:"extensions,omitempty"`
}

// Bytes returns the draft as its file holds it.
func (d *Draft) Bytes() []byte { return canon.Marshal(d).Indented(2) }

// Paper describes the claimset as a whole.
type Paper struct {
	Title              string       `json:"title,omitempty"`
	Contributions      []string     `json:"contributions"`
	Autonomy           string       `json:"autonomy"`
	ContributionRecord string       `json:"contribution_record"`
	Origin             string       `json:"origin"`
	Study              string       `json:"study,omitempty"`
	Exploration        Exploration  `json:"exploration"`
	Ext                canon.Object `json:"ext,omitempty"`
}

// Exploration counts everything that was tried, so that readers see how much was
// tried besides the reported claims.
type Exploration struct {
	LabRecord string `json:"lab_record"`
	Counts
	Runs   RunCounts `json:"runs"`
	Covers *Covers   `json:"covers,omitempty"`
	// NotClaimed lists the verdicts that give no claim, from version 0.44.
	NotClaimed canon.Value `json:"not_claimed,omitempty"`
}

// Counts covers either one paper's questions or the whole record.
type Counts struct {
	Questions  int              `json:"questions"`
	Hypotheses HypothesisCounts `json:"hypotheses"`
	Tests      OutcomeCounts    `json:"tests"`
}

// OutcomeCounts counts by outcome.
type OutcomeCounts struct {
	Total        int `json:"total"`
	Supported    int `json:"supported"`
	NotSupported int `json:"not_supported"`
	Inconclusive int `json:"inconclusive"`
}

// HypothesisCounts counts hypotheses by final status. FromExploration overlaps
// with the other counts.
type HypothesisCounts struct {
	OutcomeCounts
	Revised         int `json:"revised"`
	Abandoned       int `json:"abandoned"`
	Open            int `json:"open"`
	FromExploration int `json:"from_exploration"`
}

// RunCounts counts runs by label. Failed overlaps with the other counts.
type RunCounts struct {
	Total        int `json:"total"`
	Confirmatory int `json:"confirmatory"`
	Exploratory  int `json:"exploratory"`
	Failed       int `json:"failed"`
}

// Covers says which part of the record a paper reports.
type Covers struct {
	Questions   []event.ID   `json:"questions"`
	Lab         Counts       `json:"lab"`
	OtherPapers []OtherPaper `json:"other_papers,omitempty"`
}

// An OtherPaper is a paper of the same study.
type OtherPaper struct {
	Name      string     `json:"name"`
	Questions []event.ID `json:"questions"`
}

// A Contributor is an actor.
type Contributor struct {
	ID           string          `json:"id"`
	Type         event.ActorKind `json:"type"`
	Name         string          `json:"name"`
	Positions    []string        `json:"positions"`
	ORCID        string          `json:"orcid,omitempty"`
	CreditRoles  []string        `json:"credit_roles,omitempty"`
	Models       []ModelUse      `json:"models,omitempty"`
	Tools        []string        `json:"tools,omitempty"`
	RunPeriod    *Period         `json:"run_period,omitempty"`
	AITasks      []Task          `json:"ai_tasks,omitempty"`
	System       *event.System   `json:"system,omitempty"`
	Label        string          `json:"label,omitempty"`
	RecordSource string          `json:"record_source,omitempty"`
}

// A ModelUse ties an agent to a model.
type ModelUse struct {
	Model string `json:"model"`
	Role  string `json:"role,omitempty"`
}

// A Period runs from one date to another.
type Period struct {
	Start string `json:"start"`
	End   string `json:"end"`
}

// A Task is something that an agent did.
type Task struct {
	Task   string `json:"task"`
	Extent string `json:"extent"`
}

// A Model is a model that some agent ran on.
type Model struct {
	ID string `json:"id"`
	event.Model
	Accessed string `json:"accessed,omitempty"`
}

// A Definition is a term.
type Definition struct {
	ID         string       `json:"id"`
	Term       string       `json:"term"`
	Kind       string       `json:"kind"`
	Definition string       `json:"definition"`
	Source     string       `json:"source,omitempty"`
	Broader    []string     `json:"broader,omitempty"`
	Ext        canon.Object `json:"ext,omitempty"`
}

// A Claim is a hypothesis with an outcome, a planned estimate or an assumption.
type Claim struct {
	ID         string          `json:"id"`
	Statement  report.Optional `json:"statement"`
	About      *event.About    `json:"about,omitempty"`
	Type       string          `json:"type"`
	Role       string          `json:"role"`
	Novelty    string          `json:"novelty,omitempty"`
	Provenance string          `json:"provenance"`
	Finding
	DependsOn   []string `json:"depends_on,omitempty"`
	Limitations []string `json:"limitations,omitempty"`
	Checks      []Check  `json:"checks,omitempty"`

	AssumptionCategory string `json:"assumption_category,omitempty"`
	Check              string `json:"check,omitempty"`
	CheckEvidence      string `json:"check_evidence,omitempty"`

	Ext canon.Object `json:"ext,omitempty"`
}

// A Finding is the part of a claim that the record decides, and that no
// rewording may change.
type Finding struct {
	Support         []Support      `json:"support"`
	Hypothesis      *Hypothesis    `json:"hypothesis,omitempty"`
	Planning        string         `json:"planning,omitempty"`
	PlannedAt       event.Time     `json:"planned_at,omitempty"`
	PlannedAtAnchor record.Service `json:"planned_at_anchor,omitempty"`
	Test            *Test          `json:"test,omitempty"`
	Estimate        *Estimate      `json:"estimate,omitempty"`
}

// Support says what a claim rests on.
type Support struct {
	Kind      string   `json:"kind"`
	Evidence  string   `json:"evidence,omitempty"`
	Results   []string `json:"results,omitempty"`
	Warrant   string   `json:"warrant,omitempty"`
	Reference string   `json:"reference,omitempty"`
	Locator   string   `json:"locator,omitempty"`
}

// A Hypothesis ties a claim to the record.
type Hypothesis struct {
	LabEvent event.ID       `json:"lab_event"`
	Outcome  event.Standing `json:"outcome"`
}

// A Test is a plan's decision rule for one hypothesis.
type Test struct {
	Framework    string                    `json:"framework"`
	Parameters   canon.Object              `json:"parameters,omitempty"`
	Quantities   canon.Map[event.Quantity] `json:"quantities,omitempty"`
	Supported    string                    `json:"supported"`
	NotSupported string                    `json:"not_supported"`
	Verdict      string                    `json:"verdict"`
	Runs         int                       `json:"runs"`
	LabPlan      event.ID                  `json:"lab_plan"`
	Flags        []record.Flag             `json:"flags,omitempty"`
	Addresses    []string                  `json:"addresses,omitempty"`
	Registration canon.Value               `json:"registration,omitempty"` // never comes from a record
}

// plannedEstimate is the Planning of a claim that has an Estimate.
const plannedEstimate = "planned_estimate"

// The values of a test's Verdict.
const (
	computed = "computed"
	judged   = "judged"
)

// A Check is someone's independent check of a claim.
type Check struct {
	By         string             `json:"by"`
	Outcome    event.CheckOutcome `json:"outcome"`
	Extent     string             `json:"extent"`
	Notes      string             `json:"notes,omitempty"`
	Resolution string             `json:"resolution,omitempty"`
}

// A Limitation is a weakness of the claims that it affects.
type Limitation struct {
	ID         string   `json:"id"`
	Category   string   `json:"category"`
	Statement  string   `json:"statement"`
	Affects    []string `json:"affects"`
	Impact     string   `json:"impact"`
	Mitigation string   `json:"mitigation"`
}

// An Artefact is a file that goes with the claimset.
type Artefact struct {
	ID             string          `json:"id"`
	Kind           string          `json:"kind"`
	URI            string          `json:"uri,omitempty"`
	Availability   Availability    `json:"availability"`
	Version        canon.Hash      `json:"version,omitempty"`
	Licence        string          `json:"licence,omitempty"`
	Description    string          `json:"description,omitempty"`
	Reference      string          `json:"reference,omitempty"`
	Columns        []DataColumn    `json:"columns,omitempty"`
	WithheldEvents []WithheldEvent `json:"withheld_events,omitempty"`
	Ext            canon.Object    `json:"ext,omitempty"`
}

// A DataColumn describes a column of a data file, as a variable or a dimension.
type DataColumn struct {
	Name      string `json:"name"`
	Variable  string `json:"variable,omitempty"`
	Dimension string `json:"dimension,omitempty"`
}

// A WithheldEvent is an event whose body the published record lacks.
type WithheldEvent struct {
	Event   event.ID `json:"event"`
	Reason  string   `json:"reason"`
	Comment string   `json:"comment,omitempty"`
}

// A Reference is a cited work.
type Reference struct {
	ID         string      `json:"id"`
	Target     string      `json:"target"`
	IDType     string      `json:"id_type"`
	ArchiveURI string      `json:"archive_uri,omitempty"`
	Ext        canon.Value `json:"ext,omitempty"`
}

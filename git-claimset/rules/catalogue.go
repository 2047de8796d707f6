package rules

import "slices"

// A Rule is the name that a violation is reported under: a numbered rule of the
// specification, a rule of an extension, or one of the labels below.
type Rule string

// The numbered rules of the specification (§6). [Catalogue] describes them.
const (
	L1  Rule = "L1"
	L2  Rule = "L2"
	L3  Rule = "L3"
	L4  Rule = "L4"
	L5  Rule = "L5"
	L6  Rule = "L6"
	L7  Rule = "L7"
	L8  Rule = "L8"
	L9  Rule = "L9"
	L10 Rule = "L10"
	L11 Rule = "L11"
	L12 Rule = "L12"
	L13 Rule = "L13"
	L14 Rule = "L14"
	L15 Rule = "L15"
	L16 Rule = "L16"
	L17 Rule = "L17"
	L18 Rule = "L18"
	L19 Rule = "L19"
	L20 Rule = "L20"
	L21 Rule = "L21"
	L22 Rule = "L22"
	L23 Rule = "L23"
	L24 Rule = "L24"
	L25 Rule = "L25"
	L26 Rule = "L26"
	L27 Rule = "L27"
	L28 Rule = "L28"
	L29 Rule = "L29"
	L30 Rule = "L30"
	L31 Rule = "L31"
	L32 Rule = "L32"
	L33 Rule = "L33"
	L34 Rule = "L34"
	L35 Rule = "L35"
	L36 Rule = "L36"
	L37 Rule = "L37"
)

// Labels for errors that no numbered rule covers.
const (
	Schema Rule = "schema"
	Layout Rule = "layout"
	Record Rule = "record"
	Anchor Rule = "anchor"
	Secret Rule = "secret"
	Limit  Rule = "limit"
	// Signature labels an event that lacks the signature it needs, or a wrong change of keys.
	Signature Rule = "signature"
	// System labels a failure that breaks no rule, such as a missing file.
	System Rule = "system"
)

// A Scope is a set of the places where a rule is checked.
type Scope uint8

// The places where a rule can be checked.
const (
	Writing   Scope = 1 << iota // before an event is appended
	Verifying                   // on a record's logs and files
	History                     // on the commits of a study's branch
)

// An Entry describes one rule.
type Entry struct {
	Rule    Rule
	Scope   Scope
	Curable bool // a write refused under the rule may pass after a fetch
	Summary string
}

const (
	always = Writing | Verifying

	curable = true
	final   = false
)

var catalogue = []Entry{
	{L1, Writing | History, final, "No line of a log is changed or removed"},
	{L2, always, final, "Sequence numbers and hashes form an unbroken chain"},
	{L3, always | History, final, "Every command that is started is recorded as a run"},
	{L4, always, final, "A result comes from an output of its run"},
	{L5, always | History, curable, "A confirmatory run follows a confirmatory plan that was anchored first"},
	{L6, always, final, "What suggested a hypothesis does not also support it"},
	{L7, always, final, "A status, a decision and a deviation each give a reason"},
	{L8, always, curable, "The writer is a registered actor"},
	{L9, always, final, "Nobody checks their own work"},
	{L10, always, curable, "An agent's log keeps to its own events, and is merged once and whole"},
	{L11, always, curable, "A correction replaces the latest version of an event of its type"},
	{L12, always, curable, "IDs are unique, and references name earlier events"},
	{L13, always | History, final, "A run's files match their recorded hashes"},
	{L14, Verifying | History, final, "The logs still hold every head that a receipt names"},
	{L15, always, final, "A confirmatory plan has a complete decision rule"},
	{L16, always | History, curable, "A decided plan gets no further attempt"},
	{L17, always, curable, "A verdict is the outcome that its plan's rule gives"},
	{L18, always, final, "Papers have unique names, and share no question"},
	{L19, always, final, "A lab is kept under the name of its study"},
	{L20, Writing | History, final, "A study is written only on its own branch"},
	{L21, always, curable, "Hypotheses and plans name only defined terms"},
	{L22, always, curable, "An approval comes from a person, directly or in their quoted words"},
	{L23, always, curable, "A plan that requires approval has it before its run"},
	{L24, always | History, final, "A source's files match their recorded hashes"},
	{L25, always, final, "A quotation occurs in its source"},
	{L26, always, final, "A third party's source is public only under a licence or terms"},
	{L27, always, final, "Before v0.20, a coding names a source and codes of the codebook"},
	{L28, always, final, "An agent registers a person only in that person's words"},
	{L29, always, final, "The tool knows the version that the record was begun under"},
	{L30, always, curable, "An extension is declared once, before it is used"},
	{L31, always, final, "A hypothesis stated after a run says whether results suggested it"},
	{L32, always, final, "An estimation plan names a question and estimands, and decides nothing"},
	{L33, always, final, "A relayed check quotes the person who made it"},
	{L34, always, final, "A contributor's log is named for its contributor, and opens with their registration"},
	{L35, always, final, "Contributors write only to their own logs"},
	{L36, always, final, "A run's rows are in the file that it names"},
	{L37, always, curable, "A person voids a plan, for a recorded defect, after the same test was repeated"},
	{Schema, always, final, "A body has the form of its type"},
	{Layout, always, final, "The lab exists, and is in the right place"},
	{Record, Writing, final, "The command can do what was asked with this record"},
	{Anchor, Writing | History, final, "The record can be anchored, and its anchors can be read"},
	{Secret, Writing, final, "No credential is written to the record"},
	{Signature, always | History, curable, "An actor who has a key signs everything in their name"},
	{Limit, Writing, final, "Input stays within the documented limits"},
}

// Catalogue returns the numbered rules in order, and then the labels.
func Catalogue() []Entry { return slices.Clone(catalogue) }

// Entry returns the catalogue's entry for r. Ok is false for other names, such
// as those of gates and of the rules of extensions.
func (r Rule) Entry() (entry Entry, ok bool) {
	if i := slices.IndexFunc(catalogue, func(e Entry) bool { return e.Rule == r }); i >= 0 {
		return catalogue[i], true
	}
	return Entry{}, false
}

// Curable reports whether a write that failed with err is worth trying again
// after fetching what other clones have pushed.
func Curable(err error) bool {
	return slices.ContainsFunc(Violations(err), func(v *Violation) bool {
		entry, _ := v.Rule.Entry()
		return entry.Curable
	})
}

package hypgraph

import (
	"cmp"
	"strings"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/decision"
	"claimset/git-claimset/event"
	"claimset/git-claimset/internal/convention"
	"claimset/git-claimset/record"
)

type hashedFile struct {
	Path   string `json:"path"`
	SHA256 string `json:"sha256"`
}

func hashedFiles(files []event.File) []hashedFile {
	hashed := make([]hashedFile, len(files))
	for i, file := range files {
		hashed[i] = hashedFile{file.Path, file.Hash.Hex()}
	}
	return hashed
}

var runStates = map[event.ExitStatus]string{event.Success: "succeeded", event.Failed: "failed", event.Crashed: "failed", event.Cancelled: "cancelled"}

func (p *replay) run(b *event.Run) {
	kind, note := "lab", string(b.Label)
	if b.Imported() {
		kind = "external"
	}
	if b.IsDirty() {
		note += ", with uncommitted changes"
	}
	fields := p.body().set("kind", kind).set("state", cmp.Or(runStates[b.ExitStatus], "unknown")).set("note", note).
		optional("started", 40, timeOf(b.StartedAt)).optional("finished", 40, timeOf(b.EndedAt)).object("exit_code", 20, b.ExitCode).
		object("config", 20000, b.Parameters).object("seed", 200, b.Seeds).object("env", 4000, b.Environment)
	list(fields, "args", 100, b.Command)
	list(fields, "code", 50, strings.Fields(b.CodeVersion))
	list(fields, "inputs", 200, hashedFiles(b.Data))
	list(fields, "outputs", 500, hashedFiles(b.Outputs))
	n := p.put(fields)

	if plan := record.Body[event.Plan](p.record, b.Plan); plan != nil && plan.Planned() && b.Label != event.Confirmatory {
		p.recordLoss("an exploratory run does not execute its confirmatory plan")
	} else if b.Plan != "" {
		p.add(link{src: n, rel: "executes", dst: p.node(b.Plan)})
	}
	for _, file := range b.Data {
		p.add(link{src: n, rel: "uses", dst: p.artifact(file), data: edgeData("role", "data")})
	}
	for _, file := range b.Outputs {
		if name := strings.TrimSuffix(file.Path, event.Compressed); name != "stdout.txt" && name != "stderr.txt" {
			p.add(link{src: n, rel: "produced", dst: p.artifact(file)})
		}
	}
	p.finish(n)
}

// artifact returns the one node of a file's content, or nil if it has no hash.
func (p *replay) artifact(file event.File) *Node {
	if !file.Hash.Valid() {
		p.recordLoss("a file without a hash has no artifact")
		return nil
	}
	if p.artifacts[file.Hash] == nil {
		id := "a-" + file.Hash.Hex()[:16]
		code := id
		if p.event.Type == event.TypeArtefact {
			code = string(p.event.ID)
		}
		p.artifacts[file.Hash] = p.create(id, code, "artifact", p.body().set("sha256", file.Hash.Hex()).optional("path", 500, file.Path).String())
	}
	return p.artifacts[file.Hash]
}

type estimate struct {
	Value canon.Value `json:"value"`
	Lo    canon.Value `json:"lo,omitempty"`
	Hi    canon.Value `json:"hi,omitempty"`
}

func (p *replay) result(b *event.Result) {
	summary := b.Label() + " = " + b.Value.String()
	if !b.Unit.IsNull() {
		summary += " " + b.Unit.String()
	}
	value := estimate{b.Value, decision.Field(&b.Observation, "interval.lower"), decision.Field(&b.Observation, "interval.upper")}
	fields := p.body().set("kind", "computed").required("summary", 2000, summary).
		object("values", 20000, canon.Map[estimate]{{Key: b.Name(), Value: value}})
	if b.Interval.Get("level") != "" || !b.Uncertainty.IsNull() || !b.Statistic.IsNull() || !b.Approximate.IsNull() {
		p.recordLoss("an interval's level, uncertainty, a statistic and approximation have no fields")
	}
	run := event.As[event.Run](p.record.Get(b.Run))
	if run != nil && run.ExitStatus != event.Success {
		fields.set("outcome", "failed")
	}
	n := p.put(fields)
	if run != nil && run.Imported() {
		p.recordLoss("an imported result has no edge to its run, so that it ranks as unverified")
	} else {
		p.add(link{src: p.node(b.Run), rel: "produced", dst: n})
	}
	p.finish(n)
}

func (p *replay) note(b *event.Note) {
	if _, _, isLink := convention.LinkIn(p.event); isLink {
		return // linkStructure adds those that are still in force
	}
	if !p.citedNotes[p.record.Root(p.event.ID)] {
		p.recordLoss("a note that is not evidence has no counterpart")
		return
	}
	n := p.putAs("result", p.body().set("kind", "observed").required("summary", 2000, b.Text))
	for _, run := range p.record.RunsBehind(b.RefersTo) {
		p.add(link{src: n, rel: "derived_from", dst: p.node(run.ID)})
	}
	p.finish(n)
}

func (p *replay) artefact(b *event.Artefact) {
	n := p.artifact(event.File{Path: b.PathOrURI, Hash: b.Hash})
	if n != p.node(p.event.ID) {
		p.withdrawEarlier()
	}
	p.nodes[p.record.Root(p.event.ID)] = n
	p.recordLoss("an artefact's kind, licence and description have no fields")
}

func (p *replay) source(b *event.Source) {
	citation := strings.ReplaceAll(paragraphs(b.Title, b.Venue, b.PublishedAt.Date()), "\n", ", ")
	n := p.put(p.body().required("citation", 1000, cmp.Or(citation, b.URI)).
		optional("url", 500, b.URI).optional("retrieved", 40, string(b.RetrievedAt)))
	p.recordLoss("a source's rights, author and description have no fields")
	for _, file := range b.Files {
		p.add(link{src: p.artifact(file), rel: "derived_from", dst: n})
	}
	p.finish(n)
}

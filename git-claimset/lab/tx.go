package lab

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"claimset/git-claimset/canon"
	"claimset/git-claimset/event"
	"claimset/git-claimset/record"
	"claimset/git-claimset/rules"
	"claimset/git-claimset/secret"
)

// A Tx builds one Change in memory. Each event gets its ID and is checked as it
// is added; if any is refused, the whole Tx is thrown away.
type Tx struct {
	Logs *record.Logs
	Env  rules.Env
	Change

	texts        Texts
	allowSecrets bool
	views        map[string]*record.Record
	numbers      map[event.Parts]int // highest number, by log and prefix
	added        canon.Map[*strings.Builder]

	signer   *signer // nil in a trial, which signs nothing
	unsigned []unsignedEvent
	signed   map[string]string // each signed line, by the line that it replaced
}

// NewTx begins a change to the logs that were parsed from texts.
func NewTx(logs *record.Logs, texts Texts, env rules.Env) *Tx {
	return &Tx{Logs: logs.Clone(), Env: env, texts: texts, views: map[string]*record.Record{}, numbers: map[event.Parts]int{}, signed: map[string]string{}}
}

// View returns the record as the writer of the named log sees it; "" is the main
// log.
func (tx *Tx) View(log string) *record.Record {
	if tx.views[log] == nil {
		tx.views[log] = tx.Logs.View(log)
	}
	return tx.views[log]
}

// Main returns the record of the main log.
func (tx *Tx) Main() *record.Record { return tx.View("") }

// ViewOf returns the record as an actor sees it.
func (tx *Tx) ViewOf(actor event.ID) *record.Record {
	return tx.View(tx.Logs.OpenLog(tx.Main(), actor))
}

// Self, as a Draft's By, makes an actor event its own writer.
const Self event.ID = "(self)"

// A Draft is an event that has no place in a log yet.
type Draft struct {
	By         event.ID
	Supersedes event.ID
	At         event.Time // now, if empty
	Body       event.Body
}

// Append adds an event to its writer's log, first declaring any extension that
// it needs.
func (tx *Tx) Append(d Draft) (*event.Event, error) {
	for _, x := range rules.ExtensionsUsed(d.Body) {
		// An agent that has begun its log would not see the declaration.
		if view := tx.ViewOf(d.By); !view.Declared(x.Name) && !x.Implied(view.Features) && (view.Log == "" || len(view.Own()) == 0) {
			if _, err := tx.Append(Draft{By: d.By, At: d.At, Body: &event.Extension{Name: x.Name, Version: x.Version}}); err != nil {
				return nil, err
			}
		}
	}
	t, body := d.Body.Type(), canon.Marshal(d.Body)
	if t != event.TypeResult { // a result must match its entry in the results file
		body = canon.Value(secret.StripURLs(string(body)))
	}
	// A run is checked before it starts, because once it has run it must be recorded.
	if t != event.TypeRun && t != event.TypeResult && !tx.allowSecrets {
		if err := RefuseSecret("the "+string(t), string(body)); err != nil {
			return nil, err
		}
	}
	return tx.appendRaw(d, t, body)
}

// RefuseSecret refuses text that holds a credential.
func RefuseSecret(what, text string) error {
	if found := secret.Find(text); found != "" {
		return rules.Refuse(rules.Secret, "%s holds what looks like %s, and the record can never be rewritten", what, found).
			Try("pass it in an environment variable, which is never recorded; if it is no secret, add --allow-secrets")
	}
	return nil
}

func (tx *Tx) appendRaw(d Draft, t event.Type, body canon.Value) (*event.Event, error) {
	view := tx.Main()
	if !rules.MainOnly(t) || d.By.Contributor() != "" {
		view = tx.ViewOf(d.By)
	}
	h := event.Header{ID: tx.nextID(view, t), Type: t, At: cmp.Or(d.At, event.Now()), By: d.By, Supersedes: d.Supersedes}
	if h.By == Self {
		h.By = h.ID
	}
	h.Seq, h.Prev = view.Next()
	e := event.New(h, body)
	return e, tx.add(view, e)
}

func (tx *Tx) nextID(view *record.Record, t event.Type) event.ID {
	if t == event.TypeInit {
		return event.InitID
	}
	p := event.Parts{Log: record.Prefix(view.Log), Prefix: t.Prefix()}
	highest, known := tx.numbers[p]
	if !known {
		highest = view.HighestNumber(t)
		tx.numbers[p] = highest
	}
	p.Number = highest + 1
	return p.ID()
}

func (tx *Tx) add(view *record.Record, e *event.Event) error {
	if len(e.Line) > event.MaxLine {
		return rules.Refuse(rules.Limit, "the %s would be a line of more than %d MB", e.Type, event.MaxLine>>20).
			Try("keep large content in a file, and register it with git claimset artefact")
	}
	if _, err := canon.Parse(e.Line); err != nil {
		return rules.Refuse(rules.Limit, "the %s cannot be written: %v", e.Type, err)
	}
	env := tx.Env
	env.Main = tx.Main()
	if err := rules.Err(rules.Check(view, e, env)); err != nil {
		return err
	}
	tx.queueSignature(env.Main, e)
	if _, ok := record.KeyChangeIn(e); ok {
		if v := rules.KeyChange(tx.Logs, env.Main, e); v != nil {
			return v
		}
		if err := tx.sign(); err != nil { // it has no effect on the record until then
			return err
		}
	}
	e.Log = view.Log
	view.Add(e)
	log := tx.Logs.Log(view.Log)
	log.Events = append(log.Events, e)
	if view.Log == "" && len(tx.views) > 1 {
		tx.views = map[string]*record.Record{"": view} // an empty agent log sees the new event
	}
	if p, ok := e.ID.Parts(); ok {
		tx.numbers[event.Parts{Log: p.Log, Prefix: p.Prefix}] = p.Number
	}
	tx.Events = append(tx.Events, e)
	tx.AddText(record.LogPath(view.Log), e.Line+"\n")
	return nil
}

// AddText adds lines to an append-only file, creating it if need be.
func (tx *Tx) AddText(file, text string) {
	b := tx.added.Get(file)
	if b == nil {
		b = new(strings.Builder)
		tx.added.Set(file, b)
		if old := tx.texts[file]; old != "" && !strings.HasSuffix(old, "\n") {
			b.WriteByte('\n')
		}
	}
	b.WriteString(text)
}

// AddReceipts adds receipts to those that the folder holds.
func (tx *Tx) AddReceipts(receipts []record.Receipt) {
	if len(receipts) > 0 {
		tx.AddText(record.ReceiptsPath, record.FormatLines(receipts))
	}
}

// Put writes a whole file. Its path may lead up into the study's folder.
func (tx *Tx) Put(file string, data []byte) {
	tx.Writes = append(tx.Writes, Write{Path: path.Clean(file), Size: len(data), Text: string(data)})
}

// Configure replaces the lab's configuration.
func (tx *Tx) Configure(c Config) { tx.Put(record.ConfigPath, canon.Marshal(c).Indented(2)) }

// Pin keeps a code commit reachable from the record.
func (tx *Tx) Pin(commit string) {
	if commit != "" && !slices.Contains(tx.Pins, commit) {
		tx.Pins = append(tx.Pins, commit)
	}
}

func (tx *Tx) empty() bool { return len(tx.added) == 0 && tx.Empty() }

// Finish returns the change.
func (tx *Tx) Finish() *Change {
	c := tx.Change
	for _, file := range tx.added {
		text := file.Value.String()
		c.Writes = append(c.Writes, Write{Path: file.Key, Append: true, Offset: len(tx.texts[file.Key]), Size: len(text), Text: text})
	}
	c.Subject = cmp.Or(c.Subject, subject(c.Events))
	return &c
}

// subject returns the commit subject for a change, in the form that every
// conforming tool uses.
func subject(events []*event.Event) string {
	const shown = 5
	inMain := slices.DeleteFunc(slices.Clone(events), func(e *event.Event) bool { return e.ID.Log() != "" && e.Origin == nil })
	if len(inMain) == 0 {
		return "claimset lab: update"
	}
	ids := event.Join(event.IDs(inMain[:min(len(inMain), shown)]), ", ")
	if len(inMain) > shown {
		ids += " …"
	}
	return fmt.Sprintf("claimset lab: seq %d-%d (%s)", inMain[0].Seq, inMain[len(inMain)-1].Seq, ids)
}

// Attributes is a lab's .gitattributes. Conversion is turned off because the
// files' bytes are hashed.
const Attributes = "* -text -filter -ident -working-tree-encoding\nanchors.jsonl merge=union\n"

// Begin writes the first event of a record, and the files that go with it.
func (tx *Tx) Begin(init event.Init) error {
	if head := tx.Main().Head(); head != nil {
		return rules.Refuse(rules.Layout, "there is already a lab here").Try("git claimset summary")
	}
	init.StartedAt = event.Now()
	tx.Put(".gitattributes", []byte(Attributes))
	_, err := tx.Append(Draft{At: init.StartedAt, Body: &init})
	return err
}

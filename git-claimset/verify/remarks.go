package verify

import (
	"io/fs"
	"slices"

	"claimset/git-claimset/event"
	"claimset/git-claimset/record"
	"claimset/git-claimset/rules"
	"claimset/git-claimset/source"
)

// remarks adds the warnings and notes, which do not make a record invalid.
func (v *verifier) remarks() {
	v.remarkOnTests(v.Record)
	for _, log := range v.Logs.Unmerged() {
		v.Note("the log of %s, with %d events, is not merged yet", log.Name, len(log.Events))
		v.remarkOnTests(v.views[log.Name])
	}
	for _, h := range v.Record.Unreported() {
		v.Warn(rules.L18, "it has a result, but no paper reports its question").At(h)
	}
	for _, x := range rules.Extensions() {
		for _, flag := range x.FlagsOf(v.Record) {
			v.Warn("flag", "the %s is flagged %s", x.Name, flag)
		}
	}
	v.remarkOnUnchecked()
	v.remarkOnSignatures()
	if earlier := v.Record.Init().Continues; earlier != nil {
		v.Note("not checked: the record that this one continues, %s", earlier)
	}
	v.remarkOnPeople()
	v.remarkOnPrivacy()
	if slices.ContainsFunc(v.Logs.Receipts, func(r record.Receipt) bool { return r.Service == record.Platform }) {
		v.Note("not checked: the signatures of the platform's receipts, for which there is no public interface")
	}
}

func (v *verifier) remarkOnTests(r *record.Record) {
	for _, t := range r.Tests() {
		if !r.Owns(r.Root(t.ID())) {
			continue
		}
		for _, flag := range t.Flags(v.Code) {
			v.Warn("flag", "the test is flagged %s", flag).At(t.Version)
		}
		if void := t.Void(); void != nil {
			v.Note("%s", void)
		}
		for _, warning := range t.AttemptWarnings(v.Attempts) {
			v.Warn(rules.L16, "%s", warning).At(t.Version)
		}
		for _, e := range t.Runs {
			run := event.As[event.Run](e)
			for _, twin := range r.Twins(run, e.ID) {
				v.Note("%s: %s", e.ID, twin)
			}
			if latest := r.AsOf(run.Plan, e.ID); latest != nil && latest != r.PlanVersion(e) && e.Origin == nil {
				v.Warn(rules.L5, "it was made under %s, although %s had corrected that plan by the time it was recorded", run.PlanVersion, latest.ID).At(e)
			}
		}
		for _, verdict := range t.Verdicts() {
			if t.Decided() && verdict.Recorded == nil && r.Features.DecisionRules {
				v.Note("%s is decided, and its verdict on %s is not recorded yet", t.ID(), verdict.Hypothesis)
			}
		}
	}
}

// remarkOnUnchecked lists what could not be checked because content is withheld.
func (v *verifier) remarkOnUnchecked() {
	r := v.Record
	for _, e := range r.Current(event.TypeStatus) {
		status := event.As[event.Status](e)
		if status == nil {
			continue
		}
		if t := r.Test(status.Plan); t != nil {
			if _, complete := r.Candidates(t.Runs); !complete || t.Obscured() {
				v.Note("not checked: the verdict %s, because its plan, a run or a result is withheld or absent (L17)", e.ID)
			}
		}
	}
	for _, void := range r.Voidings() {
		if plan, repeat := r.Test(void.Plan), r.Test(void.RepeatedBy); plan != nil && repeat != nil && (plan.Obscured() || repeat.Obscured()) {
			v.Note("not checked: that %s repeats the void %s, because a plan or a run is withheld (L37)", void.RepeatedBy, void.Plan)
		}
	}
	for _, e := range r.All(event.TypeMerge) {
		merge := event.As[event.Merge](e)
		if merge == nil {
			continue
		}
		for _, name := range record.MergedLogs(merge) {
			if v.Logs.Log(name) == nil {
				v.Note("not checked: the events that %s merged from %s against that log, which is not here (L10)", e.ID, record.LogPath(name))
			}
		}
	}
}

func (v *verifier) remarkOnPeople() {
	r := v.Record
	actors := r.All(event.TypeActor)
	if len(actors) > 0 && !slices.ContainsFunc(actors, func(e *event.Event) bool { return e.Withheld() || r.ActorKind(e.ID) == event.Human }) {
		v.Note("the record has no human actor")
	}
	for _, e := range actors {
		person := r.Get(e.By)
		if !r.Features.QuotedPeople && r.ActorKind(e.ID) == event.Agent && r.ActorKind(e.By) == event.Human && person.By == person.ID {
			v.Note("%s registered themselves and then the agent %s; before v0.19 the agent usually typed both", e.By, e.ID)
		}
	}
}

func (v *verifier) remarkOnPrivacy() {
	if mixed := source.MixedSalts(v.files, v.Record); mixed != nil {
		v.Warn(mixed.Rule, "%s; %s", mixed.Message, mixed.Hint)
	}
	var committed []event.ID
	for _, e := range v.Record.All(event.TypeSource) {
		if s := event.As[event.Source](e); s != nil && s.Visibility == event.Private {
			if dir, present := source.Find(v.files, e); present && dir == source.Dir(e.ID, event.Public) {
				committed = append(committed, e.ID)
			}
		}
	}
	_, noSalt := fs.Stat(v.files, source.OldSaltPath)
	switch {
	case len(committed) == 0 && noSalt != nil:
	case v.Record.Features.PrivateOutOfGit && !v.Record.Features.Guessed:
		v.Fail(rules.Refuse(rules.L24, "private files lie outside lab/private, where git would commit them: the salt, or the sources %s", event.Join(committed, ", ")))
	default:
		v.Note("private sources or the pseudonym salt are committed, as they were before v0.19: keep the remote as private as they are")
	}
}

package live

import (
	"html/template"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"claimset/cmd/internal/app/explore"
	"claimset/git-claimset/page"
	"claimset/git-claimset/report"
)

// rowsPerPage keeps a long table quick to lay out and to scroll.
const rowsPerPage = 500

type runsView struct {
	Where, Columns, Sort string
	Reverse              bool
	Sortable             []string
	Problem              *problem
	Running              []runningLink

	Table           template.HTML
	From, To, Total int // From counts from 1
	Previous, Next  string
	Command         string
}

// runs shows the table of runs that the address asks for.
func (r *request) runs() error {
	form := r.URL.Query()
	v := runsView{Where: strings.TrimSpace(form.Get("where")), Columns: strings.TrimSpace(form.Get("columns")), Sort: form.Get("sort"), Reverse: form.Has("reverse")}
	viewer, err := explore.View(r.session)
	if err != nil {
		return err
	}
	if v.Running, err = r.runningLinks(r.name, r.session); err != nil {
		return err
	}
	query, words := v.query()
	selection, err := explore.RunsIn(r.session, viewer.Record, query)
	if err != nil {
		v.Problem = problemOf(err)
		return r.show(v.Problem.status, "runs", "Runs", v)
	}
	if sorted := selection.SortedBy; sorted == nil {
		slices.Reverse(selection.Rows) // the latest first
	} else if v.Reverse { // rows without a value, and retracted ones, stay last
		n := 0
		for n < len(selection.Rows) && selection.Rows[n].Value(sorted) != "" && !selection.Rows[n].Retracted {
			n++
		}
		slices.Reverse(selection.Rows[:n])
	}
	for _, c := range selection.Shown {
		v.Sortable = append(v.Sortable, c.Name)
	}

	v.Total, v.Command = len(selection.Rows), r.command(words...)
	number, _ := strconv.Atoi(form.Get("page")) // anything else means the first
	number = max(min(number, (v.Total+rowsPerPage-1)/rowsPerPage), 1)
	v.From, v.To = (number-1)*rowsPerPage+1, min(number*rowsPerPage, v.Total)
	if number > 1 {
		v.Previous = address(form, "page", strconv.Itoa(number-1))
	}
	if v.To < v.Total {
		v.Next = address(form, "page", strconv.Itoa(number+1))
	}
	v.Table, err = r.site(viewer.Record).Table(selection, page.TableOptions{From: v.From - 1, To: v.To, Sort: v.sorter(form, selection.SortedBy)})
	if err != nil {
		return err
	}
	return r.show(http.StatusOK, "runs", "Runs", v)
}

// query returns what the form asks for, and the command that asks the same.
func (v runsView) query() (q report.RunQuery, words []string) {
	words = []string{"runs"}
	if v.Where != "" {
		q.Where, words = []string{v.Where}, append(words, "--where", v.Where)
	}
	if v.Columns != "" {
		q.Columns, words = []string{v.Columns}, append(words, "--columns", v.Columns)
	}
	if v.Sort != "" {
		q.Sort, words = v.Sort, append(words, "--sort", v.Sort)
	}
	return q, words
}

// sorter returns the links of the headings. That of the sorted column turns the order round.
func (v runsView) sorter(form url.Values, sorted *report.RunColumn) func(*report.RunColumn) (string, string) {
	form = maps.Clone(form)
	form.Del("page")
	form.Del("reverse")
	return func(c *report.RunColumn) (href, order string) {
		if href = address(form, "sort", c.Name); c != sorted {
			return href, ""
		}
		if !v.Reverse {
			href += "&reverse=1"
		}
		if largestFirst := c.IsResult() && c.Better != "lower"; largestFirst != v.Reverse {
			return href, "descending"
		}
		return href, "ascending"
	}
}

// address returns the present address with one field of its form changed.
func address(form url.Values, field, value string) string {
	changed := maps.Clone(form)
	changed.Set(field, value)
	return "?" + changed.Encode()
}

package page

import (
	"html/template"
	"io/fs"
	"strings"

	"claimset/git-claimset/event"
	"claimset/git-claimset/internal/runview"
	"claimset/git-claimset/record"
	"claimset/git-claimset/report"
)

// A Site renders the parts of a study's page one at a time, for a server that gives
// each run and each output an address of its own. The parts need [Style].
type Site struct {
	Record *record.Record
	// Files is the lab's folder.
	Files fs.FS

	StudyAddress  string
	RunAddress    func(run event.ID) string
	OutputAddress func(run event.ID, path string) string
}

// siteFigureBytes limits the figures of one run, which a site does not put in the page.
const siteFigureBytes = 200 << 20

func (s *Site) page(study Study) *page {
	study.Files = s.Files
	p := newPage(study, s.Record, fullBudget)
	p.site, p.figureBytes = s, siteFigureBytes
	return p
}

// Style returns the page's style sheet.
func Style() (template.CSS, error) {
	html, err := new(page).render("style", nil)
	return template.CSS(strings.TrimSuffix(strings.TrimPrefix(string(html), "<style>"), "</style>")), err
}

// Outputs returns the files of the lab that may be shown: the outputs of its runs,
// but for copies of private sources and files that are kept out of git. The reader
// must check a file against its recorded hash.
func (s *Site) Outputs() fs.FS { return s.page(Study{}).outputs }

// Study returns all sections of the page but that about runs. The site's record
// must be the one that was verified.
func (s *Site) Study(study Study) (template.HTML, error) {
	p := s.page(study.withConcerns())
	p.compose(assess(study.Graph))
	return p.render("study", p)
}

// Run returns a run with its results, curves, figures and outputs.
func (s *Site) Run(e *event.Event) (template.HTML, error) {
	p := s.page(Study{})
	return p.render("run", p.run(e, p.budget.results(), true))
}

// Curves returns charts that overlay the curves of the selection's first rows, or "".
func (s *Site) Curves(selection *report.RunSelection) (template.HTML, error) {
	p := s.page(Study{})
	return p.render("curves", p.curves(selection.Table))
}

// TableOptions say how a site shows a table of runs.
type TableOptions struct {
	// From and To bound the rows that are shown. The best is that of all rows.
	From, To int
	// Sort returns the address that sorts by a column, and how the table is now
	// sorted by it: "ascending", "descending" or "". If it is set, each row also
	// gets a check box named run.
	Sort func(*report.RunColumn) (address, order string)
}

// Table returns a table of runs.
func (s *Site) Table(selection *report.RunSelection, o TableOptions) (template.HTML, error) {
	p, rows := s.page(Study{}), selection.Rows[o.From:o.To]
	t := p.runTable(rows, selection.Shown, marksOf(selection.Table, selection.Shown))
	if o.Sort != nil {
		for i, c := range selection.Shown {
			t.Columns[i].Href, t.Columns[i].Sorted = o.Sort(c)
		}
		for i, row := range rows {
			t.Rows[i].Choice = row.ID()
		}
	}
	return p.render("table", t)
}

// CurvesInFolder returns charts of what a run in progress has written to its folder
// so far, or "".
func CurvesInFolder(folder fs.FS) (template.HTML, error) {
	charts, err := runview.ChartsInFolder(folder)
	var c curves
	if err != nil { // the command may remove a file at any moment
		c.Remarks = []string{"some curves cannot be read: " + err.Error()}
	}
	for _, chart := range charts {
		c.Charts = append(c.Charts, template.HTML(chart.SVG()))
	}
	return (&page{budget: fullBudget}).render("curves", c)
}

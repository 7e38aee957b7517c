package check

import (
	"cmp"
	"errors"
	"io/fs"
	"slices"

	"github.com/multidim-go/multidim/internal/analysis"
	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/document"
	"github.com/multidim-go/multidim/internal/frame"
	"github.com/multidim-go/multidim/internal/hint"
	"github.com/multidim-go/multidim/internal/rules"
	"github.com/multidim-go/multidim/internal/substance"
	"github.com/multidim-go/multidim/internal/text"
)

// A judge holds the rules of one run.
type judge struct {
	catalog   *catalog.Catalog
	added     *catalog.Catalog // the traps that a change brings, or nil
	selection selection
	templates []catalog.Template
	template  string // named for the whole run
	blanks    map[string]document.Blank
}

// newJudge reads the blank templates from the same files as the catalog came from.
func newJudge(c *catalog.Catalog, files fs.FS, template string) (j *judge, missing []*catalog.Problem, err error) {
	j = &judge{catalog: c, selection: selectionOf(c.Settings), templates: c.Settings.AllTemplates(), blanks: map[string]document.Blank{}}
	if j.template = template; template != "" && template != catalog.Auto {
		if _, err := c.Settings.Template(template); err != nil {
			return nil, nil, err
		}
	}
	for _, d := range j.selection {
		if d.Blank == "" {
			continue
		}
		data, err := catalog.ReadAtMost(files, d.Blank, document.MaxSize)
		if err == nil {
			j.blanks[d.Blank], err = document.ReadBlank(data)
		}
		if err != nil {
			missing = append(missing, &catalog.Problem{Path: catalog.SettingsFile, Line: 1,
				Message: "the blank template " + text.Quote(d.Blank) + " cannot be read: " + reason(err), Fix: "correct `blank` under [[documents]]"})
		}
	}
	return j, missing, nil
}

func reason(err error) string {
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		err = failure.Err
	}
	if errors.Is(err, fs.ErrNotExist) {
		return "there is no such file"
	}
	return err.Error()
}

// read reads a document by its table. as names the template, if the caller knows better.
func (j *judge) read(name string, data []byte, as string) (*document.Document, *document.Fault) {
	table := j.selection.tableForNamed(name)
	options := document.Options{Templates: j.templates, Blank: j.blanks[table.Blank]}
	if t, err := j.catalog.Settings.Template(cmp.Or(as, j.template, table.Template)); err == nil {
		options.Template = &t
	}
	return document.Read(name, data, options)
}

// A judgment is one document, judged.
type judgment struct {
	doc      *document.Document // nil if it could not be read
	frame    *frame.Frame       // nil if it could not be judged
	analysis analysis.Analysis
	findings []analysis.Finding
}

func (j *judge) judge(name string, data []byte, readErr error, as string) judgment {
	policy := j.catalog.Settings.Rules
	unreadable := func(line int, message, fix string) []analysis.Finding {
		return policy.Apply([]analysis.Finding{analysis.DocumentUnreadable.At(analysis.WholeDocument, "", line, "%s", message).WithFix("%s", fix)})
	}
	if readErr != nil {
		return judgment{findings: unreadable(1, "the file cannot be read: "+reason(readErr), "make it an ordinary, readable file inside the store's folder")}
	}
	table := j.selection.tableForNamed(name)
	doc, fault := j.read(name, data, as)
	m := judgment{doc: doc}
	if fault != nil {
		m.findings = policy.Apply([]analysis.Finding{fault.Finding})
	} else if err := j.judgeDocument(&m, table); err != nil {
		m.findings = unreadable(doc.Claim.Request.SubjectLine, err.Error(), hint.Of(err))
	}
	if doc != nil && doc.HasStatus(table.LenientStatuses) {
		for i := range m.findings {
			m.findings[i].Verdict = analysis.Warning
		}
	}
	return m
}

func (j *judge) judgeDocument(m *judgment, table catalog.Documents) error {
	request := m.doc.Claim.Request
	request.Added = j.added
	f, err := frame.Build(j.catalog, request)
	if err != nil {
		return err
	}
	m.analysis = m.doc.Analysis(f)
	var findings []analysis.Finding
	if m.doc.Tampered {
		findings = append(findings, analysis.FrameTampered.At(analysis.WholeDocument, "", request.SubjectLine, "the frame does not match its own frame_hash"))
	} else if why := m.doc.Claim.Stale(f, m.analysis.Sections); why != "" {
		findings = append(findings, analysis.FrameStale.At(analysis.WholeDocument, "", request.SubjectLine, "the frame is stale: %s", why))
	}
	raised := m.doc.HasDepth() && !request.Depth.AtLeast(table.MinDepth)
	if raised {
		request.Depth = table.MinDepth
		if f, err = frame.Build(j.catalog, request); err != nil {
			return err
		}
	}
	m.frame, m.findings = f, append(f.Policy.Apply(findings), rules.Judge(f, m.analysis)...)
	waivers := m.doc.Waivers(f)
	for i := range m.findings {
		finding := &m.findings[i]
		if finding.Line = max(1, finding.Line); raised && finding.Code == analysis.SectionMissing {
			finding.Message += " (min_depth is " + string(table.MinDepth) + " here)"
		}
		j.waive(waivers, finding)
	}
	return nil
}

func (j *judge) waive(waivers document.Waivers, f *analysis.Finding) {
	reason, ok := waivers.For(*f)
	switch {
	case !ok || f.Verdict != analysis.Reject:
	case !slices.Contains(j.catalog.Settings.Waivable, f.Code):
		f.Fix += ". The waiver does not count: this code is not `waivable` in the multidim.toml that judges it"
	case substance.NewClassifier("", j.catalog.Settings.Filler).Classify(reason).Hollow():
		f.Fix += ". The waiver does not count: it gives no real reason"
	default:
		f.Verdict, f.Waived = analysis.Warning, reason
	}
}

var notApplicable = text.LazyRegexp(`(?i)^\W*(n/a\b|(\pL+ ){0,3}(does not apply|doesn.t apply|not applicable|not relevant|irrelevant))`)

// describe fills in f from a judgment, with these of its findings.
func (m judgment) describe(f File, findings []analysis.Finding) File {
	source := ""
	if m.doc != nil {
		f.Template, source = m.doc.Template, m.doc.Source.Text
	}
	if f.setFindings(findings, source); m.frame == nil {
		return f
	}
	f.FrameID, f.TrapsOmitted = m.frame.ID, m.frame.TrapsOmitted
	if traps := m.unasked(findings); len(traps) > 0 {
		f.Questions, _ = m.doc.Questions(traps)
	}
	for _, v := range m.analysis.Sections.Get(analysis.TrapAnswers).Items {
		id, answer := v.Get(analysis.TrapID).Text, v.Get(analysis.Answer)
		if notApplicable().MatchString(answer.Text) && !slices.ContainsFunc(m.findings, func(f analysis.Finding) bool { return f.Item == id }) {
			f.Exemptions = append(f.Exemptions, Exemption{id, text.Clip(answer.Text, 400), answer.Line})
		}
	}
	return f
}

// unasked returns the traps that findings fault and the document has no place for yet.
func (m judgment) unasked(findings []analysis.Finding) []frame.Trap {
	if m.frame == nil {
		return nil
	}
	return slices.DeleteFunc(m.doc.Unasked(m.frame), func(t frame.Trap) bool {
		return !slices.ContainsFunc(findings, func(f analysis.Finding) bool { return f.Code == analysis.TrapUnanswered && f.Item == t.ID })
	})
}

// storeFiles turns faults of the store into findings, one File for each path.
func (v view) storeFiles(policy analysis.Policy, invalid, suspect []*catalog.Problem) []File {
	byPath := map[string][]analysis.Finding{}
	for i, p := range slices.Concat(invalid, suspect) {
		code := analysis.StoreInvalid
		if i >= len(invalid) {
			code = analysis.StoreSuspect
		}
		byPath[p.Path] = append(byPath[p.Path], policy.Apply([]analysis.Finding{code.At(StoreFile, "", p.Line, "%s", p.Message).WithFix("%s", p.Fix)})...)
	}
	var files []File
	for name, findings := range byPath {
		if len(findings) == 0 {
			continue
		}
		data, _ := v.read(name)
		source, _ := text.Decode(data)
		f := v.file(name)
		f.Template = StoreFile
		f.setFindings(findings, source.Text)
		files = append(files, f)
	}
	return files
}

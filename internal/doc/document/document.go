// Package document reads a design document or an analysis file into one analysis
// model with true line ranges, and writes the documents that people fill in. It
// leaves syntax to package markup, judges nothing, and touches no file.
package document

import (
	"cmp"
	"errors"
	"path"
	"strings"

	"github.com/multidim-go/multidim/internal/analysis"
	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/doc/markup"
	"github.com/multidim-go/multidim/internal/frame"
	"github.com/multidim-go/multidim/internal/text"
	"github.com/multidim-go/multidim/internal/value"
)

// MaxSize is the size past which a document is refused.
const MaxSize = 4 << 20

// AnalysisFile is what stands for the template of a JSON or TOML analysis.
const AnalysisFile = "analysis"

// Options say how to read a design document.
type Options struct {
	Templates []catalog.Template // those that auto may pick
	Template  *catalog.Template  // a named one, which the document cannot override
	Blank     Blank
}

// A Document is a file that can be judged.
type Document struct {
	Source   text.Source
	Template string
	Status   string
	Claim    frame.Claim // what frame it asks for
	Tampered bool        // it holds a whole frame that does not match its hash

	sections value.Value // of an analysis file
	page     *page       // of any other
}

// A Fault is why a file cannot be judged, or only on its lessons.
type Fault struct{ analysis.Finding }

func unreadable(line int, reason, fix string) *Fault {
	f := analysis.DocumentUnreadable.At(analysis.WholeDocument, "", line, "%s", reason)
	f.Fix = cmp.Or(fix, f.Fix)
	return &Fault{f}
}

func syntaxFault(err error) *Fault {
	if syntax, ok := errors.AsType[*value.SyntaxError](err); ok {
		return unreadable(syntax.Line, syntax.Reason, "mend that line")
	}
	return unreadable(1, err.Error(), "")
}

// IsAnalysisFile reports whether a file of that name is read as JSON or TOML, not as a design document.
func IsAnalysisFile(name string) bool {
	ext := strings.ToLower(path.Ext(name))
	return ext == ".json" || ext == ".toml"
}

// Read reads a file. Its name decides the format, and is the title of last resort.
// Beside a NO_TEMPLATE_FITS fault, the document is whole, so that its lessons can
// still be asked: its Template is "", and it requires no section.
func Read(name string, data []byte, o Options) (*Document, *Fault) {
	if len(data) > MaxSize {
		return nil, unreadable(1, "the file is larger than 4 MiB", "move the bulk into files of its own, and link to them")
	}
	source, err := text.Decode(data)
	if err != nil {
		return nil, unreadable(1, err.Error(), text.HowToConvert(name)+"; or exclude it under [[documents]] in multidim.toml")
	}
	d := &Document{Source: source}
	if IsAnalysisFile(name) {
		return d, d.readAnalysisFile(name)
	}
	return d, d.readPage(name, syntaxOf(name), o)
}

// syntaxOf returns the syntax of a design document. A file with any other name is read as Markdown.
func syntaxOf(name string) markup.Syntax { return cmp.Or(markup.SyntaxOf(name), markup.Markdown) }

func (d *Document) readAnalysisFile(name string) *Fault {
	d.Template = AnalysisFile
	var root value.Value
	var err error
	if strings.EqualFold(path.Ext(name), ".toml") {
		root, err = value.ParseTOMLWithLines(d.Source.Text)
	} else {
		root, err = value.ParseJSON(d.Source.Text, true)
	}
	if err != nil {
		return syntaxFault(err)
	}
	const shape = `write the file as {"frame": {"subject": ..., "depth": ...}, "analysis": {...}}`
	for _, key := range []string{"frame", "analysis"} {
		if v := root.Get(key).Decoded(value.Object); v.Kind != value.Object {
			return unreadable(max(1, v.Line), "the file has no "+key+" object", shape)
		}
	}
	claimed := root.Get("frame").Decoded(value.Object)
	d.Claim, err = frame.ReadClaim(claimed)
	d.Tampered = errors.Is(err, frame.ErrTampered)
	if err != nil && !d.Tampered {
		field, _ := errors.AsType[*value.FieldError](err)
		return unreadable(max(1, claimed.Line, claimed.Get(field.Path[0]).Line), err.Error(), field.Remedy)
	}
	d.Claim.Request.SubjectLine = max(1, d.Claim.Request.SubjectLine)
	d.sections = root.Get("analysis").Decoded(value.Object)
	d.sections.Line = root.Get("analysis").Line
	d.Claim.Request = d.Claim.Request.With(d.sections)
	return nil
}

// Analysis returns what the document says. It needs the frame, because a
// lesson's answer is known by its id or question.
func (d *Document) Analysis(f *frame.Frame) analysis.Analysis {
	pg := d.page
	if pg == nil {
		return analysis.Analysis{Sections: d.sections}
	}
	a := analysis.Analysis{AnswerHeading: pg.nameAnswerHeading}
	a.Sections = value.Value{Kind: value.Object, Line: pg.titleLine}
	a.Sections.Set(analysis.TrapAnswers, pg.answers(f))
	if pg.template.Name == catalog.Native {
		pg.readNative(&a.Sections, f)
	} else {
		a.Prose = pg.sections()
	}
	return a
}

// HasDepth reports whether the frame's depth decides what the document must hold.
func (d *Document) HasDepth() bool {
	return d.page == nil || d.page.template.Name == catalog.Native
}

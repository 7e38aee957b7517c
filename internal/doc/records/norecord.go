package records

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/multidim-go/multidim/internal/text"
)

// The names of what lies among records and is none. A file's name is without its extension, and in lower case.
var (
	// An index may have a language: README.de.md.
	indexName = text.LazyRegexp(`^(?:0+[-_ ])?(?:_?index|readme)(?:[._-][a-z]{2}(?:[-_][a-z]{2,4})?)?$`)

	// Site generators keep their own pages under names that start with an underscore.
	paperName = text.LazyRegexp(`^_\D*$|^(?:toc|nav|navbar|sidebar|changelog|contributing|code[-_]of[-_]conduct|tasks|todo|checklist|` +
		`agents|claude|copilot-instructions)(?:\.[a-z]+)?$|\.(?:instructions|prompt|agent|tasks)$`)

	// These are written in capitals. In lower case, each may be the topic of a record.
	capitalName = text.LazyRegexp(`^(?:SUMMARY|LICEN[CS]E|AGENT|GEMINI|QWEN|COPILOT|WARP|SKILL)\.`)

	templateWord = text.LazyRegexp(`templates?|skeleton|vorlage|mod[eè]le|gabarit|plantilla|modelo|шаблон|テンプレート|模板|템플릿`)

	// kindWord may stand beside "template" in the name of one. Another word makes it a record about templates.
	kindWord = text.LazyRegexp(`^(?:0+|x+|n+|y+|mm|dd|[a-z]{2}|m?adrs?|rfcs?|rfd|[a-z]{1,2}[ei]p|decisions?|records?|architectur(?:e|al)|design|doc|document|proposal|enhancement|` +
		`spec|plan|short|long|full|minimal|bare|simple|basic|light|default|blank|empty|new|our|nygard|v\d)$`)

	// unnumbered is a name with a gap where its number or its date belongs, or with a template's extension.
	unnumbered = text.LazyRegexp(`^(?:[a-z]+[-_])?(?:nnn+|yyyy-?mm-?dd)(?:[-_].*)?$|^(?:[a-z]+[-_])?(?:xxx+|000+)[-_](?:(?:short|my|your|decision)[-_])?title$|\.tm?pl$`)

	// agentFolder holds what a coding agent is told, such as .cursor/rules.
	agentFolder = text.LazyRegexp(`(?:^|/)\.[a-z]+/(?:commands|agents|rules|prompts|skills|instructions)/`)

	// numberedFolder is the name of one record's folder. One or two digits alone may number a category.
	numberedFolder = text.LazyRegexp(`(?i)^(?:[a-z]+[-_ ]?){0,2}\d{3,}(?:$|[-_ .])|^(?:adr|rfc|rfd|dr)[-_ ]?\d`)
	periodFolder   = text.LazyRegexp(`(?i)^(?:[a-z]+[-_ ]?)?(?:19|20)\d\d(?:[-_ .](?:[qh]?\d\d?|\d{4}))?$`)
)

var vendoredFolders = []string{"vendor", "vendors", "vendored", "_vendor", "node_modules", "bower_components",
	"third_party", "third-party", "thirdparty", "3rdparty", "site-packages", ".venv", "venv", ".terraform", "deps", "_deps", "carthage"}

// MayBeRecord goes by the path. It leaves out indexes, templates, task lists, agents'
// instructions and what is vendored. The index of a numbered folder is that folder's record.
func MayBeRecord(name string) bool {
	own := ownName(name)
	switch {
	case IsVendored(name), IsTemplate(name),
		paperName().MatchString(own) && !indexName().MatchString(own),
		capitalName().MatchString(path.Base(name)), agentFolder().MatchString(name):
		return false
	case indexName().MatchString(own):
		return IsIndex(name) && isNumberedFolder(path.Base(path.Dir(name)))
	}
	return true
}

// ownName is a file's name without its folder and extension, in lower case.
func ownName(name string) string {
	return strings.ToLower(strings.TrimSuffix(path.Base(name), path.Ext(name)))
}

// IsIndex reports whether a file is its folder's README or index.
func IsIndex(name string) bool {
	return slices.Contains([]string{"readme", "index", "_index"}, ownName(name))
}

func isNumberedFolder(folder string) bool {
	return numberedFolder().MatchString(folder) && !periodFolder().MatchString(folder)
}

// IsVendored reports whether a file is a dependency's, or a test's input.
func IsVendored(name string) bool {
	ours := false
	for written := range strings.SplitSeq(path.Dir(name), "/") {
		folder := strings.ToLower(written)
		isVendored := slices.Contains(vendoredFolders, folder) || written == "Pods" // in lower case, those are Kubernetes'
		if folder == "testdata" || folder == "node_modules" || !ours && isVendored {
			return true
		}
		ours = ours || IsHome(folder) || folder == "design" // below these, "vendor" is a topic
	}
	return false
}

// IsTemplate reports whether a file's name, or its folder's, marks it as an unfilled
// template. It tells adr-template.md from email-template.md and 0007-template.md.
func IsTemplate(name string) bool {
	own := ownName(name)
	if namesTemplate(own) {
		return true
	}
	return !strings.ContainsAny(own, "123456789") && !strings.HasSuffix(own, ".analysis") &&
		namesTemplate(strings.ToLower(path.Base(path.Dir(name))))
}

func namesTemplate(own string) bool {
	if !templateWord().MatchString(own) {
		return unnumbered().MatchString(own)
	}
	others := strings.FieldsFunc(templateWord().ReplaceAllString(own, " "), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r)
	})
	hasNoNumber := slices.ContainsFunc(others, func(w string) bool { return len(w) > 2 && strings.Trim(w, "0xn") == "" })
	const maxBeside = 3 // words; "0000-use-a-template-engine" is a draft that has no number yet
	return hasNoNumber && len(others) <= maxBeside ||
		!slices.ContainsFunc(others, func(w string) bool { return !kindWord().MatchString(w) })
}

package learn

import (
	"cmp"
	_ "embed"
	"fmt"
	"slices"
	"strings"

	"github.com/multidim-go/multidim/internal/alike"
	"github.com/multidim-go/multidim/internal/history"
	"github.com/multidim-go/multidim/internal/lesson"
	"github.com/multidim-go/multidim/internal/slice"
	"github.com/multidim-go/multidim/internal/source"
	"github.com/multidim-go/multidim/internal/store"
	"github.com/multidim-go/multidim/internal/text"
)

// Skill is the one guide to writing a lesson, with the front matter that makes it an agent's skill.
//
//go:embed SKILL.md
var Skill string

// Guide returns the guide alone.
func Guide() string {
	_, guide, _ := strings.Cut(Skill, "\n---\n\n")
	return guide
}

// A Brief is all that an agent needs to word the lesson of one fix.
type Brief struct {
	Guide   string   `json:"guide"`
	FixedBy string   `json:"fixed_by,omitempty"`
	Message string   `json:"message,omitempty"` // the commit's
	Diff    string   `json:"diff,omitempty"`
	Omitted []string `json:"files_omitted,omitempty"` // changed files that the diff has no room for
}

// These keep a brief within what an agent reads of a command's output.
const (
	maxDiff      = 16_000 // bytes
	maxMessage   = 1500   // characters
	maxLine      = 300    // bytes
	maxFile      = 1 << 20
	maxFilesRead = 500
	linesAround  = 10
)

// NewBrief returns the guide, and the fix if one is named. dir is the working directory.
func NewBrief(s *store.Store, dir, fixedBy string) (Brief, error) {
	brief := Brief{Guide: Guide()}
	if fixedBy == "" {
		return brief, nil
	}
	p := past{history.NewReplay(s, dir, nil), dir}
	f, err := p.openFix(fixedBy)
	if err != nil {
		return brief, err
	}
	defer f.close()
	brief.FixedBy, brief.Message = f.name(), text.Cut(strings.TrimSpace(f.Message), maxMessage)
	watched := p.Set(&lesson.Lesson{Paths: []string{"**"}})
	edits := slice.Keep(f.Edits, func(e source.Edit) bool { return watched.Watches(e.Name) })
	diffs := map[string]string{}
	f.Read(slice.First(edits, maxFilesRead), maxFile, func(e source.Edit, contents source.Contents) {
		if contents.Err == nil {
			diffs[e.Name] = diffOf(e.Name, contents)
		}
	})
	// The smallest go first, since a large one is more often a lock file or a snapshot than the fix.
	slices.SortStableFunc(edits, func(a, b source.Edit) int { return cmp.Compare(len(diffs[a.Name]), len(diffs[b.Name])) })
	for _, e := range edits {
		if diff := diffs[e.Name]; diff != "" && len(brief.Diff)+len(diff) <= maxDiff {
			brief.Diff += diff
		} else {
			brief.Omitted = append(brief.Omitted, e.Name)
		}
	}
	return brief, nil
}

// diffOf returns "" for a file that is not text.
func diffOf(name string, contents source.Contents) string {
	var b strings.Builder
	for _, line := range alike.Unified(text.Code(contents.Before), text.Code(contents.After), linesAround) {
		b.WriteString(line[:1] + text.Visible(text.Excerpt(line[1:], maxLine)) + "\n")
	}
	if b.Len() == 0 {
		return ""
	}
	return fmt.Sprintf("--- %s\n%s", text.OneLine(name), text.Mask(b.String()))
}

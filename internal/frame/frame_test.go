package frame_test

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/multidim-go/multidim/internal/analysis"
	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/frame"
	"github.com/multidim-go/multidim/internal/testkit"
	"github.com/multidim-go/multidim/internal/value"
)

func withTraps(idsAndFiles ...string) *catalog.Catalog {
	var files []*catalog.File
	for i := 0; i < len(idsAndFiles); i += 2 {
		files = append(files, catalog.ParseFile("contexts", "contexts/db/traps/"+idsAndFiles[i]+".toml", []byte(idsAndFiles[i+1])))
	}
	return catalog.New(catalog.DefaultSettings(), files)
}

func build(t *testing.T, c *catalog.Catalog, subject string, depth analysis.Depth) *frame.Frame {
	t.Helper()
	f, err := frame.Build(c, frame.Request{Subject: subject, Depth: depth})
	testkit.Must(t, err)
	return f
}

func claim(t *testing.T, written string) (frame.Claim, error) {
	t.Helper()
	v, err := value.ParseJSON(written, false)
	testkit.Must(t, err)
	return frame.ReadClaim(v)
}

// The hash is worked out here a second way, as a client in another language would.
func TestHashIsThatOfSortedASCIIJSON(t *testing.T) {
	f := build(t, withTraps("t", testkit.Trap("Café <b> & 副本", "cutover")), "A cutover \"x\"\t\\ \x7f 😀 <&>\n", analysis.Full)
	var fields map[string]any
	testkit.Must(t, json.Unmarshal([]byte(testkit.JSON(t, f)), &fields))
	delete(fields, "frame_hash")
	delete(fields, "frame_id")
	var sorted, ascii strings.Builder
	encoder := json.NewEncoder(&sorted)
	encoder.SetEscapeHTML(false)
	testkit.Must(t, encoder.Encode(fields))
	for _, unit := range utf16.Encode([]rune(strings.TrimSpace(sorted.String()))) {
		if unit > '~' {
			fmt.Fprintf(&ascii, `\u%04x`, unit)
		} else {
			ascii.WriteByte(byte(unit))
		}
	}
	want := fmt.Sprintf("%x", sha256.Sum256([]byte(ascii.String())))
	testkit.Equal(t, "hash", f.Hash, want)
	testkit.Equal(t, "id", f.ID, "frame_"+want[:24])
}

// Stored analyses hold these ids, so neither a new rule nor new wording may change them.
func TestFramesKeepTheirIDs(t *testing.T) {
	c := withTraps("t", "statement = 'A cutover failed.'\nmandatory_question = 'When?'\ntriggers = ['cutover']")
	for depth, want := range map[analysis.Depth]string{
		analysis.Core: "frame_fe9804c7dc6269528808dc02",
		analysis.Deep: "frame_f88381bebeba88448d488986",
		analysis.Full: "frame_de46922e3704c2f989a45a03",
	} {
		testkit.Equal(t, string(depth), build(t, c, "a cutover", depth).ID, want)
	}
}

func TestDepths(t *testing.T) {
	const deep = "facts hypotheses alternatives hidden_dependencies second_order_risks contradictions open_questions decision_criteria cross_talk premortem"
	for depth, want := range map[analysis.Depth]string{
		analysis.Core: `[facts hypotheses alternatives cross_talk synthesis] 1 {"max_hypotheses":2,"min_alternatives":1,"premortem_required":false,"falsification_scope":"none"}`,
		analysis.Deep: "[" + deep + ` synthesis] 2 {"max_hypotheses":5,"min_alternatives":2,"premortem_required":true,"falsification_scope":"primary"}`,
		analysis.Full: "[" + deep + ` targeted_recursion synthesis] 3 {"max_hypotheses":null,"min_alternatives":2,"premortem_required":true,"falsification_scope":"each"}`,
	} {
		f := build(t, withTraps(), "Bees", depth)
		constraints, _ := json.Marshal(f.Constraints)
		testkit.Equal(t, string(depth), fmt.Sprintf("%v %d %s", f.RequiredSections, f.MaxRounds, constraints), want)
		testkit.Equal(t, "sub-lenses in the grid", strings.Contains(f.Grid(), f.Axes[0].Sublenses[0]), depth != analysis.Core)
		testkit.Equal(t, "recursion in the grid", strings.Contains(f.Grid(), "TARGETED RECURSION"), depth == analysis.Full)
		testkit.Equal(t, "falsification announced", strings.Contains(testkit.JSON(t, f.ValidationRules), "FALSIFICATION_REQUIRED"), depth != analysis.Core)
	}
}

func TestOnlyALessonThatFiresChangesTheFrame(t *testing.T) {
	plain := build(t, withTraps(), "Plan the cutover", analysis.Core)
	testkit.Equal(t, "with another lesson", build(t, withTraps("t", testkit.Trap("A.", "font")), plain.Subject, analysis.Core).ID, plain.ID)
	f := build(t, withTraps("t", testkit.Trap("A.", "cutover")), plain.Subject, analysis.Core)
	testkit.Equal(t, "sections", strings.Join(f.RequiredSections[4:], " "), "trap_answers synthesis")
	testkit.Equal(t, "last question", f.MandatoryQuestions[8], f.Sent[0].Question)
	testkit.Contains(t, f.Grid(), "CONTEXT: generic\n", f.Sent[0].Question)
}

func TestAFrameAsksAtMost25Traps(t *testing.T) {
	files := []string{"zz", testkit.Trap("Z.", "cutover") + `severity = "high"`}
	for i := range 2000 {
		files = append(files, fmt.Sprintf("t%04d", i), testkit.Trap(fmt.Sprint(i), "cutover"))
	}
	f := build(t, withTraps(files...), "A cutover", analysis.Deep)
	testkit.Equal(t, "traps", fmt.Sprintln(len(f.Sent), f.TrapsOmitted, f.Sent[0].ID, f.Sent[24].ID),
		"25 1976 zz t0023\n")
}

func TestEditedFramesAreTampered(t *testing.T) {
	whole := testkit.JSON(t, build(t, withTraps(), "Bees", analysis.Full))
	for _, edit := range [][2]string{{`"min_alternatives": 2`, `"min_alternatives": 0`}, {`"depth": "full"`, `"depth": "core"`}, {`"frame_hash"`, `"x"`}, {`"frame_id": "frame_`, `"frame_id": "frame_0`}} {
		if _, err := claim(t, strings.Replace(whole, edit[0], edit[1], 1)); !errors.Is(err, frame.ErrTampered) {
			t.Errorf("%v: got %v", edit, err)
		}
	}
	for _, harmless := range [][2]string{{`"min_alternatives": 2`, `"min_alternatives": 2.0`}, {`"max_hypotheses": null,`, ""}, {"{", `{"notices": ["x"],`}} {
		_, err := claim(t, strings.Replace(whole, harmless[0], harmless[1], 1))
		testkit.Must(t, err)
	}
}

func TestStaleSaysWhatChanged(t *testing.T) {
	a, b := testkit.Trap("A.", "cutover"), testkit.Trap("B.", "cutover")
	old := build(t, withTraps("a", a), "A cutover", analysis.Deep)
	whole, _ := claim(t, testkit.JSON(t, old))
	short, _ := claim(t, fmt.Sprintf(`{"subject": "A cutover", "frame_id": %q}`, old.ID))
	for _, c := range []struct {
		now          *catalog.Catalog
		whole, short string
	}{
		{withTraps("a", a, "b", b), "lesson b was added", "lesson b was added"},
		{withTraps("a", a+`severity = "low"`), "lesson a changed", "the lessons a"},
		{withTraps(), "lesson a is no longer asked", "no lessons"},
	} {
		today := build(t, c.now, old.Subject, old.Depth)
		testkit.Contains(t, whole.Stale(today, value.Value{}), c.whole)
		testkit.Contains(t, short.Stale(today, value.Value{}), c.short)
	}
	testkit.Equal(t, "unchanged", whole.Stale(old, value.Value{})+short.Stale(old, value.Value{}), "")
}

package rules_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/multidim-go/multidim/internal/analysis"
	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/doc/rules"
	"github.com/multidim-go/multidim/internal/frame"
	"github.com/multidim-go/multidim/internal/testkit"
	"github.com/multidim-go/multidim/internal/value"
)

func judge(t *testing.T, c *catalog.Catalog, subject, depth string, sections testkit.Sections) []analysis.Finding {
	t.Helper()
	if c == nil {
		c = catalog.New(catalog.DefaultSettings(), nil)
	}
	f, err := frame.Build(c, frame.Request{Subject: subject, Depth: analysis.Depth(depth)})
	testkit.Must(t, err)
	v, err := value.ParseJSON(testkit.JSON(t, sections), false)
	testkit.Must(t, err)
	return rules.Judge(f, analysis.Analysis{Sections: v})
}

func describe(findings []analysis.Finding) string {
	s := ""
	for _, f := range findings {
		s += fmt.Sprintf("%s %s: %s\n", f.Verdict, f.Code, f.Message)
	}
	return s
}

func TestCases(t *testing.T) {
	cases := testkit.LoadCases(t)
	for _, c := range cases.Cases {
		t.Run(c.Group+"/"+c.Name, func(t *testing.T) {
			findings := judge(t, nil, cases.Subject, c.Depth, cases.Analysis.With(c.Replace))
			if verdict := analysis.VerdictOf(findings); !c.Allows(string(verdict)) {
				t.Errorf("got %s, want %s:\n%s", verdict, c.Verdict, describe(findings))
			}
			got := map[string][]string{}
			for _, f := range findings {
				got[f.Section] = append(got[f.Section], string(f.Code))
				if c.Exact && !slices.Contains(c.Codes[f.Section], string(f.Code)) {
					t.Errorf("unexpected %s in %s", f.Code, f.Section)
				}
				if f.Message == "" || f.Fix == "" {
					t.Errorf("%s lacks a message or a fix", f.Code)
				}
			}
			for section, codes := range c.Codes {
				if len(got[section]) == 0 || slices.ContainsFunc(codes, func(code string) bool { return !slices.Contains(got[section], code) }) {
					t.Errorf("%s has %v, want %v", section, got[section], codes)
				}
			}
		})
	}
}

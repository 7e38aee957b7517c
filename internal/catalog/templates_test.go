package catalog_test

import (
	"testing"

	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/testkit"
)

func TestWhichTemplateSettingsAreNewAndWhichWeaken(t *testing.T) {
	const before = "[[documents]]\npaths = [\"adr\"]\n"
	for added, want := range map[string]struct{ isNew, weakens bool }{
		`template = "nygard"`:                                                    {false, false},
		`template = "kiro"`:                                                      {true, false},
		`template = "free"`:                                                      {true, true},
		`records_only = true`:                                                    {true, true},
		"[templates.nygard]\nsubject_from = [\"facts\"]":                         {true, false},
		"[templates.nygard]\nsections.consequences.expected = true":              {true, true},
		"[templates.madr]\nsections.decision_criteria.expected = true":           {true, false},
		"[templates.free]\nsections.a = { headings = [\"A\"], required = true }": {false, false},
	} {
		settings, err := catalog.ParseSettings([]byte(before + added))
		testkit.Must(t, err)
		testkit.Equal(t, added+" is new", settings.UsesNewKeys(), want.isNew)
		testkit.Equal(t, added+" weakens", catalog.DiffSettings([]byte(before), []byte(before+added))[0].Weakened, want.weakens)
	}
}

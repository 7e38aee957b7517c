package catalog_test

import (
	"testing"

	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/testkit"
)

func TestWhichTemplateSettingsWeaken(t *testing.T) {
	const before = "[[documents]]\npaths = [\"adr\"]\n"
	for added, want := range map[string]bool{
		`template = "nygard"`:                                                    false,
		`template = "kiro"`:                                                      false,
		`template = "free"`:                                                      true,
		`records_only = true`:                                                    true,
		"[templates.nygard]\nsubject_from = [\"facts\"]":                         false,
		"[templates.nygard]\nsections.consequences.expected = true":              true,
		"[templates.madr]\nsections.decision_criteria.expected = true":           false,
		"[templates.free]\nsections.a = { headings = [\"A\"], required = true }": false,
	} {
		_, err := catalog.ParseSettings([]byte(before + added))
		testkit.Must(t, err)
		testkit.Equal(t, added+" weakens", catalog.DiffSettings([]byte(before), []byte(before+added))[0].Weakened, want)
	}
}

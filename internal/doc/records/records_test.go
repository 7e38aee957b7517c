package records_test

import (
	"strings"
	"testing"

	"github.com/multidim-go/multidim/internal/doc/records"
	"github.com/multidim-go/multidim/internal/testkit"
)

func TestWhatToolsKeepAmongRecordsIsNone(t *testing.T) {
	for want, names := range map[bool]string{
		false: `adr/.cursor/rules/adr.md adr/_Footer.md adr/_coverpage.md adr/draft.tpl.md adr/xxxx-title.md adr/ADR-000-short-title.md
			ios/Pods/Mail/adr/1-a.md Carthage/Checkouts/m/adr/1-a.md deps/m/docs/adr/1-a.md`,
		true: `.claude/decisions/1-a.md adr/_0007-draft.md adr/0007-a/_index.md adr/xxxx-page-titles.md adr/0007-title.md pods/adr/1-a.md adr/deps/1-a.md`,
	} {
		for _, name := range strings.Fields(names) {
			testkit.Equal(t, name, records.MayBeRecord(name), want)
		}
	}
}

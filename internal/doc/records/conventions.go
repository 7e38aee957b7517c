package records

// Conventions are where tools keep their documents, below the tool's own folder.
var Conventions = []struct{ Folder, Pattern, Template string }{
	{"openspec/changes", "**/proposal.md", "openspec"},
	{"openspec/changes", "**/design.md", "openspec-design"},
	{".kiro/specs", "**/design.md", "kiro"},
	{".kiro/specs", "**/requirements.md", "kiro-requirements"},
	{"specs", "[0-9]*/spec.md", "spec-kit"},
	{"specs", "[0-9]*/plan.md", "spec-kit-plan"},
}

// ToolTemplate returns the template that a tool for coding agents writes under that name, or "".
func ToolTemplate(name string) string {
	for _, c := range Conventions {
		if Matches([]string{"**/" + c.Folder + "/" + c.Pattern}, name) {
			return c.Template
		}
	}
	return ""
}

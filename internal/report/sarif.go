package report

import (
	"net/url"
	"slices"
	"strings"

	"github.com/multidim-go/multidim/internal/analysis"
	"github.com/multidim-go/multidim/internal/check"
)

type (
	sarifLog struct {
		Schema  string     `json:"$schema"`
		Version string     `json:"version"`
		Runs    []sarifRun `json:"runs"`
	}
	sarifRun struct {
		Tool struct {
			Driver sarifDriver `json:"driver"`
		} `json:"tool"`
		Results []sarifResult `json:"results"`
	}
	sarifDriver struct {
		Name           string      `json:"name"`
		Version        string      `json:"version"`
		InformationURI string      `json:"informationUri"`
		Rules          []sarifRule `json:"rules"`
	}
	sarifRule struct {
		ID               analysis.Code `json:"id"`
		ShortDescription sarifText     `json:"shortDescription"`
		Help             sarifText     `json:"help"`
	}
	sarifText struct {
		Text string `json:"text"`
	}
	sarifResult struct {
		RuleID    analysis.Code   `json:"ruleId"`
		RuleIndex int             `json:"ruleIndex"`
		Level     string          `json:"level"`
		Message   sarifText       `json:"message"`
		Locations []sarifLocation `json:"locations"`
	}
	sarifLocation struct {
		Physical struct {
			Artifact struct {
				URI string `json:"uri"`
			} `json:"artifactLocation"`
			Region struct {
				StartLine int `json:"startLine"`
			} `json:"region"`
		} `json:"physicalLocation"`
	}
)

// SARIF writes a check as SARIF 2.1.0, with paths from the top of the repository.
func SARIF(r *check.Result, version string) string {
	run := sarifRun{Results: []sarifResult{}}
	run.Tool.Driver = sarifDriver{Name: "multidim", Version: version, InformationURI: "https://github.com/multidim-go/multidim"}
	for _, rule := range analysis.Rules {
		run.Tool.Driver.Rules = append(run.Tool.Driver.Rules, sarifRule{rule.Code, sarifText{rule.When}, sarifText{rule.Fix}})
	}
	for _, f := range r.Files {
		for _, finding := range f.Findings {
			var at sarifLocation
			at.Physical.Artifact.URI, at.Physical.Region.StartLine = (&url.URL{Path: f.RepoPath}).String(), finding.Line
			level := "warning"
			if finding.Verdict == analysis.Reject {
				level = "error"
			}
			index := slices.IndexFunc(analysis.Rules, func(rule analysis.Rule) bool { return rule.Code == finding.Code })
			run.Results = append(run.Results, sarifResult{finding.Code, index, level,
				sarifText{noSARIFLinks.Replace(finding.Message + "\nFix: " + finding.Fix)}, []sarifLocation{at}})
		}
	}
	return JSON(sarifLog{"https://json.schemastore.org/sarif-2.1.0.json", "2.1.0", []sarifRun{run}}, true)
}

// noSARIFLinks keeps a quoted "[text](target)" from becoming a link in a viewer.
var noSARIFLinks = strings.NewReplacer("](", "] (")

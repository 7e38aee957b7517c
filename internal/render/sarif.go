package render

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/multidim-go/multidim/internal/analysis"
	"github.com/multidim-go/multidim/internal/check"
	"github.com/multidim-go/multidim/internal/text"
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
		ColumnKind string        `json:"columnKind"`
		Results    []sarifResult `json:"results"`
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
		FullDescription  sarifText     `json:"fullDescription"`
		Help             sarifText     `json:"help"`
	}
	sarifText struct {
		Text string `json:"text"`
	}
	sarifResult struct {
		RuleID       analysis.Code     `json:"ruleId"`
		RuleIndex    int               `json:"ruleIndex"`
		Level        string            `json:"level"`
		Message      sarifText         `json:"message"`
		Locations    []sarifLocation   `json:"locations"`
		Fingerprints map[string]string `json:"partialFingerprints"`
	}
	sarifLocation struct {
		Physical struct {
			Artifact struct {
				URI string `json:"uri"`
			} `json:"artifactLocation"`
			Region sarifRegion `json:"region"`
		} `json:"physicalLocation"`
	}
	sarifRegion struct {
		StartLine   int `json:"startLine"`
		StartColumn int `json:"startColumn,omitempty"`
		EndLine     int `json:"endLine,omitempty"`
		EndColumn   int `json:"endColumn,omitempty"`
	}
)

// SARIF writes a check as SARIF 2.1.0, with paths from the top of the repository.
func SARIF(r *check.Result, version string) string {
	run := sarifRun{ColumnKind: "unicodeCodePoints", Results: []sarifResult{}}
	run.Tool.Driver = sarifDriver{Name: "multidim", Version: version, InformationURI: "https://github.com/multidim-go/multidim"}
	for _, rule := range analysis.Rules {
		run.Tool.Driver.Rules = append(run.Tool.Driver.Rules, sarifRule{rule.Code, sarifMessage(rule.When), sarifMessage(rule.When + " Fix: " + rule.Fix + "."), sarifMessage(rule.Fix)})
	}
	for _, f := range r.Files {
		seen := map[string]int{}
		for _, finding := range f.Findings {
			var at sarifLocation
			at.Physical.Artifact.URI = (&url.URL{Path: f.RepoPath}).String()
			at.Physical.Region = sarifRegion{max(finding.Line, 1), finding.Column, finding.EndLine, finding.EndColumn}
			// The fingerprint holds no line, so an alert stays the same one when text is added above it.
			identity := fmt.Sprintf("%q", []string{f.RepoPath, string(finding.Code), finding.Section, cmp.Or(finding.Anchor, finding.Item)})
			seen[identity]++
			fingerprint := fmt.Sprintf("%x:%d", sha256.Sum256([]byte(identity)), seen[identity])
			fingerprints := map[string]string{"multidimFinding/v1": fingerprint, "primaryLocationLineHash": fingerprint} // GitHub reads only the second
			level := "warning"
			if finding.Verdict == analysis.Reject {
				level = "error"
			}
			index := slices.IndexFunc(analysis.Rules, func(rule analysis.Rule) bool { return rule.Code == finding.Code })
			run.Results = append(run.Results, sarifResult{finding.Code, index, level,
				sarifMessage(strings.Join(finding.Explained(), "\n")), []sarifLocation{at}, fingerprints})
		}
	}
	return JSON(sarifLog{"https://json.schemastore.org/sarif-2.1.0.json", "2.1.0", []sarifRun{run}}, true)
}

// sarifEscaper keeps a viewer from taking braces for a placeholder (section 3.11.5), or "[text](target)" for a link.
var sarifEscaper = strings.NewReplacer("{", "{{", "}", "}}", "](", "] (")

func sarifMessage(s string) sarifText { return sarifText{sarifEscaper.Replace(text.Visible(s))} }

package server

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/multidim-go/multidim/internal/analysis"
	"github.com/multidim-go/multidim/internal/check"
	"github.com/multidim-go/multidim/internal/doc/rules"
	"github.com/multidim-go/multidim/internal/frame"
	"github.com/multidim-go/multidim/internal/hint"
	"github.com/multidim-go/multidim/internal/render"
	"github.com/multidim-go/multidim/internal/scaffold"
	"github.com/multidim-go/multidim/internal/text"
	"github.com/multidim-go/multidim/internal/value"
)

var validateTool = tool{
	name:  "multidim_validate",
	title: "Validate an analysis",
	description: "Call this when you have filled in a frame from multidim_analyze. It returns ACCEPT, WARNING or REJECT, and for each fault what is wrong and how to mend it. " +
		"It checks that every section and lesson has a real answer, never whether a claim is true. With format record, it also returns the analysis as the team's next decision record, for you to save. It writes nothing. After a REJECT, redo only the rejected sections and send the whole analysis again.",
	schema: `{"type":"object","required":["frame","analysis"],"properties":{
"frame":{"type":"object","additionalProperties":true,"description":"{subject, depth, frame_id} from multidim_analyze, with context (its name) only if you forced one. The whole v2 frame, unedited, also works."},
"analysis":{"type":"object","additionalProperties":true,"description":"One key for each of the frame's required_sections, shaped as its section_schemas say. For example: {\"facts\": [{\"fact_id\": \"F1\", \"statement\": \"...\"}], \"trap_answers\": [{\"trap_id\": \"...\", \"answer\": \"...\"}], \"synthesis\": {\"statement\": \"...\", \"references\": [\"F1\"]}}."},
"format":{"type":"string","enum":["verdict","record"],"description":"record adds {path, content} unless it rejects. Your sentences go into it as they are, so write as the team would. Add plain gains and costs to the analysis as consequences, a list of strings."},
"title":{"type":"string","description":"Of the record: the decision in a few words."}}}`,
	read: func(s *Server, args *value.Reader) work {
		claimed, sections := args.Value("frame", value.Object), args.Value("analysis", value.Object)
		for _, name := range []string{"frame", "analysis"} {
			if !args.Has(name) {
				args.Missing(name)
			}
		}
		wantsRecord, title := args.Choice("format", "verdict", "record") == "record", args.String("title")
		return func(context.Context) (reply, error) {
			v, request, err := s.validate(claimed, sections)
			if err != nil || !wantsRecord || v.Verdict == analysis.Reject {
				return reply{data: v}, err
			}
			return s.withRecord(v, title, request, sections)
		}
	},
}

type validation struct {
	Verdict         analysis.Verdict   `json:"verdict"`
	FrameHash       string             `json:"frame_hash"`
	SectionResults  []sectionResult    `json:"section_results"`
	Findings        []analysis.Finding `json:"findings"`
	FindingsOmitted int                `json:"findings_omitted,omitempty"`
	Record          *scaffold.Record   `json:"record,omitempty"`
}

type sectionResult struct {
	Section    string           `json:"section"`
	Verdict    analysis.Verdict `json:"verdict"`
	ErrorCodes []analysis.Code  `json:"error_codes"`
	Details    string           `json:"details"`
}

// validate also returns the request that the frame turned out to be built from.
func (s *Server) validate(claimed, sections value.Value) (validation, frame.Request, error) {
	claim, err := frame.ReadClaim(claimed)
	if err != nil {
		return validation{}, frame.Request{}, err
	}
	snapshot, err := s.Store.Snapshot()
	if err != nil {
		return validation{}, frame.Request{}, err
	}
	if _, err := snapshot.Context(claim.Request.Context); err != nil && claim.Request.Context != "" {
		return validation{}, frame.Request{}, hint.Errorf("frame is stale or mistyped: its %w", err).Fix("%s", hint.Of(err))
	}
	claim.Request = claim.Request.With(sections)
	f, err := frame.Build(snapshot.Catalog, claim.Request)
	if err != nil {
		return validation{}, frame.Request{}, err
	}
	if why := claim.Stale(f, sections); why != "" {
		// An agent tends to copy the context's name from the frame, forced or not.
		unforced := claim.Request
		unforced.Context = ""
		f, _ = frame.Build(snapshot.Catalog, unforced)
		if claim.Stale(f, sections) != "" {
			return validation{}, frame.Request{}, hint.Errorf("frame is stale: %s", why).
				Fix("call multidim_analyze again, add what is new to your analysis, and validate with the new frame_id")
		}
		claim.Request = unforced
	}
	findings := rules.Judge(f, analysis.Analysis{Sections: sections})
	v := validation{Verdict: analysis.VerdictOf(findings), FrameHash: f.Hash, SectionResults: bySection(f, findings)}
	slices.SortStableFunc(findings, func(a, b analysis.Finding) int { return render.GravestFirst(a.Verdict, b.Verdict) })
	v.Findings = append([]analysis.Finding{}, fitting(findings, replyBudget*2/3)...)
	v.FindingsOmitted = len(findings) - len(v.Findings)
	return v, claim.Request, nil
}

// withRecord adds the team's next record to a verdict. If none can be made, the verdict still stands.
func (s *Server) withRecord(v validation, title string, request frame.Request, sections value.Value) (reply, error) {
	record, err := scaffold.NextRecord(check.Options{Dir: s.Dir, Store: s.Store}, title, request, sections)
	if err != nil {
		return reply{data: v, notices: []string{"there is no record: " + withRemedy(err).Error()}}, nil
	}
	v.Record = &record
	next := "the record passes multidim_check as it is. Read it over, with the status and any other fields at its top, save it as record.path, and commit it"
	if len(record.ToFill) > 0 {
		next = "save record.content as record.path, write the sections in record.to_fill, check it with multidim_check, and commit it"
	}
	return reply{data: v, notices: []string{next}}, nil
}

// A section's details are a summary, since findings has each fault whole.
const (
	maxDetails      = 3
	maxDetailLength = 700
)

func bySection(f *frame.Frame, findings []analysis.Finding) []sectionResult {
	grouped := map[string][]analysis.Finding{}
	for _, name := range f.RequiredSections {
		grouped[name] = nil
	}
	for _, finding := range findings {
		grouped[finding.Section] = append(grouped[finding.Section], finding)
	}
	var results []sectionResult
	for _, name := range slices.Sorted(maps.Keys(grouped)) {
		var details []string
		codes := []analysis.Code{}
		for i, finding := range grouped[name] {
			if !slices.Contains(codes, finding.Code) {
				codes = append(codes, finding.Code)
			}
			if i < maxDetails {
				details = append(details, text.Clip(finding.Message+" (fix: "+finding.Fix+")", maxDetailLength))
			} else if i == maxDetails {
				details = append(details, fmt.Sprintf("and %d more", len(grouped[name])-i))
			}
		}
		results = append(results, sectionResult{name, analysis.VerdictOf(grouped[name]), codes, cmp.Or(strings.Join(details, "; "), "ok")})
	}
	return results
}

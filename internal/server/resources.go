package server

import (
	"context"
	"encoding/base64"
	"errors"
	"net/url"
	"slices"
	"strings"

	"github.com/mark3labs/mcp-go/mcp"
	mcpserver "github.com/mark3labs/mcp-go/server"

	"github.com/multidim-go/multidim/internal/catalog"
	"github.com/multidim-go/multidim/internal/hint"
	"github.com/multidim-go/multidim/internal/render"
	"github.com/multidim-go/multidim/internal/text"
)

const contextURI = "multidim://contexts/"

const maxDescription = 200 // a client shows it on one line of a menu

// withRemedy is for a failure of the store, in a reply that has only a protocol error to say it in.
func withRemedy(err error) error { return errors.New(hint.Text(err)) }

func (s *Server) addResources(server *mcpserver.MCPServer) {
	template := mcp.NewResourceTemplate(contextURI+"{name}", "context",
		mcp.WithTemplateDescription("One context: its keywords, axes and lessons"), mcp.WithTemplateMIMEType("text/plain"))
	server.AddResourceTemplate(template, func(_ context.Context, request mcp.ReadResourceRequest) ([]mcp.ResourceContents, error) {
		name, _ := url.PathUnescape(strings.TrimPrefix(request.Params.URI, contextURI))
		snapshot, err := s.Store.Snapshot()
		if err != nil {
			return nil, withRemedy(err)
		}
		if _, err := snapshot.Context(name); err != nil {
			return nil, badRequest(err)
		}
		listing, err := snapshot.List(catalog.Query{Context: name, Budget: 2 * replyBudget})
		return []mcp.ResourceContents{mcp.TextResourceContents{URI: request.Params.URI, MIMEType: "text/plain", Text: boundedText(render.Listing(listing))}}, err
	})
}

// listResources fills in the list when it is asked for: contexts come and go
// with the store, and starting the server reads none of them.
func (s *Server) listResources(_ context.Context, _ any, request *mcp.ListResourcesRequest, result *mcp.ListResourcesResult) {
	snapshot, err := s.Store.Snapshot()
	if err != nil {
		return // every tool call says why
	}
	after, _ := base64.StdEncoding.DecodeString(string(request.Params.Cursor))
	// A name that is cut could not be read back, so only multidim_contexts shows so long a one.
	contexts := slices.DeleteFunc(slices.Clone(snapshot.Contexts), func(c *catalog.Context) bool { return c.Name <= string(after) || len(c.Name) > maxText })
	slices.SortFunc(contexts, func(a, b *catalog.Context) int { return strings.Compare(a.Name, b.Name) })
	for _, c := range contexts {
		uri := contextURI + strings.ReplaceAll(url.QueryEscape(c.Name), "+", "%20")
		result.Resources = append(result.Resources, mcp.NewResource(uri, boundedText(c.Name),
			mcp.WithResourceDescription(text.Clip(c.Description, maxDescription)), mcp.WithMIMEType("text/plain")))
	}
	result.Resources = fitting(result.Resources, 2*replyBudget)
	if shown := len(result.Resources); shown < len(contexts) {
		result.NextCursor = mcp.Cursor(base64.StdEncoding.EncodeToString([]byte(contexts[shown-1].Name)))
	}
}

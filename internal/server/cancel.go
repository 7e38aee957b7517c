package server

import (
	"bytes"
	"context"
	"encoding/json"
	"net/http"
	"sync"

	"github.com/mark3labs/mcp-go/mcp"
)

// idHeader carries a call's id from the library's hook, which knows it, to the tool, which does not.
const idHeader = "Request-Id"

func passOnID(_ context.Context, id any, request *mcp.CallToolRequest) {
	request.Header = http.Header{idHeader: {mcp.NewRequestId(id).String()}}
}

// cancellations are the requests that the client has given up. The protocol
// forbids a reply to them, and the library would send one all the same.
type cancellations struct {
	mu  sync.Mutex
	ids map[string]bool
}

// An envelope is what a message says of requests.
type envelope struct {
	ID              mcp.RequestId
	JSONRPC, Method string
	Params          struct {
		RequestID mcp.RequestId
		Name      string // of a tool
	}
}

// note looks at a message from the client.
func (c *cancellations) note(message []byte) {
	c.mu.Lock()
	defer c.mu.Unlock()
	var e envelope
	if len(c.ids) == 0 && !bytes.Contains(message, []byte("cancelled")) || json.Unmarshal(message, &e) != nil {
		return
	}
	if e.Method == "notifications/cancelled" && !e.Params.RequestID.IsNil() {
		c.ids[e.Params.RequestID.String()] = true
	} else {
		delete(c.ids, e.ID.String()) // a cancellation came after the reply, and the id is now used again
	}
}

// forbid reports whether a message is the reply to a cancelled request.
func (c *cancellations) forbid(message []byte) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	var e envelope
	if len(c.ids) == 0 || json.Unmarshal(message, &e) != nil || !c.ids[e.ID.String()] {
		return false
	}
	delete(c.ids, e.ID.String())
	return true
}

// contextOf returns a context that ends when the client cancels a call. The library's
// own also ends with the input, and a call that was sent before that must still be carried out.
func (c *cancellations) contextOf(library context.Context, request mcp.CallToolRequest) (ctx context.Context, release func()) {
	ctx, cancel := context.WithCancel(context.WithoutCancel(library))
	passOn := func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		if c.ids[request.Header.Get(idHeader)] {
			cancel()
		}
	}
	passOn()
	stop := context.AfterFunc(library, passOn)
	return ctx, func() {
		stop()
		cancel()
	}
}

package server

import (
	"encoding/json"
	"slices"
	"sync"

	"github.com/mark3labs/mcp-go/mcp"
)

// A queue lets no request overtake an earlier call that writes, so a client that sends both at once sees its
// write. Calls that only read run side by side, and a cancellation or a ping waits for nothing.
type queue struct {
	mu      sync.Mutex
	writing string        // the id of the call that is being waited for
	ended   chan struct{} // closed by its reply

	last chan struct{} // closed once the latest request no longer holds others up; only add uses it
}

func newQueue() *queue {
	q := &queue{last: make(chan struct{})}
	close(q.last)
	return q
}

// add calls send in its turn. It does not wait, so that a cancellation which follows is still read.
func (q *queue) add(message []byte, send func()) {
	var e envelope
	_ = json.Unmarshal(message, &e) // what cannot be read takes its turn, and the library answers it
	if e.Method == string(mcp.MethodPing) || e.Method == "notifications/cancelled" {
		send()
		return
	}
	writes := !e.ID.IsNil() && e.JSONRPC == mcp.JSONRPC_VERSION && e.Method == string(mcp.MethodToolsCall) &&
		slices.ContainsFunc(tools, func(t tool) bool { return t.name == e.Params.Name && t.effect != reads })
	before, done := q.last, make(chan struct{})
	q.last = done
	step := func() {
		<-before
		if writes {
			q.mu.Lock()
			q.writing, q.ended = e.ID.String(), done
			q.mu.Unlock()
		} else {
			defer close(done)
		}
		send()
	}
	select {
	case <-before:
		step()
	default:
		go step()
	}
}

// noteReply looks at a message to the client, whether or not that will be sent.
func (q *queue) noteReply(message []byte) {
	q.mu.Lock()
	defer q.mu.Unlock()
	var e envelope
	if q.ended != nil && json.Unmarshal(message, &e) == nil && e.ID.String() == q.writing {
		close(q.ended)
		q.ended = nil
	}
}

// drain waits until every request has had its turn.
func (q *queue) drain() { <-q.last }

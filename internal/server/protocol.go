package server

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"sync"

	"github.com/mark3labs/mcp-go/mcp"
	mcpserver "github.com/mark3labs/mcp-go/server"

	"github.com/multidim-go/multidim/internal/hint"
	"github.com/multidim-go/multidim/internal/text"
)

// An invalidParams is the client's mistake in a request that has only a protocol error to say it in.
type invalidParams struct{ error }

func (e invalidParams) JSONRPCError() mcp.JSONRPCError {
	return mcp.NewJSONRPCError(mcp.RequestId{}, mcp.INVALID_PARAMS, hint.Text(e.error), nil)
}

func badRequest(err error) error { return mcpserver.NewHandlerError(invalidParams{err}) }

// A replyWriter takes one whole message at a time, from the library or from us.
type replyWriter struct {
	mu  sync.Mutex
	out io.Writer

	cancelled cancellations
	order     *queue
}

// acknowledgement is how the first message of a subscription starts.
const acknowledgement = `{"jsonrpc":"2.0","method":"` + mcp.MethodNotificationSubscriptionsAcknowledged + `"`

// Write passes on a message of the library's.
func (w *replyWriter) Write(message []byte) (int, error) {
	if bytes.HasPrefix(message, []byte(acknowledgement)) {
		return len(message), nil // acknowledge has sent it
	}
	defer w.order.noteReply(message)
	if w.cancelled.forbid(message) {
		return len(message), nil
	}
	return len(message), w.send(boundedError(message))
}

func (w *replyWriter) send(message []byte) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	_, err := fmt.Fprintf(w.out, "%s\n", bytes.TrimSpace(message))
	return err
}

// refuse answers a request that the library never sees. If that fails, whoever asked is gone.
func (w *replyWriter) refuse(id json.RawMessage, reason string) {
	_ = w.send(fmt.Appendf(nil, `{"jsonrpc":"2.0","id":%s,"error":{"code":%d,"message":%q}}`, id, mcp.INVALID_REQUEST, reason))
}

// acknowledge opens a subscription, to nothing: the server sends no notifications. The
// library queues its own acknowledgement, which would come after the result that ends the subscription.
func (w *replyWriter) acknowledge(_ context.Context, id any, _ *mcp.SubscriptionsListenRequest, _ *mcp.SubscriptionsListenResult) {
	meta, _ := json.Marshal(map[string]any{mcp.MetaKeySubscriptionID: id})
	_ = w.send(fmt.Appendf(nil, `%s,"params":{"_meta":%s,"notifications":{}}}`, acknowledgement, meta))
}

// boundedError shortens a message that is an error: the library's own repeat an unknown name at any length.
func boundedError(message []byte) []byte {
	var reply mcp.JSONRPCError
	if !bytes.Contains(message, []byte(`"error":{`)) || json.Unmarshal(message, &reply) != nil || reply.Error.Code == 0 {
		return message
	}
	shown := text.Shorten(reply.Error.Message, maxText)
	if shown == reply.Error.Message {
		return message
	}
	reply.Error.Message = shown
	message, _ = json.Marshal(reply)
	return message
}

// maxBatch keeps the reply to a batch bounded.
const maxBatch = 32

// answerBatch serves a list of messages, which revision 2025-03-26 requires and the library cannot do.
func (w *replyWriter) answerBatch(server *mcpserver.MCPServer, batch []json.RawMessage) {
	if len(batch) == 0 || len(batch) > maxBatch {
		w.refuse(unknownID, fmt.Sprintf("a batch must hold 1 to %d messages", maxBatch))
		return
	}
	var replies []json.RawMessage
	for _, message := range batch {
		if reply := server.HandleMessage(context.Background(), message); reply != nil {
			written, _ := json.Marshal(reply)
			replies = append(replies, boundedError(written))
		}
	}
	if len(replies) > 0 {
		written, _ := json.Marshal(replies)
		_ = w.send(written)
	}
}

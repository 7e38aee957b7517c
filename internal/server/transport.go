package server

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"io"

	mcpserver "github.com/mark3labs/mcp-go/server"
)

const (
	maxMessage = 4 << 20 // the size past which a request is refused, as a document is
	tailSize   = 256     // holds an id that is the last member of a request
)

// unknownID stands for the id of a request that has none that can be read.
var unknownID = json.RawMessage("null")

// forward passes lines on to the library until the input ends. It answers batches itself,
// and refuses lines that are too long: the library would read a line of any length into memory.
func forward(in *bufio.Reader, library io.Writer, replies *replyWriter, server *mcpserver.MCPServer) error {
	for {
		line, tail, err := readLine(in)
		line = bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\ufeff")))
		var batch []json.RawMessage
		switch {
		case tail != nil:
			replies.refuse(requestID(line, tail), "the message is larger than 4 MiB; send less, or save it as a file and check that by its path")
		case bytes.HasPrefix(line, []byte("[")) && json.Unmarshal(line, &batch) == nil:
			replies.order.add(line, func() { replies.answerBatch(server, batch) })
		case len(line) > 0:
			replies.cancelled.note(line)
			// The library stops reading only when the server ends.
			replies.order.add(line, func() { _, _ = library.Write(append(line, '\n')) })
		}
		if err != nil {
			replies.order.drain()
			return err
		}
	}
}

// readLine returns a line. Of one that is too long it returns the start, and the last bytes as tail.
func readLine(in *bufio.Reader) (line, tail []byte, err error) {
	for {
		chunk, err := in.ReadSlice('\n')
		if tail == nil && len(line)+len(bytes.TrimRight(chunk, "\r\n")) <= maxMessage {
			line = append(line, chunk...)
		} else {
			tail = append(tail, chunk...)
			tail = tail[max(0, len(tail)-tailSize):]
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			return line, tail, err
		}
	}
}

// requestID finds the id of a request of which only the two ends were kept. A
// client that is not told which request failed waits for good.
func requestID(start, tail []byte) json.RawMessage {
	decoder := json.NewDecoder(bytes.NewReader(start))
	for _, err := decoder.Token(); err == nil; {
		var value json.RawMessage
		key, _ := decoder.Token()
		err = decoder.Decode(&value)
		if err == nil && key == "id" {
			return value
		}
	}
	var last struct{ ID json.RawMessage }
	if at := bytes.LastIndex(tail, []byte(`"id"`)); at >= 0 && json.Unmarshal(append([]byte("{"), tail[at:]...), &last) == nil {
		return last.ID
	}
	return unknownID
}

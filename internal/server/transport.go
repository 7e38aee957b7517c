package server

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
)

// maxMessage is the size past which a request is refused.
const maxMessage = 4 << 20

// unknownID stands for the id of a request that has none that can be read.
var unknownID = json.RawMessage("null")

// A messageReader passes on whole lines. It keeps back batches, and lines that
// are too long: the library would read a line of any length into memory.
type messageReader struct {
	in          *bufio.Reader
	replies     *replyWriter
	answerBatch func([]json.RawMessage)
	pending     []byte
}

func (m *messageReader) Read(p []byte) (int, error) {
	for len(m.pending) == 0 {
		line, tail, err := m.readLine()
		line = bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\ufeff")))
		var batch []json.RawMessage
		switch {
		case tail != nil:
			m.replies.refuse(requestID(line, tail), "the message is larger than 4 MiB; send less, or save it as a file and check that by its path")
		case bytes.HasPrefix(line, []byte("[")) && json.Unmarshal(line, &batch) == nil:
			m.answerBatch(batch)
		case len(line) > 0:
			m.pending = append(line, '\n')
		}
		if err != nil && len(m.pending) == 0 {
			return 0, err
		}
	}
	n := copy(p, m.pending)
	m.pending = m.pending[n:]
	return n, nil
}

// readLine returns a line. Of one that is too long it returns the start, and the last bytes as tail.
func (m *messageReader) readLine() (line, tail []byte, err error) {
	for {
		chunk, err := m.in.ReadSlice('\n')
		if tail == nil && len(line)+len(bytes.TrimRight(chunk, "\r\n")) <= maxMessage {
			line = append(line, chunk...)
		} else {
			tail = append(tail, chunk...)
			tail = tail[max(0, len(tail)-256):]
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
		if err = decoder.Decode(&value); err == nil && key == "id" {
			return value
		}
	}
	var last struct{ ID json.RawMessage }
	if at := bytes.LastIndex(tail, []byte(`"id"`)); at >= 0 && json.Unmarshal(append([]byte("{"), tail[at:]...), &last) == nil {
		return last.ID
	}
	return unknownID
}

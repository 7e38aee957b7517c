package server

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"
)

// maxMessage is the size past which a request is refused.
const maxMessage = 4 << 20

// A lockedWriter keeps our own refusals from landing inside a reply.
type lockedWriter struct {
	mu sync.Mutex
	w  io.Writer
}

func (l *lockedWriter) Write(p []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.w.Write(p)
}

// A messageReader passes on whole lines, and answers those that are too long
// itself: the library would read a line of any length into memory.
type messageReader struct {
	in      *bufio.Reader
	replies io.Writer
	pending []byte
}

func newMessageReader(in io.Reader, replies io.Writer) *messageReader {
	return &messageReader{in: bufio.NewReaderSize(in, 64<<10), replies: replies}
}

func (m *messageReader) Read(p []byte) (int, error) {
	for len(m.pending) == 0 {
		line, tail, err := m.readLine()
		if line = bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\xef\xbb\xbf"))); tail != nil {
			m.refuse(line, tail)
		} else if len(line) > 0 {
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

func (m *messageReader) refuse(start, tail []byte) {
	const format = `{"jsonrpc":"2.0","id":%s,"error":{"code":-32600,"message":"the message is larger than 4 MiB; send less, or save it as a file and check that by its path"}}` + "\n"
	_, _ = fmt.Fprintf(m.replies, format, requestID(start, tail)) // if stdout is gone, so is whoever asked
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
	return json.RawMessage("null")
}

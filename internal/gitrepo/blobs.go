package gitrepo

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
)

// batchFrom is the number of blobs from which starting git costs less than reading them through go-git.
const batchFrom = 24

// batchCache is a third of git's own default, since several of them may run at once.
const batchCache = "core.deltaBaseCacheLimit=32m"

// A batch is a running `git cat-file --batch`.
type batch struct {
	requests, pipe *os.File
	replies        *bufio.Reader
	ended          chan struct{}
}

// ReadBlobs calls visit with each blob in turn, or with ErrTooLarge for one past
// limit. It is far quicker than opening many files.
func (t *Tree) ReadBlobs(hashes []Hash, limit int64, visit func(i int, data []byte, err error)) {
	db, done := t.db, 0
	if b := db.takeBatch(len(hashes)); b != nil {
		done = b.read(hashes, limit, visit)
		db.putBack(b, done == len(hashes))
	}
	for i := done; i < len(hashes); i++ {
		data, err := db.read(plumbing.BlobObject, hashes[i], limit)
		visit(i, data, err)
	}
}

// takeBatch returns an idle git for that many blobs, or nil if go-git should read them.
func (db *objects) takeBatch(blobs int) *batch {
	db.mu.Lock()
	defer db.mu.Unlock()
	db.blobsAsked += blobs
	if blobs == 0 || db.blobsAsked < batchFrom {
		return nil
	}
	if last := len(db.idle) - 1; last >= 0 {
		b := db.idle[last]
		db.idle = db.idle[:last]
		return b
	}
	return db.repo.startBatch()
}

func (db *objects) putBack(b *batch, works bool) {
	if !works {
		b.stop()
		return
	}
	db.mu.Lock()
	defer db.mu.Unlock()
	db.idle = append(db.idle, b)
}

// startBatch returns nil if git cannot be started.
func (r *Repo) startBatch() *batch {
	if !HasGit() {
		return nil
	}
	theirIn, requests, inErr := os.Pipe()
	pipe, theirOut, outErr := os.Pipe()
	if errors.Join(inErr, outErr) != nil {
		return nil
	}
	b := &batch{requests, pipe, bufio.NewReaderSize(pipe, 64<<10), make(chan struct{})}
	go func() {
		defer close(b.ended)
		// If git fails, its replies end, and the caller reads the rest in another way.
		_, _ = r.run(call{args: []string{"--no-replace-objects", "-c", batchCache, "cat-file", "--batch"}, stream: &stream{theirIn, theirOut}})
		_, _ = theirIn.Close(), theirOut.Close()
	}()
	return b
}

func (b *batch) stop() {
	_, _ = b.requests.Close(), b.pipe.Close()
	<-b.ended
}

// read returns how many of the blobs it has visited. It stops at the first that git does not give.
func (b *batch) read(hashes []Hash, limit int64, visit func(i int, data []byte, err error)) int {
	var requests strings.Builder
	for _, h := range hashes {
		requests.WriteString(string(h) + "\n")
	}
	// Written meanwhile, or both pipes could fill up.
	go func() { _, _ = b.requests.WriteString(requests.String()) }()
	for i := range hashes {
		o, ok := b.next(limit)
		if !ok || o.kind != plumbing.BlobObject.String() {
			return i
		}
		visit(i, o.data, o.err)
	}
	return len(hashes)
}

// A reply is one object from a batch.
type reply struct {
	kind string
	size int64
	data []byte
	err  error // ErrTooLarge, in place of the data
}

// next reads one reply. If git gave no object, the batch is of no further use.
func (b *batch) next(limit int64) (o reply, ok bool) {
	var hash string
	header, _ := b.replies.ReadString('\n')
	if _, err := fmt.Sscanf(header, "%s %s %d", &hash, &o.kind, &o.size); err != nil {
		return o, false
	}
	if o.size > limit {
		o.err = tooLarge(limit)
		_, err := io.CopyN(io.Discard, b.replies, o.size+1)
		return o, err == nil
	}
	data := make([]byte, o.size+1) // a line end follows
	_, err := io.ReadFull(b.replies, data)
	o.data = data[:o.size]
	return o, err == nil
}

package pattern

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"strconv"
)

// A Digest stands for a statement, a file's content or a command. The digest of several
// things together is the sum of theirs. Answers store digests, so the way they are made must never change.
type Digest uint64

func digestOf(s string) Digest {
	sum := sha256.Sum256([]byte(s))
	return Digest(binary.BigEndian.Uint64(sum[:]))
}

// DigestOf returns the digest of a statement. It is the same however a formatter lays the statement out.
func DigestOf(statement string) Digest { return digestOf(WithoutLayout(statement)) }

const digestDigits = 16

func (d Digest) String() string { return fmt.Sprintf("%0*x", digestDigits, uint64(d)) }

// ParseDigest reads a digest as String writes it. Of a longer hash it takes the start.
func ParseDigest(s string) (Digest, bool) {
	n, err := strconv.ParseUint(s[:min(len(s), digestDigits)], 16, 64)
	return Digest(n), err == nil && len(s) >= digestDigits
}

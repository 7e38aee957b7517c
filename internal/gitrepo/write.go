package gitrepo

import (
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/object"

	"github.com/multidim-go/multidim/internal/hint"
)

// writeCommit stores the blobs, the trees on their paths, and the commit.
func (s *session) writeCommit(db *objects, base Hash, parents []Hash, edit Edit, sign *bool) (Hash, error) {
	blobs := map[string]Hash{}
	for _, f := range edit.Files {
		if blobs[f.Path] = ""; f.Data == nil {
			continue
		}
		h, err := db.write(memoryObject(plumbing.BlobObject, f.Data))
		if err != nil {
			return "", err
		}
		blobs[f.Path] = h
	}
	tree, err := db.writeTree(base, blobs)
	if tree == "" && err == nil {
		tree, err = db.write(memoryObject(plumbing.TreeObject, nil))
	}
	if err != nil {
		return "", err
	}
	config, err := s.config()
	if err != nil {
		return "", err
	}
	message := strings.TrimSpace(edit.Message) + "\n"
	if sign == nil && config.isTrue("commit.gpgsign") || sign != nil && *sign {
		return s.writeSigned(config, tree, parents, message)
	}
	c := object.Commit{Author: config.signature("author"), Committer: config.signature("committer"), Message: message, TreeHash: tree.binary()}
	for _, parent := range parents {
		c.ParentHashes = append(c.ParentHashes, parent.binary())
	}
	encoded := &plumbing.MemoryObject{}
	if err := c.Encode(encoded); err != nil {
		return "", err
	}
	return db.write(encoded)
}

// writeSigned leaves the commit object to git, which alone knows every way that users set signing up.
func (s *session) writeSigned(config config, tree Hash, parents []Hash, message string) (Hash, error) {
	const remedy = "see that `git commit -S` works without a prompt, or set sign = false in multidim.toml; nothing was changed"
	if !HasGit() {
		return "", needGit("signing a commit")
	}
	args := []string{"commit-tree", "-S", string(tree)}
	for _, parent := range parents {
		args = append(args, "-p", string(parent))
	}
	out, err := s.run(call{args: args, stdin: message, env: config.identity()})
	words := strings.Fields(out) // a signer may have printed before the hash
	if err != nil || len(words) == 0 || !IsHash(words[len(words)-1]) {
		return "", hint.Errorf("the commit could not be signed: %w", err).Fix(remedy)
	}
	return Hash(words[len(words)-1]), nil
}

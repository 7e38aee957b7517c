package gitrepo

import (
	"cmp"
	"strings"
	"time"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/object"

	"github.com/multidim-go/multidim/internal/hint"
)

// writeBlob stores a file's content. Nil data is no file, and gives "".
func (db *objects) writeBlob(data []byte) (Hash, error) {
	if data == nil {
		return "", nil
	}
	return db.write(memoryObject(plumbing.BlobObject, data))
}

// A draft is what a commit will say about itself.
type draft struct {
	message string
	sign    *bool             // nil follows commit.gpgsign
	author  *object.Signature // nil is the user, now
}

// writeCommit stores the trees on the paths of the blobs, and the commit.
func (s *session) writeCommit(db *objects, base Hash, blobs map[string]Blob, parents []Hash, d draft) (Hash, error) {
	tree, err := db.writeTree(base, blobs)
	if tree == "" && err == nil {
		tree, err = db.write(memoryObject(plumbing.TreeObject, nil))
	}
	settings, configErr := s.readConfig()
	if err := cmp.Or(err, configErr, settings.checkIdentity()); err != nil {
		return "", err
	}
	d.message = strings.TrimSpace(d.message) + "\n"
	signed := settings.isTrue("commit.gpgsign")
	if d.sign != nil {
		signed = *d.sign
	}
	if signed || !datesAreKnown() {
		return s.writeWithGit(tree, parents, d, signed)
	}
	author := cmp.Or(d.author, new(settings.signature("author")))
	c := object.Commit{Author: *author, Committer: settings.signature("committer"), Message: d.message, TreeHash: tree.binary()}
	for _, parent := range parents {
		c.ParentHashes = append(c.ParentHashes, parent.binary())
	}
	encoded := &plumbing.MemoryObject{}
	if err := c.Encode(encoded); err != nil {
		return "", err
	}
	return db.write(encoded)
}

// writeWithGit leaves the commit object to git, which alone knows every way to set up signing, and to write a date.
func (s *session) writeWithGit(tree Hash, parents []Hash, d draft, signed bool) (Hash, error) {
	args := []string{"-c", "i18n.commitEncoding=UTF-8", "commit-tree", string(tree)}
	task, failure, remedy := "reading that form of date", "dated", "mend or unset GIT_AUTHOR_DATE and GIT_COMMITTER_DATE"
	if signed {
		args = append(args, "-S")
		task, failure, remedy = "signing a commit", "signed", "see that `git commit -S` works without a prompt, or set sign = false in multidim.toml"
	}
	if !HasGit() {
		return "", needGit(task)
	}
	for _, parent := range parents {
		args = append(args, "-p", string(parent))
	}
	env := s.settings().identity()
	if a := d.author; a != nil {
		env = append(env, "GIT_AUTHOR_NAME="+a.Name, "GIT_AUTHOR_EMAIL="+a.Email, "GIT_AUTHOR_DATE="+a.When.Format(time.RFC3339))
	}
	out, err := s.run(call{args: args, stdin: d.message, env: env})
	words := strings.Fields(out) // a signer may have printed before the hash
	if err != nil || len(words) == 0 || !IsHash(words[len(words)-1]) {
		return "", hint.Errorf("the commit could not be %s: %w", failure, err).Fix("%s; nothing was changed", remedy)
	}
	return Hash(words[len(words)-1]), nil
}

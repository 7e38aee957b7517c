package gitrepo

import (
	"bytes"
	"errors"
)

// A Change is a path that differs between two trees.
type Change struct {
	Path     string
	Old, New Blob
}

// Changes lists the files, links and submodules that differ in other. It reads only the folders that do.
func (t *Tree) Changes(other *Tree) ([]Change, error) {
	var changes []Change
	err := t.db.compare("", t.root, other.root, &changes)
	return changes, err
}

func (db *objects) compare(prefix string, oldTree, newTree Hash, changes *[]Change) error {
	if oldTree == newTree {
		return nil
	}
	olds, oldErr := db.tree(oldTree)
	news, newErr := db.tree(newTree)
	if err := errors.Join(oldErr, newErr); err != nil {
		return err
	}
	for len(olds)+len(news) > 0 {
		var old, now, either entry
		switch {
		case len(olds) > 0 && len(news) > 0 && olds[0].name == news[0].name && olds[0].isFolder() == news[0].isFolder():
			old, now, either, olds, news = olds[0], news[0], news[0], olds[1:], news[1:]
		case len(news) == 0 || len(olds) > 0 && order(olds[0], news[0]) < 0:
			old, either, olds = olds[0], olds[0], olds[1:]
		default:
			now, either, news = news[0], news[0], news[1:]
		}
		switch {
		case old == now:
		case either.isFolder():
			if err := db.compare(prefix+either.name+"/", old.hash(), now.hash(), changes); err != nil {
				return err
			}
		default:
			*changes = append(*changes, Change{prefix + either.name, old.blob(), now.blob()})
		}
	}
	return nil
}

// Holds reports whether the blob is a working file's content, whatever line ends the checkout gave it.
func (h Hash) Holds(data []byte) bool {
	return h == blobHash(data) || bytes.Contains(data, crlf) && h == blobHash(withLF(data))
}

// HashOfText returns the hash that a working file would most likely be committed under.
func HashOfText(data []byte) Hash { return blobHash(withLF(data)) }

var crlf, lf = []byte("\r\n"), []byte("\n")

func withLF(data []byte) []byte { return bytes.ReplaceAll(data, crlf, lf) }

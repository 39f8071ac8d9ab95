package session

import (
	"cmp"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

const extension = ".jsonl"

// A Store is the folder of all sessions, with a folder for each project.
type Store string

// StoreIn returns the store in Hearth's data folder.
func StoreIn(data string) Store { return Store(filepath.Join(data, "sessions")) }

// ProjectKey names a project without giving away its path.
func ProjectKey(root string) string {
	sum := sha256.Sum256([]byte(root))
	return hex.EncodeToString(sum[:6])
}

// Path is the log of a session of the project at root.
func (s Store) Path(root, id string) string {
	return filepath.Join(string(s), ProjectKey(root), id+extension)
}

func newID() string { return strings.ToLower(rand.Text()[:10]) }

// Create begins a session, giving start its version and ID.
func (s Store) Create(start Start) *Log {
	start.Format, start.ID = Format, newID()
	l := &Log{path: s.Path(start.Root, start.ID)}
	l.Append(Entry{Start: &start})
	return l
}

// Fork begins a session as a copy of the log at path, which may be in use.
func (s Store) Fork(path string) (*Log, error) {
	from, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer from.Close()
	id := newID()
	l := &Log{path: filepath.Join(filepath.Dir(path), id+extension)}
	if l.state, l.size, err = fold(from); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	if err = l.open(os.O_CREATE | os.O_EXCL); err == nil {
		_, err = io.Copy(l.file, io.NewSectionReader(from, 0, l.size))
	}
	if err == nil {
		l.Append(Entry{Fork: &Fork{ID: id}})
		err = l.Err()
	}
	if err != nil {
		l.Close()
		return nil, errors.Join(err, Delete(l.path))
	}
	return l, nil
}

// Delete removes the session at path and its outputs, unless it is in use.
func Delete(path string) error {
	l := &Log{path: path}
	err := l.open(0)
	l.Close()
	if err != nil {
		return err
	}
	return errors.Join(os.Remove(path), os.RemoveAll(Folder(path)))
}

// A Listing is what the file system knows of a session.
type Listing struct {
	ID      string
	Path    string
	Updated time.Time
}

// List returns the sessions of the project at root, or of all projects if root is "", latest first.
func (s Store) List(root string) ([]Listing, error) {
	project := "*"
	if root != "" {
		project = ProjectKey(root)
	}
	names, err := fs.Glob(os.DirFS(string(s)), project+"/*"+extension)
	var all []Listing
	for _, name := range names {
		path := filepath.Join(string(s), name)
		if info, err := os.Stat(path); err == nil && info.Size() > 0 {
			all = append(all, Listing{filepath.Base(Folder(path)), path, info.ModTime()})
		}
	}
	slices.SortFunc(all, func(a, b Listing) int { return cmp.Or(b.Updated.Compare(a.Updated), cmp.Compare(a.ID, b.ID)) })
	return all, err
}

// Find returns the path of the session whose ID starts with id, or with no id, of the project's latest.
func (s Store) Find(root, id string) (string, error) {
	if id != "" {
		root = ""
	}
	all, err := s.List(root)
	all = slices.DeleteFunc(all, func(l Listing) bool { return !strings.HasPrefix(l.ID, strings.ToLower(id)) })
	switch {
	case err != nil:
		return "", err
	case len(all) == 0 && id == "":
		return "", fmt.Errorf("there is no session in %s yet", root)
	case len(all) == 0:
		return "", fmt.Errorf("there is no session %q; `hearth sessions` lists them", id)
	case len(all) > 1 && id != "":
		return "", fmt.Errorf("%d sessions start with %q; give more of the ID", len(all), id)
	}
	return all[0].Path, nil
}

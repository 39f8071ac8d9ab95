package snapshot

import (
	"io/fs"
	"os"
	"path/filepath"
)

const readFlags = os.O_RDONLY

// A handle is a folder's path.
type handle string

func openFolder(path string) (handle, error) { return handle(path), nil }

func (handle) close() {}

func (h handle) lstat(name string) (state, error) { return lstat(filepath.Join(string(h), name)) }

func lstat(path string) (state, error) {
	info, err := os.Lstat(path)
	if err != nil {
		return state{}, err
	}
	modified := info.ModTime().UnixNano()
	st := state{Kind: isSpecial, Mode: info.Mode().Perm(), Stamp: stamp{Size: info.Size(), Modified: modified, Changed: modified}}
	switch info.Mode().Type() {
	case 0:
		st.Kind = isFile
	case fs.ModeDir:
		st.Kind = isFolder
	case fs.ModeSymlink:
		st.Kind, st.Mode = isLink, 0
	}
	return st, nil
}

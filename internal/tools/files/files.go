// Package files holds the tools read, write and edit.
//
// Preparing a call comes before the permission policy, so whatever would reveal something of a
// file, even an error, is kept back until the call runs.
package files

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"hash"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"hearth/internal/tool"
)

// maxSize is the largest file that is changed, or read to its end to count its lines.
const maxSize = 32 << 20

var errNoPath = errors.New("path is empty. Name a file")

func pageTokens(env tool.Env) int { return cmp.Or(env.PageTokens, 14000) }

func versionOf(data []byte) string {
	h := sha256.New()
	h.Write(data)
	return version(h)
}

func version(content hash.Hash) string { return hex.EncodeToString(content.Sum(nil)[:12]) }

// open opens a regular file. It looks first, because merely opening a device can have an effect.
func open(env tool.Env, path string) (*os.File, fs.FileInfo, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, nil, err
	case info.IsDir():
		return nil, nil, fmt.Errorf("%s is a folder. Name a file in it", env.Show(path))
	case !info.Mode().IsRegular():
		return nil, nil, fmt.Errorf("%s is a device, pipe or socket. Name a regular file", env.Show(path))
	}
	f, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	return f, info, err
}

// explain words an error of the system's for the model, and passes any other on.
func explain(env tool.Env, path string, err error) error {
	failure, ok := errors.AsType[*fs.PathError](err)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return missing(env, path)
	case ok:
		return fmt.Errorf("%s: %w. Check the path, or tell the user", env.Show(path), failure.Err)
	}
	return err
}

// missing names what is like the first part of path that does not exist.
func missing(env tool.Env, path string) error {
	gap := path
	entries, err := os.ReadDir(filepath.Dir(gap))
	for errors.Is(err, fs.ErrNotExist) && gap != filepath.Dir(gap) {
		gap = filepath.Dir(gap)
		entries, err = os.ReadDir(filepath.Dir(gap))
	}
	want := strings.ToLower(filepath.Base(gap))
	var near []string
	if tool.Within(env.Root, filepath.Dir(gap)) { // Leave to read one file elsewhere is not leave to list its folder.
		for _, e := range entries {
			if alike(want, strings.ToLower(e.Name())) {
				near = append(near, env.Show(filepath.Join(filepath.Dir(gap), e.Name())))
			}
		}
	}
	if near == nil {
		return fmt.Errorf("%s does not exist. Look for it with glob", env.Show(path))
	}
	slices.SortStableFunc(near, func(a, b string) int { return len(a) - len(b) })
	return fmt.Errorf("%s does not exist. Try %s, or glob", env.Show(path), strings.Join(near[:min(len(near), 3)], " or "))
}

// alike reports whether two names differ only in their extension, or in one short stretch.
func alike(a, b string) bool {
	if stem := strings.TrimSuffix(a, filepath.Ext(a)); stem != "" && stem == strings.TrimSuffix(b, filepath.Ext(b)) {
		return true
	}
	longest := max(len(a), len(b))
	for a != "" && b != "" && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for a != "" && b != "" && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	return max(len(a), len(b)) <= min(longest/3, 3)
}

func byteSize(n int64) string {
	switch {
	case n >= 10<<20:
		return fmt.Sprintf("%d MB", n>>20)
	case n >= 10<<10:
		return fmt.Sprintf("%d kB", n>>10)
	}
	return fmt.Sprintf("%d bytes", n)
}

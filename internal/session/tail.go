package session

import (
	"bytes"
	"fmt"
	"io"
	"iter"
	"os"
	"path/filepath"
	"slices"

	"github.com/gofrs/flock"
)

// Backward yields the entries of the log at path, latest first. It reads no more than it yields.
func Backward(path string) iter.Seq2[Entry, error] {
	return func(yield func(Entry, error) bool) {
		f, err := os.Open(path)
		if err == nil {
			defer f.Close()
			err = backward(f, func(e Entry, _ int64) bool { return yield(e, nil) })
		}
		if err != nil {
			yield(Entry{}, fmt.Errorf("%s: %w", path, err))
		}
	}
}

// backward passes each entry to visit with the offset of its end, until visit returns false.
func backward(f *os.File, visit func(e Entry, end int64) bool) error {
	start, err := f.Seek(0, io.SeekEnd)
	var data []byte // the file from start, up to the lines that have been visited
	for err == nil && start > 0 {
		size := min(start, max(16<<10, int64(len(data))))
		start -= size
		data = slices.Concat(make([]byte, size), data)
		if _, err = f.ReadAt(data[:size], start); err != nil {
			break
		}
		for data = data[:bytes.LastIndexByte(data, '\n')+1]; len(data) > 0; {
			first := bytes.LastIndexByte(data[:len(data)-1], '\n') + 1
			if first == 0 && start > 0 {
				break
			}
			e, err := decode(data[first:])
			if err != nil || e.Seq > 0 && !visit(e, start+int64(len(data))) {
				return err
			}
			data = data[:first]
		}
	}
	return err
}

// Since yields the entries that follow the given one, without reading those before it.
func Since(path string, after int64) iter.Seq2[Entry, error] {
	if after <= 0 {
		return Entries(path)
	}
	return func(yield func(Entry, error) bool) {
		if err := since(path, after, yield); err != nil {
			yield(Entry{}, fmt.Errorf("%s: %w", path, err))
		}
	}
}

func since(path string, after int64, yield func(Entry, error) bool) error {
	f, err := os.Open(path)
	if err != nil {
		return err
	}
	defer f.Close()
	var from int64
	err = backward(f, func(e Entry, end int64) bool {
		if e.Seq <= after {
			from = end
		}
		return from == 0
	})
	if err == nil {
		_, err = f.Seek(from, io.SeekStart)
	}
	if err != nil {
		return err
	}
	for line, err := range lines(f) {
		var e Entry
		if err == nil {
			e, err = decode(line)
		}
		if err != nil || e.Seq > after && !yield(e, nil) {
			return err
		}
	}
	return nil
}

// InUse reports whether the log at path is open for writing, in this process or another.
func InUse(path string) bool {
	lock := flock.New(filepath.Join(Folder(path), "lock"), flock.SetFlag(os.O_RDONLY))
	defer lock.Close()
	free, err := lock.TryRLock()
	return err == nil && !free
}

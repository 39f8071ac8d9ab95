package config

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"syscall"

	"hearth/internal/atomicfile"
	"hearth/internal/bom"
)

const maxFileSize = 1 << 20

// readText returns a settings file as UTF-8, or nil when there is none.
func readText(path string) ([]byte, error) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, syscall.ENOTDIR):
		return nil, nil
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular(): // reading a pipe or a device might never end
		return nil, fmt.Errorf("%s: is not a regular file", path)
	case info.Size() > maxFileSize:
		return nil, fmt.Errorf("%s: is over the limit of 1 MiB", path)
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return bom.Decode(data), nil
}

const recordVersion = 1

// A record is the stored form of one of Hearth's own small files.
type record[T any] struct {
	Version int `json:"version"`
	Data    T   `json:"data"`
}

// readRecord returns the zero T when there is no file.
func readRecord[T any](path string) (T, error) {
	var r record[T]
	text, err := readText(path)
	if err != nil || len(text) == 0 {
		return r.Data, err
	}
	if json.Unmarshal(text, &r) != nil { // its error could quote a key
		return r.Data, fmt.Errorf("%s: is damaged; mend or delete it", path)
	}
	if r.Version != recordVersion {
		return r.Data, fmt.Errorf("%s: has format %d and this Hearth reads %d; upgrade Hearth", path, r.Version, recordVersion)
	}
	return r.Data, nil
}

func writeRecord[T any](path string, data T) error {
	text, err := json.MarshalIndent(record[T]{recordVersion, data}, "", "  ")
	if err != nil {
		return err
	}
	return atomicfile.WritePrivate(path, append(text, '\n'))
}

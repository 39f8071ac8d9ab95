//go:build unix

package privacy

import (
	"io/fs"
	"syscall"
)

// identity is the same for all names of a file that has several, and otherwise zero.
func identity(_ string, info fs.FileInfo) fileID {
	if stat, ok := info.Sys().(*syscall.Stat_t); ok && stat.Nlink > 1 && info.Mode().IsRegular() {
		return fileID{uint64(stat.Dev), stat.Ino} //nolint:unconvert // Dev is narrower on macOS.
	}
	return fileID{}
}

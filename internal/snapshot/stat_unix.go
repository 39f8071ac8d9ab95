//go:build unix

package snapshot

import (
	"errors"
	"io/fs"

	"golang.org/x/sys/unix"
)

const readFlags = unix.O_RDONLY | unix.O_NOFOLLOW | unix.O_NONBLOCK

// A handle is an open folder. Asking it about a name spares the system from walking a whole path.
type handle int

func openFolder(path string) (handle, error) {
	for {
		fd, err := unix.Open(path, readFlags|unix.O_DIRECTORY|unix.O_CLOEXEC, 0)
		if !errors.Is(err, unix.EINTR) {
			return handle(fd), err
		}
	}
}

func (h handle) close() { _ = unix.Close(int(h)) }

func lstat(path string) (state, error) { return handle(unix.AT_FDCWD).lstat(path) }

func (h handle) lstat(name string) (state, error) {
	var raw unix.Stat_t
	if err := unix.Fstatat(int(h), name, &raw, unix.AT_SYMLINK_NOFOLLOW); errors.Is(err, unix.EINTR) {
		return h.lstat(name)
	} else if err != nil {
		return state{}, err
	}
	st := state{Kind: isSpecial, Mode: fs.FileMode(raw.Mode) & fs.ModePerm}
	st.Stamp = stamp{raw.Size, raw.Mtim.Nano(), raw.Ctim.Nano(), raw.Ino, uint64(raw.Nlink)} //nolint:unconvert // Its type varies by system.
	switch raw.Mode & unix.S_IFMT {
	case unix.S_IFREG:
		st.Kind = isFile
	case unix.S_IFDIR:
		st.Kind = isFolder
	case unix.S_IFLNK:
		st.Kind, st.Mode = isLink, 0
	}
	for i, mode := range [...]fs.FileMode{fs.ModeSticky, fs.ModeSetgid, fs.ModeSetuid} {
		if raw.Mode&(unix.S_ISVTX<<i) != 0 {
			st.Mode |= mode
		}
	}
	return st, nil
}

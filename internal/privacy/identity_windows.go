package privacy

import (
	"io/fs"
	"os"
	"syscall"
)

// identity is the same for all names of a file that has several, and otherwise zero.
func identity(path string, info fs.FileInfo) fileID {
	f, err := os.Open(path)
	if err != nil {
		return fileID{}
	}
	defer f.Close()
	var d syscall.ByHandleFileInformation
	if syscall.GetFileInformationByHandle(syscall.Handle(f.Fd()), &d) != nil || d.NumberOfLinks < 2 || !info.Mode().IsRegular() {
		return fileID{}
	}
	return fileID{uint64(d.VolumeSerialNumber), uint64(d.FileIndexHigh)<<32 | uint64(d.FileIndexLow)}
}

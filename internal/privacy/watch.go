package privacy

import (
	"io/fs"
	"os"
	"path/filepath"
)

// Watch notes the files below dirs, ignored ones too. The function that it returns
// taints those that have been written since, and lists them.
func (g *Guard) Watch(dirs []string) func() ([]string, error) {
	before := listFiles(dirs)
	return func() (written []string, err error) {
		for path, now := range listFiles(dirs) {
			old := before[path]
			if old == nil || !os.SameFile(old, now) || old.Size() != now.Size() || !old.ModTime().Equal(now.ModTime()) {
				written = append(written, path)
			}
		}
		return written, g.Taint(written...)
	}
}

func listFiles(dirs []string) map[string]fs.FileInfo {
	files := map[string]fs.FileInfo{}
	for _, dir := range dirs {
		// A folder that cannot be listed could not be read by a later command either.
		_ = filepath.WalkDir(dir, func(path string, d fs.DirEntry, err error) error {
			if err == nil && d.IsDir() && d.Name() == ".git" {
				return fs.SkipDir // Hide finds the history of tainted files by itself.
			}
			if err == nil && d.Type().IsRegular() {
				if info, err := d.Info(); err == nil {
					files[path] = info
				}
			}
			return nil
		})
	}
	return files
}

package skill

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"hearth/internal/dircache"
	"hearth/internal/tool"
)

var errOutside = errors.New("a project's skill cannot lead outside the project")

// A scan is one look at the disk.
type scan struct {
	*Library
	place
	paths    int
	taken    map[string]string // by name, the resolved file
	found    []Skill
	problems []error
}

func (l *Library) scan(wantRoles bool) *scan {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.files == nil {
		l.files = map[string]loaded{}
		l.folders.Digest = func(_ string, entries []dircache.Entry) []dircache.Entry { return entries }
	}
	s := &scan{Library: l, taken: map[string]string{}}
	for _, s.place = range l.places() {
		if s.paths = 0; wantRoles == (s.kind == roles) && len(l.folders.Get(s.dir)) > 0 {
			s.folder(s.dir, tool.Resolve(s.dir, s.dir), 0)
		}
		if s.paths > mostPaths {
			s.report(s.dir, fmt.Errorf("it holds over %d files and folders, and the rest were left out", mostPaths))
		}
	}
	for _, b := range builtIn(wantRoles) {
		if s.taken[b.Name] == "" {
			s.found = append(s.found, b)
		}
	}
	return s
}

func (s *scan) report(path string, err error) {
	s.problems = append(s.problems, fmt.Errorf("%s: %w", path, err))
}

// follow resolves an entry of a resolved folder, without asking the system unless it is a link.
func follow(dir string, e dircache.Entry) string {
	if e.Type.IsRegular() || e.Type == fs.ModeDir {
		return filepath.Join(dir, e.Name)
	}
	return tool.Resolve(dir, filepath.Join(dir, e.Name))
}

func (s *scan) folder(dir, resolved string, depth int) {
	if s.source == Project && !tool.Within(s.Root, resolved) {
		s.report(dir, errOutside)
		return
	}
	entries := s.folders.Get(dir)
	if s.kind == skills && depth > 0 {
		if i := slices.IndexFunc(entries, func(e dircache.Entry) bool { return strings.EqualFold(e.Name, skillFile) }); i >= 0 {
			s.file(entries[i], resolved, filepath.Base(dir))
			return
		}
	}
	for _, e := range entries {
		extension := filepath.Ext(e.Name)
		switch s.paths++; {
		case s.paths > mostPaths:
			return
		case strings.HasPrefix(e.Name, ".") || e.Name == "node_modules" || strings.EqualFold(e.Name, "README.md"):
		case s.kind != skills && !e.Type.IsDir() && strings.EqualFold(extension, ".md"):
			name := strings.TrimSuffix(e.Path[len(s.dir)+1:], extension)
			s.file(e, resolved, strings.ReplaceAll(name, string(filepath.Separator), ":"))
		case strings.EqualFold(e.Name, skillFile):
			s.report(e.Path, errors.New("a skill needs a folder of its own"))
		case depth < deepest && (e.Type.IsDir() || e.Type&fs.ModeSymlink != 0):
			s.folder(e.Path, follow(resolved, e), depth+1)
		}
	}
}

func (s *scan) file(e dircache.Entry, folder, name string) {
	resolved := follow(folder, e)
	if err := s.admit(s.source, resolved); err != nil {
		s.report(e.Path, err)
		return
	}
	f := s.files[e.Path]
	if stamp := dircache.Stat(resolved); f.resolved != resolved || f.stamp != stamp || f.err != nil {
		f = loaded{stamp: stamp, resolved: resolved}
		if f.skill, f.err = s.load(s.place, e.Path, resolved, name); s.kind == skills {
			f.skill.Folder = folder
		}
		s.files[e.Path] = f
	}
	switch winner := s.taken[f.skill.Name]; {
	case f.err != nil:
		s.report(e.Path, f.err)
	case winner == "":
		s.taken[f.skill.Name] = resolved
		s.found = append(s.found, f.skill)
	case winner != resolved:
		s.report(e.Path, fmt.Errorf("the name %s is taken by %s", f.skill.Name, winner))
	}
}

func (l *Library) load(p place, path, resolved, name string) (Skill, error) {
	d, err := readDocument(resolved)
	if e, ok := errors.AsType[*os.PathError](err); ok {
		return Skill{}, e.Err // The caller names the file.
	} else if err != nil {
		return Skill{}, err
	}
	if p.kind == commands {
		delete(d.fields, "name") // A command goes by the name of its file.
	}
	s, err := d.skill(name)
	s.Source, s.Path, s.positional = p.source, path, s.positional || p.kind == commands
	s.body = func() (string, error) {
		resolved := tool.Resolve(p.dir, path) // It may have become a link since.
		if err := l.admit(p.source, resolved); err != nil {
			return "", fmt.Errorf("%s: %w", path, err)
		}
		d, err := readDocument(resolved)
		return d.body, err
	}
	return s, err
}

func (l *Library) admit(source Source, resolved string) error {
	if source == Project && !tool.Within(l.Root, resolved) {
		return errOutside
	}
	if l.Hidden != nil {
		if why := l.Hidden(resolved); why != "" {
			return errors.New(why)
		}
	}
	return nil
}

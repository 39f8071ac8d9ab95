package skill

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"hearth/internal/dircache"
	"hearth/internal/tool"
)

const (
	skillFile = "SKILL.md"
	deepest   = 4    // levels of folders below one that is searched
	mostPaths = 5000 // files and folders looked at in one that is searched
)

// A Library finds skills and roles as they are on disk at each call. It reads nothing until it
// is used, and is safe for concurrent use. Its fields must not change after that.
type Library struct {
	Root   string // the project, with links resolved; it may be ""
	Home   string // the user's home folder; it may be ""
	Config string // Hearth's config folder
	// Hidden says why the file at a resolved path must not be read, or "". It may be nil.
	Hidden func(path string) string

	mu      sync.Mutex
	folders dircache.Cache[[]dircache.Entry]
	files   map[string]loaded
	atStart map[string]bool // the skills that the first Index knew
}

type kind int

const (
	skills kind = iota
	commands
	roles
)

// A place is a folder to search.
type place struct {
	dir    string
	kind   kind
	source Source
}

// loaded is what a file held when it had this stamp.
type loaded struct {
	stamp    dircache.Stamp
	resolved string
	skill    Skill
	err      error
}

// places are in order of precedence.
func (l *Library) places() (places []place) {
	add := func(base string, source Source) {
		places = append(places,
			place{filepath.Join(base, ".agents", "skills"), skills, source},
			place{filepath.Join(base, ".claude", "skills"), skills, source},
			place{filepath.Join(base, ".claude", "commands"), commands, source},
			place{filepath.Join(base, ".claude", "agents"), roles, source})
	}
	if l.Root != "" && l.Root != l.Home {
		add(l.Root, Project)
	}
	if l.Config != "" {
		places = append(places, place{l.installed(), skills, User})
	}
	if l.Home != "" {
		add(l.Home, User)
	}
	return places
}

func (l *Library) installed() string { return filepath.Join(l.Config, "skills") }

// Skills lists the skills and commands: the project's, the user's, then the built-in ones.
func (l *Library) Skills() []Skill { return l.scan(false).found }

// Roles lists the roles, in the same order.
func (l *Library) Roles() []Role { return l.scan(true).found }

// Skill finds a skill by its name, in any case. The caller heeds UserOnly.
func (l *Library) Skill(name string) (Skill, bool) { return named(l.Skills(), name) }

// Role finds a role by its name, in any case.
func (l *Library) Role(name string) (Role, bool) { return named(l.Roles(), name) }

// Problems says which files were left out, and why.
func (l *Library) Problems() []error { return append(l.scan(false).problems, l.scan(true).problems...) }

func named(list []Skill, name string) (Skill, bool) {
	name = slug(name)
	if i := slices.IndexFunc(list, func(s Skill) bool { return s.Name == name }); i >= 0 {
		return list[i], true
	}
	return Skill{}, false
}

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
		if s.paths = 0; wantRoles == (s.kind == roles) {
			s.folder(s.dir, 0)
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

func (s *scan) folder(dir string, depth int) {
	entries := s.folders.Get(dir)
	if s.kind == skills && depth > 0 {
		if i := slices.IndexFunc(entries, func(e dircache.Entry) bool { return strings.EqualFold(e.Name, skillFile) }); i >= 0 {
			s.file(entries[i].Path, filepath.Base(dir))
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
			s.file(e.Path, strings.ReplaceAll(name, string(filepath.Separator), ":"))
		case strings.EqualFold(e.Name, skillFile):
			s.report(e.Path, errors.New("a skill needs a folder of its own"))
		case e.Type&fs.ModeSymlink != 0 && s.source == Project && !tool.Within(s.Root, tool.Resolve(dir, e.Path)):
			s.report(e.Path, errOutside)
		case depth < deepest && (e.Type.IsDir() || e.Type&fs.ModeSymlink != 0):
			s.folder(e.Path, depth+1)
		}
	}
}

var errOutside = errors.New("a project's skill cannot lead outside the project")

func (s *scan) file(path, name string) {
	f, known := s.files[path]
	if stamp := dircache.Stat(path); !known || f.stamp != stamp || f.err != nil {
		f = s.load(s.place, path, name)
		f.stamp = stamp
		s.files[path] = f
	} else {
		f.err = s.admit(s.source, f.resolved)
	}
	switch winner := s.taken[f.skill.Name]; {
	case f.err != nil:
		s.report(path, f.err)
	case winner == "":
		s.taken[f.skill.Name] = f.resolved
		s.found = append(s.found, f.skill)
	case winner != f.resolved:
		s.report(path, fmt.Errorf("the name %s is taken by %s", f.skill.Name, winner))
	}
}

func (l *Library) load(p place, path, name string) loaded {
	d, resolved, err := l.read(p.source, path)
	if err != nil {
		return loaded{err: err}
	}
	if p.kind == commands {
		delete(d.fields, "name") // A command goes by the name of its file.
	}
	s, err := d.skill(name)
	s.Source, s.Path, s.positional = p.source, path, s.positional || p.kind == commands
	if p.kind == skills {
		s.Folder = filepath.Dir(resolved)
		if filepath.Dir(path) != s.Folder {
			s.Folder = tool.Resolve(p.dir, filepath.Dir(path))
			err = cmp.Or(err, l.admit(p.source, s.Folder))
		}
	}
	s.body = func() (string, error) {
		d, _, err := l.read(p.source, path)
		if err != nil {
			return "", fmt.Errorf("%s: %w", path, err)
		}
		return d.body, nil
	}
	return loaded{resolved: resolved, skill: s, err: err}
}

func (l *Library) read(source Source, path string) (d document, resolved string, err error) {
	if resolved, err = filepath.EvalSymlinks(path); err == nil {
		err = l.admit(source, resolved)
	}
	if err == nil {
		d, err = readDocument(resolved)
	}
	if e, ok := errors.AsType[*os.PathError](err); ok {
		err = e.Err // The caller names the file.
	}
	return d, resolved, err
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

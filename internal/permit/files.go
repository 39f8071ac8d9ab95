package permit

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"hearth/internal/tool"
)

// resolved returns the policy with the links in its lists of folders followed.
func (p Policy) resolved() Policy {
	for _, list := range []*[]string{&p.Extra, &p.Readable, &p.Protected} {
		*list = slices.DeleteFunc(slices.Clone(*list), func(dir string) bool { return dir == "" })
		for i, dir := range *list {
			(*list)[i] = tool.Resolve(p.Dir, dir)
		}
	}
	return p
}

func (p Policy) inProject(path string) bool {
	return tool.Within(p.Root, path) || within(p.Extra, path) || p.inTemp(path)
}

func (p Policy) inTemp(path string) bool { return p.Temp != "" && tool.Within(p.Temp, path) }

func within(dirs []string, path string) bool {
	return slices.ContainsFunc(dirs, func(dir string) bool { return below("**", dir, path) })
}

func (p Policy) show(path string) string { return tool.Env{Dir: p.Dir}.Show(path) }

func (p Policy) denies(kind, path string) (Rule, bool) {
	return find(p.Deny, func(r Rule) bool { return r.kind() == kind && r.matchesPath(p.Root, path, true) })
}

func (p Policy) allows(kind, path string) bool {
	return slices.ContainsFunc(p.Allow, func(r Rule) bool { return r.kind() == kind && r.matchesPath(p.Root, path, false) })
}

// private reports whether reading path, or with deep all below it, would show Hearth's own files.
func (p Policy) private(path string, deep bool) bool {
	holds := func(dir string) bool { return deep && tool.Within(path, dir) }
	return !within(p.Readable, path) && !p.inTemp(path) && (within(p.Protected, path) || slices.ContainsFunc(p.Protected, holds))
}

func (p Policy) mayRead(path string, deep bool) bool {
	return !p.private(path, deep) && (p.inProject(path) || within(p.Readable, path) || p.allows(readRule, path))
}

// guarded reports a file whose content decides what runs later, or what Hearth allows.
func (p Policy) guarded(path string) bool {
	inside := strings.TrimPrefix(path, p.Root)
	return within(p.Protected, path) && !p.inTemp(path) || hasElement(path, ".git") || hasElement(inside, ".hearth") || hasElement(inside, ".claude")
}

func hasElement(path, name string) bool {
	return slices.Contains(strings.Split(strings.ToLower(filepath.ToSlash(path)), "/"), name)
}

func (j *judge) read(path string, deep bool) {
	j.checkDenied(readRule, path)
	switch {
	case j.private(path, deep):
		j.insist(fmt.Sprintf("%s holds Hearth's own settings or data.", j.show(path)))
	case !j.mayRead(path, deep) && !j.allowsAll(j.toolName):
		j.ask(fmt.Sprintf("%s is outside the project.", path), j.pathRule(readRule, path))
	}
}

func (j *judge) write(path string) {
	j.checkWrite(path)
	inside := j.inProject(path)
	switch {
	case j.Confined || j.Mode == Auto && inside || j.allows(editRule, path) || j.allowsAll(j.toolName):
	case !inside:
		j.ask(fmt.Sprintf("%s is outside the project.", path), j.pathRule(editRule, path))
	default:
		scope := filepath.Dir(path)
		if scope == j.Root || !j.inProject(scope) {
			scope = path
		}
		j.ask(fmt.Sprintf("Changing %s needs approval.", j.show(path)), j.pathRule(editRule, scope))
	}
}

// checkWrite applies what holds for a change to a file whatever the allow rules say.
func (j *judge) checkWrite(path string) {
	j.checkDenied(editRule, path)
	j.checkDenied(readRule, path) // An edit shows text from the file.
	j.changes("change " + j.show(path))
	if j.guarded(path) {
		j.insist(fmt.Sprintf("%s belongs to git or to Hearth, and can decide what runs later.", j.show(path)))
	}
}

func (j *judge) checkDenied(kind, path string) {
	if rule, ok := j.denies(kind, path); ok {
		j.denyBy(rule, kind+"ing "+j.show(path))
	}
}

// deniedBelow returns a file in a folder that a rule denies, for commands that take all of them.
func (p Policy) deniedBelow(kind, dir string) (file string, rule Rule, found bool) {
	if !slices.ContainsFunc(p.Deny, func(r Rule) bool { return r.kind() == kind }) {
		return "", Rule{}, false
	}
	const maxVisits = 200_000
	visits := 0
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, _ error) error {
		file = path
		if rule, found = p.denies(kind, path); found {
			return fs.SkipAll
		}
		if visits++; visits > maxVisits { // Too many to check, so one may be among them.
			rule, found = find(p.Deny, func(r Rule) bool { return r.kind() == kind })
			file = dir
			return fs.SkipAll
		}
		if entry != nil && entry.IsDir() && entry.Name() == ".git" {
			return fs.SkipDir
		}
		return nil
	})
	return file, rule, found
}

// pathRule writes the rule for just this file or folder.
func (p Policy) pathRule(kind, path string) string {
	suffix := ""
	if isDir(path) {
		suffix = "/**"
	}
	if rel, err := filepath.Rel(p.Root, path); err == nil && filepath.IsLocal(rel) {
		path = "./" + rel
	}
	if strings.ContainsAny(filepath.ToSlash(path), `*?[]{}\`) {
		return ""
	}
	return kind + "(" + filepath.ToSlash(path) + suffix + ")"
}

func isDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

package snapshot

import (
	"cmp"
	"context"
	"maps"
	"os"
	"slices"
	"strings"
)

// The conflicts.
const (
	changedSince   = "it has been changed since"
	changedBetween = "someone else changed it partway through the task"
	noCopy         = "no copy was kept: it was ignored, too large or unreadable"
	cannotCopy     = "it is too large or unreadable, so no copy could be kept"
	folderInUse    = "a folder with other files is in its place"
	notAFolder     = "a file or link is in the place of its folder"
)

// A Plan is a preview of an undo or a redo, which Store.Apply carries out.
type Plan struct {
	Changes []Change

	batches   []batch
	conflicts map[name]string
}

// A batch is the part of a plan for one task.
type batch struct {
	start record
	last  int // the task's last record when it was planned
}

// PlanUndo plans to take back tasks, given in any order. It changes nothing in the project.
func (s *Store) PlanUndo(ctx context.Context, tasks ...Task) (*Plan, error) {
	return s.plan(ctx, undoing, tasks)
}

// PlanRedo plans to take back the undoing of tasks.
func (s *Store) PlanRedo(ctx context.Context, tasks ...Task) (*Plan, error) {
	return s.plan(ctx, redoing, tasks)
}

func (s *Store) plan(ctx context.Context, a action, tasks []Task) (*Plan, error) {
	p := s.newPlanner()
	err := s.withLog(ctx, func() error {
		for _, task := range s.inOrder(a, tasks) {
			t := s.log.task(task)
			chains := t.done
			if a == redoing {
				chains = t.undone
			}
			p.batches = append(p.batches, batch{record{Action: a, Task: task, Changes: p.reverse(chains)}, t.last})
		}
		return p.err
	})
	if err != nil {
		return nil, err
	}
	var all []change
	for _, b := range p.batches {
		all = append(all, b.start.Changes...)
	}
	p.Changes = describe(all, p.conflicts)
	return &p.Plan, nil
}

// inOrder puts the latest of what is to be reversed first. Tasks with nothing to reverse go last.
func (s *Store) inOrder(a action, tasks []Task) []Task {
	latest := map[Task]int{}
	for _, task := range tasks {
		latest[task] = 0
	}
	for _, r := range s.log.records {
		if _, ok := latest[r.Task]; ok && r.Ends != 0 && len(r.Changes) > 0 && (r.Action == undoing) == (a == redoing) {
			latest[r.Task] = r.Number
		}
	}
	return slices.SortedFunc(maps.Keys(latest), func(x, y Task) int {
		return cmp.Or(latest[y]-latest[x], cmp.Compare(x.Session, y.Session), y.Number-x.Number)
	})
}

// A planner tries changes out on a picture of the project.
type planner struct {
	Plan
	*Store
	planned map[name]state         // what the plan so far leaves at a path
	filled  map[name]map[name]bool // by folder, the planned paths that exist
	removed map[string]name        // by lower case
	changes []change
	err     error
}

func (s *Store) newPlanner() *planner {
	return &planner{
		Plan: Plan{conflicts: map[name]string{}}, Store: s,
		planned: map[name]state{}, filled: map[name]map[name]bool{}, removed: map[string]name{},
	}
}

func (p *planner) at(path name) state {
	if st, ok := p.planned[path]; ok {
		return st
	}
	if twin, ok := p.removed[strings.ToLower(string(path))]; ok && p.onlyCaseDiffers(path, twin) {
		return state{}
	}
	st, err := p.capture(path)
	p.err = cmp.Or(p.err, err)
	return st
}

// onlyCaseDiffers reports whether two names are one file, on a file system that ignores case.
func (p *planner) onlyCaseDiffers(a, b name) bool {
	x, err1 := os.Lstat(p.pathOf(a))
	y, err2 := os.Lstat(p.pathOf(b))
	return err1 == nil && err2 == nil && os.SameFile(x, y)
}

// reverse plans to take back the last change in each chain.
func (p *planner) reverse(cs chains) []change {
	var wanted []change
	for _, chain := range cs {
		last := chain[len(chain)-1]
		wanted = append(wanted, change{last.Path, last.After, last.Before, last.Maybe})
	}
	slices.SortFunc(wanted, workOrder)
	p.changes = nil
	for _, c := range wanted {
		switch now := p.at(c.Path); {
		case now.same(c.After):
		case !now.same(c.Before):
			p.conflicts[c.Path] = changedSince
			continue
		default:
			c.Before = now
			p.try(c)
		}
		if chain := cs[c.Path]; !chain[0].Before.same(c.After) && p.conflicts[c.Path] == "" {
			p.conflicts[c.Path] = changedBetween
		}
	}
	return p.changes
}

// removes reports whether what is at the path has to go, and cannot just be written over.
func (c change) removes() bool {
	return c.Before.Kind != absent && (c.After.Kind == absent || (c.Before.Kind == isFolder) != (c.After.Kind == isFolder))
}

// The phases of the work, in order. Files have their own, so that many can be done at once.
const (
	settingFolderModes = iota
	deletingFiles
	removingOthers
	makingOthers
	writingFiles
)

func (c change) phase() int {
	switch {
	case c.Before.Kind == isFolder && c.After.Kind == isFolder:
		return settingFolderModes
	case c.Before.Kind == isFile && c.After.Kind == absent:
		return deletingFiles
	case c.removes():
		return removingOthers
	case c.After.Kind == isFile:
		return writingFiles
	}
	return makingOthers
}

// workOrder goes by phase, and removes from the inside out but makes from the outside in.
func workOrder(a, b change) int {
	if a.removes() {
		a.Path, b.Path = b.Path, a.Path
	}
	return cmp.Or(a.phase()-b.phase(), cmp.Compare(a.Path, b.Path))
}

// try adds a change to the plan, or the reason why it cannot be made.
func (p *planner) try(c change) {
	conflict := ""
	switch {
	case c.After.Unkept:
		conflict = noCopy
	case c.Before.Unkept:
		conflict = cannotCopy
	case c.After.Hash != "" && !p.objects.has(c.After.Hash, c.After.Stamp.Size):
		conflict = errDamaged.Error()
	case c.Before.Kind == isFolder && c.removes() && !p.empty(c.Path):
		if conflict = folderInUse; c.After.Kind == absent {
			return // It stays for the sake of what is in it.
		}
	case c.Before.Kind == absent && !p.makeFolder(c.Path.parent()):
		conflict = notAFolder
	}
	if conflict != "" {
		p.conflicts[c.Path] = conflict
		return
	}
	p.changes, p.planned[c.Path] = append(p.changes, c), c.After
	switch dir := c.Path.parent(); {
	case c.After.Kind == absent:
		p.removed[strings.ToLower(string(c.Path))] = c.Path
		delete(p.filled[dir], c.Path)
	case p.filled[dir] == nil:
		p.filled[dir] = map[name]bool{c.Path: true}
	default:
		p.filled[dir][c.Path] = true
	}
}

func (p *planner) empty(dir name) bool {
	if len(p.filled[dir]) > 0 {
		return false
	}
	if p.peek(dir).Kind != isFolder {
		return true // It is only planned so far.
	}
	entries, err := os.ReadDir(p.pathOf(dir))
	return err == nil && !slices.ContainsFunc(entries, func(e os.DirEntry) bool {
		_, planned := p.planned[dir+"/"+name(e.Name())]
		return !planned
	})
}

// makeFolder plans a folder if it is missing, and reports whether it will be there.
func (p *planner) makeFolder(dir name) bool {
	if dir == "" {
		return true
	}
	if p.at(dir).Kind == absent {
		p.try(change{Path: dir, After: state{Kind: isFolder, Mode: 0o755}})
		delete(p.conflicts, dir)
	}
	return p.at(dir).Kind == isFolder
}
